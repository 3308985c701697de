"""The four labs, solved. Students never get this package."""
