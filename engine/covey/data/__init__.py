"""Files in, tables out, and back to files."""
