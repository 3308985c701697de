"""Feedback in a gradebook's cell, which Moodle and Blackboard show as HTML."""

import html
import re

from gamelabs.classroom.tables import FORMULA
from gamelabs.text import printable

OPENING, CLOSING = "From the autograder:", "(End of the automatic comment.)"
OURS = re.compile(rf"(<p>)?{re.escape(OPENING)}.*{re.escape(CLOSING)}(</p>)?", re.S)


def as_comment(text: str) -> str:
    lines = html.escape(printable(text), quote=False).splitlines()
    # An entity ends in ";", where some spreadsheets would start a new cell.
    return FORMULA.sub("<wbr>", f"<p>{'<br>'.join([OPENING, *lines, CLOSING])}</p>")


def beside_earlier(cell: str, comment: str) -> str:
    """Return our new comment, followed by whatever a person wrote in `cell`.

    An upload replaces the whole cell, so their text must be sent again.
    """
    return comment + OURS.sub("", cell).strip()
