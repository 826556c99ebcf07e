"""Scores of a grouping, and the agreement of two."""
