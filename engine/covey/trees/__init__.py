"""Building, cutting and ordering hierarchies."""
