"""Judging a student's own tests, by trying them on right and wrong versions of a function."""
