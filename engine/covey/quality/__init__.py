"""Scores, the choice of k, stability and profiles."""
