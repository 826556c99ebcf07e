"""Formulas as in Excel. They can reach only the table's columns and the listed functions."""
