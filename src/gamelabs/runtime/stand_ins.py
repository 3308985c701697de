"""Replacing a student's functions with calls to the suite."""

import inspect
from collections.abc import Callable, Collection
from contextlib import suppress
from types import FunctionType
from typing import Any

# Takes a stand-in's name, its arguments, and whether they suit the student's own signature.
Ask = Callable[[str, list[Any], bool], Any]


def _trampoline(*args: Any, _forward: Callable[..., Any], **kwargs: Any) -> Any:
    return _forward(*args, **kwargs)


class StandIns:
    def __init__(self, namespace: dict[str, Any], ask: Ask) -> None:
        self.namespace = namespace
        self.ask = ask
        self.installed: dict[str, tuple[Any, Callable[[], None]]] = {}  # Each with its undoing.

    def keep(self, names: Collection[str]) -> None:
        """Make sure that exactly these functions are replaced, even any that were redefined."""
        for name in [name for name in self.installed if name not in names]:
            self.installed.pop(name)[1]()
        for name in names:
            if name not in self.installed or self.installed[name][0] is not self.namespace.get(
                name
            ):
                undo = self._install(name)
                self.installed[name] = (self.namespace[name], undo)

    def _install(self, name: str) -> Callable[[], None]:
        namespace = self.namespace
        own = namespace.get(name)
        forward = self._forwarder(name, own)
        ours = namespace["__builtins__"]  # The student's other modules have the same.
        if (
            isinstance(own, FunctionType)
            and own.__globals__.get("__builtins__") is ours
            and not own.__closure__
        ):
            # Changing the function itself also reaches its aliases, such as a default argument.
            function, saved = own, (own.__code__, own.__kwdefaults__)
            own.__code__, own.__kwdefaults__ = _trampoline.__code__, {"_forward": forward}

            def restore() -> None:
                function.__code__, function.__kwdefaults__ = saved

            return restore

        def rebind() -> None:
            namespace[name] = own
            if own is None:
                del namespace[name]

        namespace[name] = forward
        return rebind

    def _forwarder(self, name: str, own: Any) -> Callable[..., Any]:
        signature = None
        with suppress(TypeError, ValueError):
            signature = inspect.signature(own)
        parameters = signature.parameters.values() if signature else ()
        is_simple = signature and all(
            each.kind is each.POSITIONAL_OR_KEYWORD for each in parameters
        )
        simple = len(parameters) if is_simple else None  # So many arguments need no matching up.

        def forward(*args: Any, **kwargs: Any) -> Any:
            if not kwargs and len(args) == simple:
                return self.ask(name, [*args], True)
            try:
                bound = signature.bind(*args, **kwargs) if signature else None
            except TypeError:
                bound = None
            if bound is None:
                return self.ask(name, [*args, *kwargs.values()], False)
            bound.apply_defaults()
            return self.ask(name, [*bound.args, *bound.kwargs.values()], True)

        return forward
