"""What a test has changed around itself, which must reach student code too."""

import builtins
import random
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from gamelabs.remote import active
from gamelabs.runtime.library import SeededRandom
from gamelabs.sandbox.folder import ScratchFolder
from gamelabs.wire.messages import SideEffects

_seeded_random = SeededRandom()
_seeded_names = {name: new for _, name, new in _seeded_random.changes}


def seed_both(*args: Any, **keywords: Any) -> None:
    """Seed `random` for the suite and for student code. This is `random.seed` during a test."""
    _seeded_names["seed"](*args, **keywords)
    if (test := active.current()) and test.is_suite(sys._getframe(1)):
        test.seed_student_code(random.getstate())


SEEDED_RANDOM = _seeded_names | {"seed": seed_both}


@contextmanager
def seeded(seed: str) -> Iterator[None]:
    """Have all that the suite draws from `random` and `secrets` follow from this seed."""
    usual, state = {name: vars(random)[name] for name in SEEDED_RANDOM}, random.getstate()
    vars(random).update(SEEDED_RANDOM)
    _seeded_random.start(seed)
    try:
        yield
    finally:
        vars(random).update(usual)
        random.setstate(state)


class LibraryPatches:
    """Finds a test's patches to `builtins`, `random` and `time`, by comparing with copies."""

    def __init__(self) -> None:
        self.usual = {module: vars(module).copy() for module in (builtins, random, time)}
        self.usual[random] |= SEEDED_RANDOM

    def patches(self) -> list[tuple[str, str, Any]]:
        return [
            (module.__name__, name, value)
            for module, usual in self.usual.items()
            if vars(module) != usual
            for name, value in vars(module).items()
            if value is not usual.get(name) and callable(value)
        ]


class Streams:
    """The standard streams at the start of a test. Student code uses any that the test replaces."""

    def __init__(self) -> None:
        self.stdin, self.stdout, self.stderr = sys.stdin, sys.stdout, sys.stderr

    @property
    def listening(self) -> bool:
        return sys.stdout is not self.stdout or sys.stderr is not self.stderr

    def echo(self, side_effects: SideEffects | None) -> None:
        """Pass what student code has printed on to the streams that the test has replaced."""
        if side_effects is None:
            return
        if side_effects.stdout and sys.stdout is not self.stdout:
            sys.stdout.write(side_effects.stdout)
        if side_effects.stderr and sys.stderr is not self.stderr:
            sys.stderr.write(side_effects.stderr)

    @property
    def typing(self) -> bool:
        return sys.stdin is not self.stdin


def current_folder(folder: ScratchFolder) -> str:
    """Return the test's current folder if student code can follow it there, or else ""."""
    if folder.is_shared:
        with suppress(OSError):
            return str(here) if folder.holds(here := Path.cwd()) else ""
    return ""
