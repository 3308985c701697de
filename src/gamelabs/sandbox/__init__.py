"""Running a student's file somewhere else, and talking to it. Nothing here grades."""
