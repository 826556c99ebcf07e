"""Describing each cluster by a centre: the kernels behind k-means and its relatives."""
