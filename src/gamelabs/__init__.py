"""Autograded Python labs. LabSpec authors start at `gamelabs.suite`."""

__version__ = "0.3.0"
