"""Eigensolvers and principal components."""
