"""The search behind Find groups."""
