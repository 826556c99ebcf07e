"""The window, and the process behind it."""
