"""Threads, theme and other plumbing around Qt."""
