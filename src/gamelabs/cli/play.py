"""`gamelabs play`: a lab's given `play_lab()`, run on the student's code in this process."""

import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from gamelabs import interactive
from gamelabs.errors import UsageError
from gamelabs.explain.syntax import describe_syntax_error
from gamelabs.interactive import ENTRY
from gamelabs.lab_spec import LabSpec
from gamelabs.render.feedback import explanation
from gamelabs.runtime.console import Keyboard, Output, reader, writer
from gamelabs.runtime.timer import Stop, with_deep_stack
from gamelabs.text import TERMINAL_CODES, printable


class SafeScreen(Output):
    """An output that passes text on to a stream, without its control characters."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def write(self, data: Any) -> int:
        text = TERMINAL_CODES.sub("", bytes(data).decode(errors="replace"))
        self.stream.write(printable(text.replace("\r", "")))
        self.stream.flush()
        return len(data)


@contextmanager
def _terminal() -> Iterator[None]:
    usual = sys.stdin, sys.stdout, sys.stderr

    def read_line() -> str:
        if line := usual[0].readline():
            return printable(line.rstrip("\r\n"))
        raise Stop  # An EOFError could be caught, and the question asked again for ever.

    sys.stdin = reader(Keyboard(read_line))
    sys.stdout, sys.stderr = writer(SafeScreen(usual[1])), writer(SafeScreen(usual[2]))
    try:
        yield
    finally:
        with suppress(AttributeError, ValueError):
            sys.stdout.flush()
        sys.stdin, sys.stdout, sys.stderr = usual


def play(
    spec: LabSpec, source: str, filename: str, modules: Mapping[str, str] | None = None
) -> None:
    with interactive.among_data_files(spec, Path(filename).parent):
        _play(spec, source, filename, modules)


def _play(spec: LabSpec, source: str, filename: str, modules: Mapping[str, str] | None) -> None:
    program = interactive.valid_part(spec, source, modules)
    if program.syntax_errors:
        raise UsageError(
            f"{filename}: {explanation(describe_syntax_error(program.syntax_errors[0]))}"
        )
    dispatcher = interactive.load(spec, program, filename)
    if missing := interactive.make_ready(spec, program.source, dispatcher.loader.namespace):
        raise UsageError(f"{missing} `gamelabs check {spec.name}` shows the next step.")
    try:
        with _terminal():
            interactive.import_again(program, dispatcher)
            with_deep_stack(dispatcher.loader.namespace[ENTRY])
    except Stop:
        print()
    except SystemExit as ending:
        if isinstance(ending.code, str):
            print(printable(ending.code))
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == filename]
        where = "".join(f"\n    line {f.lineno}, in {f.name}: {f.line}" for f in frames[-5:])
        what = traceback.format_exception_only(error)[-1].strip()
        advice = f"`gamelabs check {spec.name}` may tell you more."
        raise UsageError(f"The game stopped with {what}{where}\n{advice}") from None
