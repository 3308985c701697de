"""Feedback and traces as words and rows, which the terminal and the pages lay out."""
