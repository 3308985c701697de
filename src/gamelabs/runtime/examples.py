"""Running `>>>` examples on a student's module, as doctest does. The grader judges them."""

import sys
from contextlib import redirect_stdout
from io import StringIO
from types import ModuleType
from typing import Any, TextIO

from gamelabs.runtime.timer import CpuTimer


class Copying(StringIO):
    """Keeps what is printed, and passes it on to the screen."""

    def __init__(self, screen: TextIO) -> None:
        super().__init__()
        self.screen = screen

    def write(self, text: str) -> int:
        self.screen.write(text)
        return super().write(text)


class Examples:
    """The examples of one docstring share their variables, and leave the module's alone."""

    def __init__(self, timer: CpuTimer) -> None:
        self.timer = timer
        self.shown = ""  # What the latest has printed, and its value as the prompt would show it.
        self._variables: dict[str, Any] = {}

    def start(self, module: ModuleType) -> None:
        self._variables = {**vars(module)}

    def run(self, source: str) -> Any:
        """Run one example, and return its value."""
        values, output = list[Any](), Copying(sys.stdout)

        def display(value: Any) -> None:
            if value is not None:
                values.append(value)
                self._variables["_"] = value
                StringIO.write(output, f"{value!r}\n")  # Student code has not printed this.

        code = compile(source, "<example>", "single", dont_inherit=True)
        self.timer.watch(code)
        usual, sys.displayhook = sys.displayhook, display
        try:
            with redirect_stdout(output):
                exec(code, self._variables)
        finally:
            sys.displayhook = usual
        self.shown = output.getvalue()
        return values[-1] if values else None
