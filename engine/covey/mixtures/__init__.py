"""Describing each cluster by a distribution, fitted by expectation-maximisation."""
