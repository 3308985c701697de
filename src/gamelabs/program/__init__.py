"""What can be told about a student's file from its text alone. Nothing here runs it."""
