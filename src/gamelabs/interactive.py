"""A student's file, loaded in this process for a person to use: to play it, or to try a call."""

import ast
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import gettempdir

from gamelabs.grading.variants import asked_for
from gamelabs.program.leftovers import leftovers
from gamelabs.program.program import Work, given_code
from gamelabs.program.syntax_errors import refusal
from gamelabs.runtime.dispatcher import Host
from gamelabs.sandbox.folder import ScratchFolder, temporary_folder, working_in
from gamelabs.suite import Suite
from gamelabs.wire import messages
from gamelabs.wire.messages import Answer, Load
from gamelabs.wire.plain import ATOMS

ENTRY = "play_lab"  # The given function that plays a lab's game.


def sound_part(suite: Suite, source: str, modules: Mapping[str, str] | None = None) -> Work:
    """The work without what Python refuses, which is among its `flaws`."""
    work = Work.of(source, suite.modules_with(modules or {}))
    return work.without_flaws(suite.stub, suite.definitions) if refusal(source) else work


@contextmanager
def among_data_files(suite: Suite, folder: Path | None = None) -> Iterator[None]:
    """Work in `folder` if it has the lab's data files, and otherwise among fresh copies."""
    with ExitStack() as stack:
        if suite.files:
            if not (folder and all((folder / name).is_file() for name in suite.files)):
                folder = Path(stack.enter_context(temporary_folder(gettempdir())))
                ScratchFolder(folder).furnish(suite.files)
            stack.enter_context(working_in(folder))
        yield


def load(suite: Suite, work: Work, filename: str) -> Host:
    """Leftover top-level code is passed over in silence."""
    host = _loaded(suite, work, filename, [])
    namespace = host.loader.namespace
    given = given_code(suite.stub, suite.definitions).keys() - suite.given.keys()
    for each in leftovers(work.names, suite.definitions, given)[:1]:
        # Where a number or a text has taken a function's or a module's name, nothing could work.
        if skip := [n for name, n in each.taken.items() if type(namespace.get(name)) in ATOMS]:
            host = _loaded(suite, work, filename, skip)
    return host


def _loaded(suite: Suite, work: Work, filename: str, skip: list[int]) -> Host:
    host = Host(tell=lambda question: messages.write(Answer(stop="input")), seeded=False)
    text, given, names = work.source.text, host.codec.encode({}), suite.definitions
    request = Load(text, filename, given, names, [], skip, False, work.module_texts, suite.name)
    request.seconds, request.folder = suite.seconds, str(Path.cwd()) if suite.files else ""
    host.alarm.supervise(lambda: host.handle(request))
    for name in asked_for(work.names, host.loader.events, names):
        host.loader.namespace.setdefault(name, "")
    return host


def import_again(work: Work, host: Host) -> None:
    """While the file was loading, `from time import sleep` got a sleep that does not wait."""
    for node in work.source.tree.body:
        if isinstance(node, ast.ImportFrom) and node.module in ("sys", "time", "os", "subprocess"):
            module = vars(sys.modules[node.module])
            for alias in node.names:
                if alias.name in module:
                    host.loader.namespace[alias.asname or alias.name] = module[alias.name]
