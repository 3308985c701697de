"""Telling what a test did with a student's objects, as code that the student could type."""

import re
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from gamelabs.remote.call import Call
from gamelabs.remote.lazy_import import deferred_name
from gamelabs.remote.proxies import NamedProxy, Proxy, ProxyClass
from gamelabs.remote.values import show
from gamelabs.wire.messages import OPERATIONS
from gamelabs.wire.plain import deep_copy

KEPT_STEPS = 200
SHOWN_STEPS = 6
LOOKS = ("get", "__iter__", "__len__", "__bool__", "__eq__", "__ne__")  # These change nothing.
CALLS = ("__call__", "invoke", "__next__")  # These return a value. Anything else is one.


class Step(Call):
    """An operation on the student's file or on one of its objects."""

    made = ""  # The name that its result goes by.

    def __init__(
        self,
        call_log: "CallLog",
        operation: str,
        operands: Sequence[Any],
        keywords: Mapping[str, Any],
    ) -> None:
        by_name = operation in ("get", "set", "delete", "invoke")
        name = operands[1] if by_name else call_log.name_of(operands[0])
        self.passed = operands[1 + by_name :]  # As they are now, where `args` are as they were.
        super().__init__(name, [*map(deep_copy, self.passed)], None)
        self.call_log, self.operation, self.target = call_log, operation, operands[0]
        self.keywords = deep_copy(keywords) if keywords else {}
        self.number = next(call_log.numbers)
        self.reading = operation not in CALLS
        self.about = (
            call_log.subjects([*operands, *keywords.values()]) if call_log.owners else set()
        )

    @property
    def template(self) -> str:
        return OPERATIONS[self.operation]

    @property
    def is_telling(self) -> bool:
        """Not the mere look-up of a function, nor what a loop does by the way."""
        if self.operation == "get":
            return not callable(self.value)
        return (
            self.operation not in (*LOOKS, "__next__", "__exit__")
            and self.value is not NotImplemented
        )

    def written(self) -> str:
        name_of = self.call_log.name_of
        args = [show(arg, name_of) for arg in self.args]
        args += [f"{name}={show(arg, name_of)}" for name, arg in self.keywords.items()]
        target = "" if self.target is None else show(self.target, name_of)
        listed = {"all": ", ".join([target, *args]), "args": ", ".join(args)}
        code = self.template.format(target, *args, name=self.name, **listed)
        return code.replace(f".{self.name}", self.name, 1) if self.target is None else code


class CallLog:
    def __init__(self) -> None:
        self.names: dict[int, str] = {}  # By the proxy's id.
        self.owners: dict[int, set[int]] = {}  # For a method or a part: what it was taken from.
        self.numbers = count()
        self.makers: dict[int, Step] = {}
        self.steps: deque[Step] = deque(maxlen=KEPT_STEPS)
        self.taken: Counter[str] = Counter()
        self._lasting: Counter[str] | None = None  # The names that were taken before any test.

    def begin_test(self) -> None:
        self._lasting = self.taken if self._lasting is None else self._lasting
        self.taken = self._lasting.copy()

    def name_of(self, value: Any) -> str:
        if type(value) is NamedProxy:
            return value.name
        return self.names.get(id(value)) or deferred_name(value)

    def subjects(self, values: Sequence[Any]) -> set[int]:
        return {each for value in values for each in self.owners.get(id(value), ())}

    def add(self, step: Step) -> None:
        """Give a name to what a step brought back, and keep the step if it may matter later."""
        value = step.value
        if issubclass(type(value), Proxy | ProxyClass):
            if step.operation == "get" and not (step.about and id(value) in self.names):
                self.names[id(value)] = step.written()
                self.owners.setdefault(id(value), step.about)
            elif id(value) not in self.names:
                step.made = self.names[id(value)] = self._new_name(type(value).__name__)
                step.about = self.owners[id(value)] = {id(value), *step.about}
                self.makers[id(value)] = step
        if step.about and not step.made and step.operation not in LOOKS:
            self.steps.append(step)

    def _new_name(self, kind: str) -> str:
        name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", kind[:40]).lower()
        self.taken[name] += 1
        return name if self.taken[name] == 1 else f"{name}{self.taken[name]}"

    def before(self, call: Call, order: Sequence[Call]) -> list[str]:
        """The earlier steps that led to the objects in `call`. `order` is the latest calls."""
        if not isinstance(call, Step):
            return []
        later = order[order.index(call) :] if call in order else [call]
        steps = [self.makers[each] for each in call.about if each in self.makers]
        steps += [step for step in self.steps if step.about & call.about]
        steps = sorted((step for step in steps if step not in later), key=lambda step: step.number)
        lines = [f"{s.made} = {s.written()}" if s.made else s.written() for s in steps]
        return [*lines[:2], "...", *lines[3 - SHOWN_STEPS :]] if lines[SHOWN_STEPS:] else lines
