"""Making standard output and error able to take any character."""

import codecs
import io
import os
import sys
import unicodedata

IN_WORDS = "gamelabs-in-words"


def set_up_streams() -> None:
    """Make stdout and stderr spell out any character that they cannot encode.

    A pipe or a file gets UTF-8, where Windows would choose a code page that lacks most symbols.
    """
    codecs.register_error(IN_WORDS, _in_words)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_settled = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if is_settled else "utf-8", errors=IN_WORDS)


def _in_words(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_named, error.object[error.start : error.end])), error.end


def _named(character: str) -> str:
    """Return a character's name in brackets, such as "[spade suit]".

    A leading "black" is dropped: in Unicode's names it only means filled in.
    """
    name = unicodedata.name(character, "").lower().removeprefix("black ")
    return f"[{name}]" if name else ascii(character)[1:-1]
