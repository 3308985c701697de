"""From the bytes that a student saved to the program that is graded."""

import re
from functools import cache
from pathlib import Path

from gamelabs import limits
from gamelabs.course import course
from gamelabs.program.notebooks import joined_cells
from gamelabs.text import decode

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
    """The file itself is at fault. The message completes "It was not read: ..."."""


def size_limit(name: str) -> int:
    return NOTEBOOK_BYTES if NOTEBOOK.search(name) else limits.FILE_BYTES


def read_program(name: str, data: bytes) -> str:
    """The file's text or, if it is a notebook under any name, its code cells."""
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


def is_untouched(text: str, lab: str) -> bool:
    """Whether `text` is the lab's stub, or an earlier one, but for comments and imports."""
    return "NotImplementedError" in text and _code(text) in _stubs(lab, course.current().root)


def is_blank(text: str) -> bool:
    return not re.sub(r"#.*", "", text).strip()


def has_work(text: str, lab: str) -> bool:
    return not (is_blank(text) or is_untouched(text, lab))


@cache
def _stubs(lab: str, root: Path) -> list[list[str]]:
    return [_code(text) for text in course.every_stub(lab, root)]


def _code(text: str) -> list[str]:
    return re.sub(r"(?m)#.*|^(import|from) .*", "", text).split()
