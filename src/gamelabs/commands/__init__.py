"""One module for each command: it takes the arguments, hands over, and prints."""
