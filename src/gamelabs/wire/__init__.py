"""What the grader and a student's process say to each other: messages, and values in them."""
