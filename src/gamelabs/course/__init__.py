"""A course: its settings, its labs, and which of its files go to whom."""
