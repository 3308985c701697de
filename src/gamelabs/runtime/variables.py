"""Noticing which variables have changed from one step of a trace to the next."""

import sys
from collections.abc import Iterator, Mapping
from itertools import islice
from opcode import opmap
from types import CodeType, FrameType, ModuleType
from typing import Any

from gamelabs.runtime.codec import SuiteObject, label_suite_object
from gamelabs.wire.messages import TraceStep
from gamelabs.wire.plain import ROUTINES
from gamelabs.wire.snapshot import Snapshot, Snapshotter, encode_snapshot, is_students, show

# The instructions that name a global, each with the bits of its argument that mean something else.
# `dis` knows these too, but would take longer than all the rest of a short trace.
BY_NAME = {
    **{opmap[name]: 0 for name in ("STORE_GLOBAL", "DELETE_GLOBAL", "LOAD_NAME", "STORE_NAME")},
    opmap["LOAD_GLOBAL"]: int(sys.version_info >= (3, 11)),
}
MOST_PARTS = 4  # If more than these have changed in a value, the whole is shown.

Snapshots = dict[str, tuple[int, Any]]  # By name: the id of its value, and a snapshot of that.


class Variables:
    """Tracks a traced call's locals, and the globals that its functions mention or are passed."""

    def __init__(self, *, with_snapshots: bool) -> None:
        self._with_snapshots = with_snapshots
        self.snapshotter = Snapshotter(label_suite_object)
        self._watched: dict[str, dict[str, Any]] = {}  # By name: the globals that it is among.
        self._globals: Snapshots = {}
        self._entered: set[CodeType] = set()

    def enter(self, frame: FrameType, step: TraceStep) -> Snapshots:
        """Add a function's arguments and outer variables to `step`, and return its locals."""
        code, own = frame.f_code, _locals(frame)
        snapshots = self._snapshots(own)
        for name, (_, snapshot) in snapshots.items():
            if name not in code.co_freevars:
                step.changed[name] = show(snapshot)
            elif _is_data(own[name]):
                step.found[name] = show(snapshot)
        new_globals = self.watch(frame)
        for name, (_, snapshot) in new_globals.items():
            if name not in own:
                step.found[name] = show(snapshot)
                step.globals.append(name)
        self._attach(step, snapshots, [*step.changed, *step.found])
        self._attach(step, new_globals, step.globals)
        return snapshots

    def watch(self, frame: FrameType) -> Snapshots:
        """Start to watch the globals that this code can change. Return those that are new."""
        if frame.f_code in self._entered:
            return {}
        self._entered.add(frame.f_code)
        namespace, passed = frame.f_globals, _locals(frame).values()
        mutable = {id(each) for each in passed if type(each).__hash__ is None}
        aliases = [name for name, value in namespace.items() if id(value) in mutable]
        new = dict.fromkeys([*_names(frame.f_code), *aliases], namespace)
        self._watched = new | self._watched
        snapshots = self._snapshots(dict(self._global_values()))
        found = {name: each for name, each in snapshots.items() if name not in self._globals}
        self._globals |= found
        return found

    def note_locals(self, frame: FrameType, before: Snapshots, step: TraceStep) -> Snapshots:
        now = self._snapshots(_locals(frame))
        self._attach(step, now, _note(before, now, step))
        return now

    def note_globals(self, step: TraceStep) -> None:
        before, self._globals = self._globals, self._snapshots(dict(self._global_values()))
        if before != self._globals:
            # Where a local has the same name, that is the one which the line means.
            taken = step.changed.keys() - {*step.globals}
            now = {name: each for name, each in self._globals.items() if name not in taken}
            before = {name: each for name, each in before.items() if name not in taken}
            self._attach(step, now, changed := _note(before, now, step))
            step.globals += [name for name in changed if name not in step.globals]

    def note_result(self, value: Any, step: TraceStep) -> None:
        result = self._snapshots({"return": value})
        step.value = show(result["return"][1])
        self._attach(step, result, ["return"])

    def _attach(self, step: TraceStep, snapshots: Snapshots, names: list[str]) -> None:
        """Send these variables' snapshots with the step, if the order asks for that."""
        for name in names if self._with_snapshots else ():
            if name in snapshots:
                step.snapshots[name] = encode_snapshot(snapshots[name][1])

    def _global_values(self) -> Iterator[tuple[str, Any]]:
        for name, namespace in self._watched.items():
            if name in namespace and not name.startswith("__"):
                value = namespace[name]
                if _is_data(value):
                    yield name, value
                elif type(value) is type and is_students(value):
                    yield from _class_variables(name, value)

    def _snapshots(self, values: Mapping[str, Any]) -> Snapshots:
        take = self.snapshotter.take
        self.snapshotter.effort += len(values)
        return {name: (id(value), take(value)) for name, value in values.items()}


def _note(before: Snapshots, now: Snapshots, step: TraceStep) -> list[str]:
    """Add the changes to `step`, and return their names."""
    names = [name for name in before if name not in now]
    step.deleted += names
    for name, (identity, snapshot) in now.items():
        if name not in before or _differ(before[name][1], snapshot):
            names.append(name)
            step.changed[name] = shown = show(snapshot)
            is_in_place = name in before and before[name][0] == identity
            is_unclear = "..." in shown or (type(snapshot) is Snapshot and snapshot.names)
            if (
                is_in_place
                and is_unclear
                and (parts := _changed_parts(name, before[name][1], snapshot))
            ):
                step.parts[name] = parts
    return names


def _locals(frame: FrameType) -> dict[str, Any]:
    if frame.f_code.co_name == "<module>":
        return {}
    return {name: value for name, value in frame.f_locals.items() if name.isidentifier()}


def _names(code: CodeType) -> Iterator[str]:
    """Yield the globals that this code mentions. `co_names` has attributes too."""
    carried = 0  # An argument above 255 has its high bytes in the instructions before it.
    for operation, low_byte in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        argument = carried | low_byte
        carried = argument << 8 if operation == opmap["EXTENDED_ARG"] else 0
        if operation in BY_NAME:
            yield code.co_names[argument >> BY_NAME[operation]]
    for inner in code.co_consts:
        if type(inner) is CodeType and inner.co_name.startswith("<"):  # Such as a comprehension.
            yield from _names(inner)


def _class_variables(name: str, kind: type) -> Iterator[tuple[str, Any]]:
    for attribute, value in vars(kind).items():
        if not attribute.startswith("_") and not hasattr(type(value), "__get__"):
            yield f"{name}.{attribute}", value


def _is_data(value: Any) -> bool:
    """Whether a value is neither a function, a class nor a module."""
    return not issubclass(type(value), (*ROUTINES, type, ModuleType, SuiteObject))


def _differ(old: Any, new: Any) -> bool:
    return old is not new and (type(old) is not type(new) or old != new)


def _changed_parts(name: str, old: Any, new: Any) -> dict[str, str]:
    """Return the changed parts of a value, such as `{"game.misses": "2"}`, if they are few."""
    parts = [*islice(_differences(name, old, new), MOST_PARTS + 1)]
    if len(parts) > MOST_PARTS or [path for path, _ in parts] == [name]:
        return {}
    return {path: show(part) for path, part in parts}


def _differences(path: str, old: Any, new: Any) -> Iterator[tuple[str, Any]]:
    if not _has_the_same_places(old, new):
        yield path, new
        return
    for position, item in enumerate(new.items):
        if position >= old.size:
            yield path + _place(new, position), item
        elif _differ(old.items[position], item):
            yield from _differences(path + _place(new, position), old.items[position], item)


def _has_the_same_places(old: Any, new: Any) -> bool:
    """Whether two snapshots can be compared item by item. The new may have further keys."""
    if not (type(old) is type(new) is Snapshot and old.opening == new.opening and new.items):
        return False
    if new.is_set or len(old.items) < old.size or len(new.items) < new.size:
        return False
    labels = new.names or new.keys
    return bool(labels[: old.size] == (old.names or old.keys) if labels else old.size == new.size)


def _place(snapshot: Snapshot, position: int) -> str:
    if snapshot.names:
        return f".{snapshot.names[position]}"
    return f"[{show(snapshot.keys[position]) if snapshot.keys else position}]"
