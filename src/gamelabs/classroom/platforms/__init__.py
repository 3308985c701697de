"""The platforms' sheets of grades: whom they list, and how each takes new scores."""
