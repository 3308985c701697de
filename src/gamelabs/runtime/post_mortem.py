"""Keeping the variables of the latest exceptions, in case a check then fails on one."""

from collections import deque
from contextlib import suppress
from inspect import getattr_static
from itertools import count, product
from types import FrameType
from typing import Any, NamedTuple

from gamelabs.runtime.codec import label_suite_object
from gamelabs.runtime.library import MISSING
from gamelabs.wire import plain
from gamelabs.wire.messages import PostMortem, RunError, Wire
from gamelabs.wire.snapshot import Snapshotter, encode_snapshot

KEPT_ERRORS = 12  # One request can have ten.
KEPT_FRAMES = 6
MOST_VARIABLES = 200  # Of one frame.
MOST_ATTRIBUTES = 500


class KeptFrame(NamedTuple):
    variables: dict[str, Any]
    names: tuple[str, ...]  # All that its code mentions, attributes included.


class RecentErrors:
    def __init__(self) -> None:
        self._numbers = count(1)
        self._kept: deque[tuple[int, dict[int, KeptFrame], list[str]]] = deque(maxlen=KEPT_ERRORS)

    def clear(self) -> None:
        self._kept.clear()

    def keep(
        self, problem: RunError, error: BaseException, frames: list[tuple[int, FrameType]]
    ) -> None:
        """Hold on to the frames' variables. A right program may raise too, so none is copied."""
        by_line: dict[int, KeptFrame] = {}
        for line, frame in frames[-KEPT_FRAMES:]:
            kept = KeptFrame(_variables(frame), frame.f_code.co_names)
            is_part = frame.f_code.co_name.startswith("<")  # A comprehension, or a lambda.
            if is_part and (outer := by_line.get(line)):
                kept = KeptFrame(outer.variables | kept.variables, outer.names + kept.names)
            by_line[line] = kept
        attributes = _attribute_names(error.obj) if type(error) is AttributeError else []
        problem.number = next(self._numbers)
        self._kept.append((problem.number, by_line, attributes))

    def post_mortem(self, number: int) -> PostMortem:
        for kept_number, by_line, attributes in self._kept:
            if kept_number == number:
                return PostMortem(
                    [(n, _snapshots(each)) for n, each in by_line.items()], attributes
                )
        return PostMortem()


def _variables(frame: FrameType) -> dict[str, Any]:
    """Return the variables that a frame uses, except any with a finalizer, such as an open file."""
    code, outer = frame.f_code, frame.f_globals
    found = {name: outer[name] for name in code.co_names if name in outer}
    for name in code.co_varnames:
        found.pop(name, None)
    found.update(frame.f_locals)
    return {name: value for name, value in found.items() if not _has_finalizer(type(value))}


def _has_finalizer(kind: type) -> bool:
    return kind not in plain.ATOMS and any("__del__" in vars(base) for base in kind.__mro__)


def _attribute_names(value: Any) -> list[str]:
    names = type.__dir__(value if type(value) is type else type(value))
    with suppress(AttributeError):
        names = [*names, *object.__getattribute__(value, "__dict__")]
    public = {name for name in names if type(name) is str and not name.startswith("__")}
    return sorted(public)[:MOST_ATTRIBUTES]


def _snapshots(frame: KeptFrame) -> dict[str, Wire]:
    """Return a snapshot of each variable, and of dotted names such as `random.choice`."""
    attributes = _dotted(frame.variables, frame.names)
    values = frame.variables | attributes | _dotted(attributes, frame.names)
    take = Snapshotter(label_suite_object).take
    return {name: encode_snapshot(take(values[name])) for name in [*values][:MOST_VARIABLES]}


def _dotted(owners: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    """Return the owners' attributes with these names, but none that student code computes."""
    objects = [
        (path, each) for path, each in owners.items() if type(each) not in plain.TYPES.values()
    ]
    found = {}
    for (path, owner), name in product(objects[:MOST_VARIABLES], names):
        value = getattr_static(owner, name, MISSING)
        if value is not MISSING and (
            type(value) in plain.ROUTINES or not getattr_static(type(value), "__get__", None)
        ):
            found[f"{path}.{name}"] = value
    return found
