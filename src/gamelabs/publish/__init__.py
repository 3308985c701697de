"""What an instructor publishes: handouts, the course's site and Gradescope autograders."""
