"""Small pieces of wording that messages and reports share."""

from collections.abc import Iterable


def some(names: Iterable[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    names = list(names)
    separator = "; " if any("," in name for name in names[:most]) else ", "
    return separator.join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
