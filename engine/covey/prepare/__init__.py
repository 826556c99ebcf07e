"""From a table's columns to the space that is clustered."""
