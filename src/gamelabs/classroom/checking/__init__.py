"""Grading each student, in workers."""
