"""Containers that both sides hold a copy of, which are kept alike for as long as both do."""

import sys
from dataclasses import dataclass
from itertools import count
from operator import is_
from typing import Any

from gamelabs.wire.plain import contents


@dataclass
class Link:
    container: Any
    base: type
    known: list[Any]  # Its contents, as the other side has them.

    def holders(self) -> int:
        return sys.getrefcount(self.container)


UNHELD = Link([], list, []).holders()


class Links:
    """The linked containers by number. One side gives out even numbers, and the other odd ones."""

    def __init__(self, first: int) -> None:
        self.by_number: dict[int, Link] = {}
        self.numbers: dict[int, int] = {}  # By the container's id.
        self._unused = count(first, 2)

    def add(self, link: Link, number: int | None = None) -> int:
        number = next(self._unused) if number is None else number
        self.drop(number)
        self.by_number[number] = link
        self.numbers[id(link.container)] = number
        return number

    def drop(self, number: int) -> None:
        if link := self.by_number.pop(number, None):
            self.numbers.pop(id(link.container), None)

    def keep_first(self, size: int) -> None:
        for number in [*self.by_number][size:]:
            self.drop(number)

    def take_changed(self) -> list[tuple[int, Link]]:
        changed = []
        for number, link in self.by_number.items():
            now = contents(link.container, link.base)
            if len(now) != len(link.known) or not all(map(is_, now, link.known)):
                link.known = now
                changed.append((number, link))
        return changed

    def take_unheld(self) -> list[int]:
        """Drop the links whose container nothing else on this side holds. Return their numbers."""
        unheld = []
        for number in [*self.by_number]:  # A container comes before those inside it.
            if self.by_number[number].holders() <= UNHELD:
                self.drop(number)
                unheld.append(number)
        return unheld
