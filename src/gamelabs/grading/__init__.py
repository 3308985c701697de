"""Which attempts to make on a student's file, having pytest make them, and their scores."""
