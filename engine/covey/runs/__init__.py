"""A method's result on a dataset, and what is done with it."""
