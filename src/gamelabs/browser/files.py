"""The jobs that read a file and run none of it."""

from gamelabs.browser.feedback import Told, told
from gamelabs.browser.terminal import Report
from gamelabs.course.saved import Unreadable, read_program
from gamelabs.explain.syntax import of_flaws
from gamelabs.interactive import sound_part
from gamelabs.suite import Suite


def read_upload(suite: Suite, report: Report, name: str, data: list[int]) -> str | None:
    """The program in a file or a notebook, or None if it is neither."""
    try:
        return read_program(name, bytes(data))
    except Unreadable:
        return None


def syntax_errors(suite: Suite, report: Report, source: str) -> list[Told]:
    return [*map(told, of_flaws(sound_part(suite, source).flaws))]
