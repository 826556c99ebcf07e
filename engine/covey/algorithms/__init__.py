"""One clustering method to a file."""
