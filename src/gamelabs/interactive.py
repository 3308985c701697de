"""A student's file, loaded in this process for a person to use: to play it, or to try a call."""

import ast
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from gamelabs.errors import UsageError
from gamelabs.grading.variants import asked_for
from gamelabs.lab_spec import LabSpec
from gamelabs.program.leftovers import leftovers
from gamelabs.program.program import Program, given_code
from gamelabs.program.source import Source
from gamelabs.program.syntax_errors import refusal
from gamelabs.runtime.dispatcher import Dispatcher
from gamelabs.runtime.timer import THREADS
from gamelabs.sandbox.folder import ScratchFolder, temporary_folder, working_in
from gamelabs.sandbox.packages import packages_for
from gamelabs.wire import messages
from gamelabs.wire.messages import Answer, Load
from gamelabs.wire.plain import ATOMS

ENTRY = "play_lab"  # The given function that plays a lab's game.


def valid_part(spec: LabSpec, source: str, modules: Mapping[str, str] | None = None) -> Program:
    """Return the program without its invalid statements, which `syntax_errors` then lists."""
    program = Program.of(source, spec.with_own(modules or {}))
    return (
        program.without_syntax_errors(spec.stub, spec.definitions) if refusal(source) else program
    )


@contextmanager
def among_data_files(spec: LabSpec, folder: Path | None = None) -> Iterator[None]:
    """Work in `folder` if it has the lab's data files, and otherwise among fresh copies."""
    with ExitStack() as stack:
        if spec.files:
            if not (folder and all((folder / name).is_file() for name in spec.files)):
                folder = Path(stack.enter_context(temporary_folder(gettempdir())))
                ScratchFolder(folder).furnish(spec.files)
            stack.enter_context(working_in(folder))
        yield


def load(spec: LabSpec, program: Program, filename: str) -> Dispatcher:
    """Load the program in this process, reporting nothing about its leftover top-level code."""
    dispatcher = _loaded(spec, program, filename, [])
    namespace = dispatcher.loader.namespace
    given = given_code(spec.stub, spec.definitions).keys() - spec.given.keys()
    for each in leftovers(program.names, spec.definitions, given)[:1]:
        # If leftover code gave a function's or a module's name to a number or a string, nothing
        # could work. So load again without that code.
        if skip := [n for name, n in each.taken.items() if type(namespace.get(name)) in ATOMS]:
            dispatcher = _loaded(spec, program, filename, skip)
    return dispatcher


def _loaded(spec: LabSpec, program: Program, filename: str, skip: list[int]) -> Dispatcher:
    dispatcher = Dispatcher(
        tell=lambda question: messages.write(Answer(stop="input")), seeded=False
    )
    text, given, names = program.source.text, dispatcher.codec.encode({}), [*spec.definitions]
    request = Load(text, filename, given, names, [], skip, False, program.module_texts, spec.name)
    request.limits, request.folder = spec.limits, str(Path.cwd()) if spec.files else ""
    packages = packages_for(replace(spec.setup, has_pytest=False))
    request.packages, request.further = [*packages.modules], [*spec.suite.modules]
    for name in packages.preloaded:  # Not as part of the student's time.
        import_module(name)
    request.has_screen = THREADS  # The browser has neither.
    dispatcher.timer.supervise(lambda: dispatcher.handle(request))
    for name in asked_for(program.names, dispatcher.loader.reports, names):
        dispatcher.loader.namespace.setdefault(name, "")
    return dispatcher


def import_again(program: Program, dispatcher: Dispatcher) -> None:
    """Repeat the file's `from ... import` lines for sys, time, os and subprocess.

    While the file was loading, `from time import sleep` got a fake that does not wait.
    """
    for node in program.source.tree.body:
        if isinstance(node, ast.ImportFrom) and node.module in ("sys", "time", "os", "subprocess"):
            module = vars(sys.modules[node.module])
            for alias in node.names:
                if alias.name in module:
                    dispatcher.loader.namespace[alias.asname or alias.name] = module[alias.name]


def make_ready(spec: LabSpec, source: Source, namespace: dict[str, Any]) -> str:
    """Restore `play_lab` if it is missing, and return a sentence on what is unwritten, or ""."""
    if ENTRY not in namespace:  # The student has deleted it.
        given = spec.stub.definition(ENTRY)
        if given is None:
            raise UsageError(f"The lab {spec.name} has no {ENTRY}(), so there is nothing to play.")
        exec(ast.unparse(given), namespace)
        source = Source(f"{source.text}\n{ast.unparse(given)}")
    mentioned = {node.id for node in source.reachable(ENTRY) if isinstance(node, ast.Name)}
    needed = [name for name in spec.definitions if name in mentioned]
    missing = [name for name in needed if name not in namespace or source.untouched(name)]
    return f"To play, you still need to write {', '.join(missing)}." if missing else ""
