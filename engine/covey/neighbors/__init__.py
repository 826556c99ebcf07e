"""Neighbour searches shared by every method."""
