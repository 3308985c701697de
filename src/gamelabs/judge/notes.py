"""Advice that costs no points."""

from typing import Any

from gamelabs.judge.problem import Problem
from gamelabs.text import printable, shorten

MOST_LINES = 12
TIDY = 'Delete it, or move it under `if __name__ == "__main__":`.'


class Notes:
    def __init__(self) -> None:
        self.loaded = False  # Only the first load gets notes: later ones are not the file's own.
        self._by_line: dict[tuple[int, str], str] = {}
        self._general: dict[str, None] = {}

    def add(self, text: str) -> None:
        self._general[text] = None

    def abandoned(self, line: int, problem: Problem) -> None:
        what = "asks for input()" if problem.kind == "input" else problem.explain()[0]
        self._loading(line, "", f"this top-level code {shorten(what, 200)}, so it was skipped.")

    def leftover(self, line: int) -> None:
        self._loading(line, "", f"this top-level code runs whenever the file is loaded. {TIDY}")

    def put_back(self, line: int, name: str, given: Any, found: str) -> None:
        lost = any(sign in found for sign in "?\ufffd") and "?" not in str(given)
        garbled = any(sign in found for sign in "âðÃ")
        if (lost or garbled) and not str(given).isascii():
            why = (
                f"saving this file in the wrong encoding destroyed the characters in {name}. "
                "They were put back for grading, but any in your own code cannot be. "
                "Type them again, and save the file as UTF-8."
            )
        else:
            why = f"{name} is given, so it was put back to its original value for grading."
        self._loading(line, name, why)

    def hidden(self, name: str) -> None:
        if not self.loaded:
            self.add(
                f"top-level code uses the name {shorten(name, 50)} for something else, which would "
                "break your functions. That was undone for grading: choose another name."
            )

    def breakpoint(self, line: int) -> None:
        text = "breakpoint() was ignored. To stop there, run `gamelabs check --in-process`."
        self._by_line[line, "breakpoint"] = text

    def _loading(self, line: int, topic: str, text: str) -> None:
        if not self.loaded:
            self._by_line.setdefault((line, topic), text)

    def texts(self) -> list[str]:
        # Notes about a constant come first, so that many leftovers cannot crowd them out.
        keys = sorted(self._by_line, key=lambda key: (not key[1], key))
        notes = [f"line {key[0]}: {self._by_line[key]}" for key in sorted(keys[:MOST_LINES])]
        if len(keys) > MOST_LINES:
            notes.append(f"{len(keys) - MOST_LINES} more lines of top-level code are not listed.")
        return [printable(note) for note in [*notes, *self._general]]
