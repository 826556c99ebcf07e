"""Opening and preparing data: one module or package for each kind of input."""
