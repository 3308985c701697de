"""Tools for whoever writes or changes a lab."""
