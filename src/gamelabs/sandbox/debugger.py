"""Python's debugger, on the real terminal while student code has a scripted one."""

import pdb
from typing import Any, TextIO

from gamelabs.runtime.console import Screen
from gamelabs.text import printable


class Debugger(pdb.Pdb):
    def __init__(self, screen: Screen, stdin: TextIO, stdout: TextIO) -> None:
        super().__init__(stdin=stdin, stdout=stdout, skip=["gamelabs.*"], nosigint=True)
        self.screen = screen
        self.shown = 0
        self.quit_asked = False

    def preloop(self) -> None:
        """Before each prompt, show what the student's code has printed since the last."""
        data = self.screen.data
        unseen = data[self.shown :] if self.shown <= len(data) else data
        self.shown = len(data)
        self.stdout.write(printable(unseen.decode(errors="replace")))
        super().preloop()

    def set_quit(self, *args: Any) -> None:
        self.quit_asked = True
        super().set_quit(*args)
