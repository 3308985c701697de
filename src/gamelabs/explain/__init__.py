"""Turns a failure into a message, a line and a hint. Nothing here changes a score."""
