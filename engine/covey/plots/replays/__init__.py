"""A method at work, as scenes with captions."""
