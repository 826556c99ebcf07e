"""Rows and the distance between them."""
