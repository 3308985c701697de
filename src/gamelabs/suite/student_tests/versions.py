"""`Versions`, with which an author declares a right version of a function, and wrong ones."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, TypeVar

from gamelabs.errors import GraderFault
from gamelabs.lab_spec import LabSpec

Function = Callable[..., Any]
Decorated = TypeVar("Decorated", bound=Function)


@dataclass(frozen=True)
class WrongVersion:
    name: str
    hint: str  # For a student whose examples do not catch it.
    function: Function


class Versions:
    """The versions of the function `name`, whose result must depend on its arguments alone.

    `covers` takes the same arguments, and says whether the lab has a rule for that call.
    Without it, the lab has a rule for each call that `right` answers without an exception.
    """

    def __init__(self, name: str, *, right: Function, covers: Function | None = None) -> None:
        self.name = name
        self.right = right
        self.covers = covers
        self.wrong_versions: list[WrongVersion] = []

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
