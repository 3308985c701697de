"""The jobs that read a file and run none of it."""

from gamelabs.browser.terminal import SendToPage
from gamelabs.explain.syntax import describe_syntax_errors
from gamelabs.interactive import valid_part
from gamelabs.lab_spec import LabSpec
from gamelabs.program.files import Unreadable, read_program
from gamelabs.render.feedback import ShownFeedback, shown_feedback


def read_upload(spec: LabSpec, report: SendToPage, name: str, data: list[int]) -> str | None:
    """Return the program in an uploaded file or notebook, or None if it cannot be read."""
    try:
        return read_program(name, bytes(data))
    except Unreadable:
        return None


def syntax_errors(spec: LabSpec, report: SendToPage, source: str) -> list[ShownFeedback]:
    return [*map(shown_feedback, describe_syntax_errors(valid_part(spec, source).syntax_errors))]
