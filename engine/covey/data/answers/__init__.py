"""Survey answers: ordered, yes or no, and several in a cell."""
