"""From a failure to a message, a line and a hint. Nothing here changes a score."""
