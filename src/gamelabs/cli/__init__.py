"""The command line."""

from gamelabs.cli.commands import main

__all__ = ["main"]
