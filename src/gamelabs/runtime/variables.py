"""Noticing which variables have changed from one step of a trace to the next."""

import sys
from collections.abc import Iterator, Mapping
from opcode import opmap
from types import CodeType, FrameType
from typing import Any

from gamelabs.wire import snapshot
from gamelabs.wire.messages import TraceStep
from gamelabs.wire.snapshot import Camera

# The instructions that name a global, each with the bits of its argument that mean something else.
# `dis` knows these too, but would take longer than all the rest of a short trace.
BY_NAME = {
    **{opmap[name]: 0 for name in ("STORE_GLOBAL", "DELETE_GLOBAL", "LOAD_NAME", "STORE_NAME")},
    opmap["LOAD_GLOBAL"]: int(sys.version_info >= (3, 11)),
}

Looks = dict[str, tuple[int, Any]]  # By name: the id of its value, and a picture of that.


class Variables:
    """Of the globals, those are watched which a function mentions or is passed."""

    def __init__(self) -> None:
        self.camera = Camera()
        self._watched: dict[str, dict[str, Any]] = {}  # By name: the globals that it is among.
        self._globals: Looks = {}
        self._entered: set[CodeType] = set()

    def enter(self, frame: FrameType, step: TraceStep) -> Looks:
        """Give `step` a function's arguments, and what else it finds. Returns its locals."""
        code, own = frame.f_code, _locals(frame)
        looks = self._looks(own)
        for name, (_, picture) in looks.items():
            if name not in code.co_freevars:
                step.changed[name] = snapshot.text(picture)
            elif snapshot.is_data(own[name]):
                step.found[name] = snapshot.text(picture)
        for name, (_, picture) in self.watch(frame).items():
            if name not in own:
                step.found[name] = snapshot.text(picture)
                step.globals.append(name)
        return looks

    def watch(self, frame: FrameType) -> Looks:
        """Start to watch the globals that this code can change. Returns those that are new."""
        if frame.f_code in self._entered:
            return {}
        self._entered.add(frame.f_code)
        namespace, passed = frame.f_globals, _locals(frame).values()
        mutable = {id(each) for each in passed if type(each).__hash__ is None}
        aliases = [name for name, value in namespace.items() if id(value) in mutable]
        new = dict.fromkeys([*_names(frame.f_code), *aliases], namespace)
        self._watched = new | self._watched
        looks = self._looks(dict(self._global_values()))
        found = {name: look for name, look in looks.items() if name not in self._globals}
        self._globals |= found
        return found

    def note_locals(self, frame: FrameType, before: Looks, step: TraceStep) -> Looks:
        now = self._looks(_locals(frame))
        _note(before, now, step)
        return now

    def note_globals(self, step: TraceStep) -> None:
        before, self._globals = self._globals, self._looks(dict(self._global_values()))
        if before != self._globals:
            # Where a local has the same name, that is the one which the line means.
            taken = step.changed.keys() - {*step.globals}
            now = {name: look for name, look in self._globals.items() if name not in taken}
            before = {name: look for name, look in before.items() if name not in taken}
            step.globals += [name for name in _note(before, now, step) if name not in step.globals]

    def _global_values(self) -> Iterator[tuple[str, Any]]:
        for name, namespace in self._watched.items():
            if name in namespace and not name.startswith("__"):
                value = namespace[name]
                if snapshot.is_data(value):
                    yield name, value
                elif type(value) is type and snapshot.is_own(value):
                    yield from _class_variables(name, value)

    def _looks(self, values: Mapping[str, Any]) -> Looks:
        take = self.camera.take
        self.camera.effort += len(values)
        return {name: (id(value), take(value)) for name, value in values.items()}


def _note(before: Looks, now: Looks, step: TraceStep) -> list[str]:
    """Add the changes to `step`, and give their names."""
    names = [name for name in before if name not in now]
    step.deleted += names
    for name, (identity, picture) in now.items():
        if name not in before or snapshot.differ(before[name][1], picture):
            names.append(name)
            step.changed[name] = shown = snapshot.text(picture)
            is_in_place = name in before and before[name][0] == identity
            is_unclear = "..." in shown or (type(picture) is snapshot.Shape and picture.names)
            if (
                is_in_place
                and is_unclear
                and (parts := snapshot.changed_parts(name, before[name][1], picture))
            ):
                step.parts[name] = parts
    return names


def _locals(frame: FrameType) -> dict[str, Any]:
    if frame.f_code.co_name == "<module>":
        return {}
    return {name: value for name, value in frame.f_locals.items() if name.isidentifier()}


def _names(code: CodeType) -> Iterator[str]:
    """The globals that this code mentions. `co_names` has attributes too."""
    for operation, argument in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation in BY_NAME:
            yield code.co_names[argument >> BY_NAME[operation]]
    for inner in code.co_consts:
        if type(inner) is CodeType and inner.co_name.startswith("<"):  # Such as a comprehension.
            yield from _names(inner)


def _class_variables(name: str, kind: type) -> Iterator[tuple[str, Any]]:
    for attribute, value in vars(kind).items():
        if not attribute.startswith("_") and not hasattr(type(value), "__get__"):
            yield f"{name}.{attribute}", value
