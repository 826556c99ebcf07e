"""What is on show, and the ways of changing it."""
