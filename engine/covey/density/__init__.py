"""The working parts of the density methods."""
