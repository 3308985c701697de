"""Small edits of a student's code, each of which would undo one common mistake."""
