"""`Versions`, with which an author declares a right version of a function, and wrong ones."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from typing import Any, TypeVar

from gamelabs.errors import GraderFault
from gamelabs.lab_spec import LabSpec

Function = Callable[..., Any]
Decorated = TypeVar("Decorated", bound=Function)


class UnknownAnswer(LookupError):
    """The right version does not know what a call should do, so no example of it is judged."""


@dataclass(frozen=True)
class WrongVersion:
    name: str
    hint: str  # For a student whose examples do not catch it.
    function: Function


class Versions:
    """The versions of the function `name`, whose result must depend on its arguments alone.

    `raises` has each exception that the lab asks for, with a function that takes the same
    arguments and says when. Any other exception from `right` means that it does not know the
    answer, as when a table lacks an entry.
    """

    def __init__(
        self,
        name: str,
        *,
        right: Function,
        raises: Mapping[type[Exception], Function] | None = None,
    ) -> None:
        self.name = name
        self.signature = inspect.signature(right)
        self.wrong_versions: list[WrongVersion] = []
        self._right, self._raises = right, raises or {}

    def right(self, *args: Any, **keywords: Any) -> Any:
        """Do what the lab asks, or raise `UnknownAnswer`."""
        due = self._due_error(args, keywords)
        try:
            result = self._right(*args, **keywords)
        except Exception as error:
            if due is None:
                raise UnknownAnswer from error
            if isinstance(error, due):
                raise  # With its message, which a test may look at.
        if due:
            raise due
        return result

    def _due_error(
        self, args: Sequence[Any], keywords: Mapping[str, Any]
    ) -> type[Exception] | None:
        for error, is_due in self._raises.items():
            with suppress(Exception):  # Such as `number < 0`, for a string.
                if is_due(*args, **keywords):
                    return error
        return None

    def wrong(self, name: str) -> Callable[[Decorated], Decorated]:
        """Decorate a wrong version. Its docstring is the hint."""

        def declare(function: Decorated) -> Decorated:
            hint = " ".join((inspect.getdoc(function) or "").split())
            self.wrong_versions.append(WrongVersion(name, hint, function))
            return function

        return declare


def versions_of(spec: LabSpec) -> dict[str, Versions]:
    """Return what a lab's file of versions declares. Its suite must be importable."""
    path = spec.suite.versions_path
    if not path.is_file():
        return {}
    try:
        module = import_module(path.stem)
    except Exception as error:
        raise GraderFault(f"{path} cannot be loaded: {type(error).__name__}: {error}") from error
    found = {value.name: value for value in vars(module).values() if type(value) is Versions}
    for name, versions in found.items():
        if not versions.wrong_versions:
            raise GraderFault(f"{path} declares no wrong version of {name}")
    return found
