"""Turning the bytes that a student saved into the program that is graded."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from gamelabs import limits
from gamelabs.program.notebooks import joined_cells
from gamelabs.text import decode, decode_source

NOTEBOOK = re.compile(r"\.ipynb", re.I)
NOTEBOOK_BYTES = 20_000_000  # With its outputs. Its code has the limit of any lab file.
KINDS = {  # By a part of the media type.
    "wordprocessing": "a Word document",
    "pdf": "a PDF",
    "image/": "a picture",
    "/zip": "a zip",
    **dict.fromkeys(("gzip", "bzip2", "x-xz", "zstd"), "a compressed file"),
}


class Unreadable(Exception):
    """Raised for a file that holds no program. The message completes "It was not read: ..."."""


def size_limit(name: str) -> int:
    return NOTEBOOK_BYTES if NOTEBOOK.search(name) else limits.FILE_BYTES


def read_program(name: str, data: bytes) -> str:
    """Return the file's text or, if it is a notebook under any name, its code cells."""
    decoded = decode(data)
    text = decoded.source
    # A program can begin as some binary format does, or be padded at its end.
    if decoded.binary and re.search("[\0\ufffd]", text):
        kind = next((kind for key, kind in KINDS.items() if key in decoded.binary), "binary data")
        raise Unreadable(f"it is {kind}, not plain text")
    if (cells := joined_cells(text)) is not None:
        text = cells
    elif NOTEBOOK.search(name) and text.lstrip().startswith("{"):
        raise Unreadable("it is a damaged notebook, or one from before Jupyter's format 4")
    if len(text) > limits.FILE_BYTES:
        raise Unreadable(f"its code is over the limit of {limits.FILE_BYTES / 1e6:.0f} MB")
    return text


def is_blank(text: str) -> bool:
    return not re.sub(r"#.*", "", text).strip()


def is_same_code(text: str, others: Iterable[str]) -> bool:
    """Whether `text` is one of the `others`, but for comments, imports and spacing."""
    return _words_of_code(text) in map(_words_of_code, others)


@lru_cache(maxsize=64)
def _words_of_code(text: str) -> str:
    return " ".join(re.sub(r"(?m)#.*|^(import|from) .*", "", text).split())


def read_course_text(path: Path) -> str:
    """Return the text of a stub or of another Python file of the course. Empty if there is none."""
    return _decoded(path.read_bytes()) if path.is_file() else ""


_decoded = cache(decode_source)  # A course has few files, and reads them often.
