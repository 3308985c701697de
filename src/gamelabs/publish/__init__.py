"""What leaves the instructor's hands: handouts and Gradescope autograders."""
