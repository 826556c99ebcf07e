"""Similarity graphs, their Laplacians and their cuts."""
