"""Versions of the file functions of `os` that work under the confinement on Linux."""

import os
from pathlib import Path
from typing import Any


def pretend_to_set(name: str) -> None:
    """Have a function of `os` that the kernel will refuse do nothing, for a file in the home."""
    real = getattr(os, name)

    def pretend(path: Any, *args: Any, **keywords: Any) -> None:
        if type(path) is int or Path.home() not in Path(os.fsdecode(path)).resolve(True).parents:
            real(path, *args, **keywords)

    setattr(os, name, pretend)
