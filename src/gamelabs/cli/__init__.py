"""The command line."""

import gc
import os
import sys
from collections.abc import Sequence


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        _fix_string_hashes()  # Before any import that would then be made twice.
        gc.set_threshold(50_000)  # Most objects live to the end, so collecting finds little.
    from gamelabs.cli.commands import run_command

    return run_command(argv)


def _fix_string_hashes() -> None:
    """Start again with fixed hashes, so that a suite's sets have the same order in every run.

    Windows cannot replace a process, so there it holds only for the workers.
    """
    if os.environ.get("PYTHONHASHSEED") != "0":
        os.environ["PYTHONHASHSEED"] = "0"
        if os.name == "posix":
            os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
