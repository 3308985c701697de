"""Grading a whole class: a platform's download in, a gradebook and reports out."""
