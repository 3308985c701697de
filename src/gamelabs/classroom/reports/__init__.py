"""What is written: the pages, the sheets, and the folder that they go in."""
