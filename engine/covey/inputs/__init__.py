"""Data that is not a plain table: text, items, networks, matrices and images."""
