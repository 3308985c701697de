"""Having pytest collect a suite from a fresh import of its files, as often as that is needed.

Starting pytest takes too long to do for every attempt, so one session serves a folder. All that
an import adds to that session is taken out again before the next.
"""

import io
import sys
import traceback
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
from _pytest.fixtures import FixtureFunctionDefinition

from gamelabs.errors import GraderFault
from gamelabs.lab_spec import ItemId, SuiteFile
from gamelabs.pytest_adapter.hooks import SuiteHooks, id_of
from gamelabs.pytest_adapter.importing import SuiteModules
from gamelabs.sandbox.folder import working_in

# They report, or act on a whole run. Each would cost time at every start or every test.
NEEDLESS_PLUGINS = """
    cacheprovider debugging doctest faulthandler junitxml pastebin setuponly setupplan
    stepwise terminal threadexception unraisableexception
"""
# The machine's own set-up of pytest must not change a grade.
OPTIONS = ("--disable-plugin-autoload", "--noconftest", "--capture=no")
VARIABLES = ("PYTEST_ADDOPTS", "PYTEST_PLUGINS")
SETTINGS = Path(__file__).with_name("empty.ini")


@dataclass
class Collected:
    """A test file as one import has made it. Nothing in it is shared with another import."""

    path: Path
    session: pytest.Session
    modules: SuiteModules
    module: ModuleType
    items: dict[ItemId, pytest.Function]


def collect(
    file: SuiteFile,
    seed: int,
    only: Collection[ItemId] | None = None,
    session: "OpenSession | None" = None,
) -> Collected:
    """Import a test file afresh, and collect its tests, or `only` those that have these items.

    Unless a `session` is given, each folder has one. Its earlier tests cannot be run afterwards.
    """
    names = None if only is None else {item.names[0] for item in only}
    session = session or _session_for(file.path.parent)
    modules = SuiteModules(file, session.config)
    with loading(file.path, file.stubs), modules.importing(seed):
        collected = session.collect(modules, seed, names)
    for item in only or ():
        if item not in collected.items:
            name = ".".join(item.names)
            raise GraderFault(
                f"The check {name} gets different parameters each time the suite is imported. "
                "Use fixed values or `random`, which is seeded, rather than the clock or `uuid`."
            )
    return collected


@contextmanager
def loading(path: Path, folder: Path | None = None) -> Iterator[None]:
    """Run a suite's top-level code in `folder`, or else the course's, with its output hidden.

    Whatever it raises becomes a `GraderFault` that names the file and the line.
    """
    unread = io.StringIO()
    try:
        with (
            working_in(folder or path.parent.parent.parent),
            redirect_stdout(unread),
            redirect_stderr(unread),
            warnings.catch_warnings(),
            pytest.MonkeyPatch.context() as patch,
        ):
            patch.setattr(sys, "stdin", io.StringIO())
            warnings.simplefilter("ignore")
            yield
    except (Exception, SystemExit, pytest.fail.Exception, pytest.skip.Exception) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        where = f" (line {lines[-1]})" if lines else ""
        why = f"{type(error).__name__}: {error}"
        raise GraderFault(f"The suite {path} cannot be loaded{where}: {why}") from error


class OpenSession:
    """A pytest session for one folder, which has collected nothing and stays open."""

    def __init__(
        self, folder: Path, plugins: Sequence[str] = (), *, with_logging: bool = False
    ) -> None:
        self.hooks = SuiteHooks()
        options = [*OPTIONS, f"--rootdir={folder}", "-c", str(SETTINGS), str(folder)]
        options += [f"-pno:{name}" for name in NEEDLESS_PLUGINS.split()]
        options += [f"-p{name}" for name in plugins] + ["-pno:logging"] * (not with_logging)
        # A test may go to a folder that student code writes to, and imports must not follow it.
        sys.path[:] = [str(Path(entry).absolute()) for entry in sys.path]
        with pytest.MonkeyPatch.context() as patch:
            for name in VARIABLES:
                patch.delenv(name, raising=False)
            if pytest.main(options, [self.hooks, self]) == pytest.ExitCode.INTERRUPTED:
                raise KeyboardInterrupt
        self._reopen()
        self.added: set[object] = set()  # The plugins of the last import.
        self.fixtures = self.session._fixturemanager._arg2node2fixturedefs.copy()

    def pytest_collection(self, session: pytest.Session) -> bool:
        self.session, self.config = session, session.config
        self.temp = vars(self.config)["_tmp_path_factory"]
        return True

    def _reopen(self) -> None:
        """Restore what running a test needs, which pytest clears away as it ends."""
        # unittest's items ask for these, even without the debugging plugin.
        self.config.option.trace = self.config.option.usepdb = False
        vars(self.config)["_tmp_path_factory"] = self.temp
        capture: Any = self.config.pluginmanager.get_plugin("capturemanager")
        capture.start_global_capturing()

    def collect(
        self, modules: SuiteModules, seed: int, names: Collection[str] | None = None
    ) -> Collected:
        """Import a suite, and collect the tests with these names. Use it within `importing()`."""
        self._forget_last_import()
        self.hooks.seed, path, hooks = seed, modules.file.path, self.config.hook
        with self._adding_plugins():
            if conftest := modules.load_conftest():
                self.config.pluginmanager.register(conftest)
            module = modules.load(path)
            self.config.pluginmanager.consider_module(module)
        names = None if self.added else names  # A plugin's hooks may look for any test.
        file = TestFile.from_parent(self.session, path=path, module=module, names=names)
        items = [*_items_in(file)]
        for item in items:
            hooks.pytest_itemcollected(item=item)
        self.session.items = [*items]
        hooks.pytest_collection_modifyitems(session=self.session, config=self.config, items=items)
        hooks.pytest_collection_finish(session=self.session)
        return Collected(path, self.session, modules, module, {id_of(item): item for item in items})

    def _forget_last_import(self) -> None:
        """Leave the session with pytest's own plugins and fixtures, and no others."""
        for plugin in self.added:
            self.config.pluginmanager.unregister(plugin)
        self.config.hook.pytest_plugin_registered._call_history = []  # It would keep them alive.
        manager = self.session._fixturemanager
        manager._node_autousenames.clear()
        manager._arg2node2fixturedefs.clear()
        for name, by_node in self.fixtures.items():
            manager._arg2node2fixturedefs[name] = {node: [*by_node[node]] for node in by_node}

    @contextmanager
    def _adding_plugins(self) -> Iterator[None]:
        """Note the new plugins, and call their hooks for the start of a run, which is past."""
        manager, hooks = self.config.pluginmanager, self.config.hook
        arguments, before = {"config": self.config, "session": self.session}, manager.get_plugins()
        try:
            yield
            for hook in (hooks.pytest_configure, hooks.pytest_sessionstart):
                for each in hook.get_hookimpls():
                    if each.plugin not in before:
                        each.function(*(arguments[name] for name in each.argnames))
        finally:
            self.added = manager.get_plugins() - before


_session_for = cache(OpenSession)


class TestFile(pytest.Module):
    """A module that has been imported already. With `names`, its other tests are left out."""

    def __init__(self, *, module: ModuleType, names: Collection[str] | None, **node: Any) -> None:
        super().__init__(**node)
        self.imported, self.names = module, names

    def _getobj(self) -> ModuleType:
        return self.imported

    def collect(self) -> Iterable[pytest.Item | pytest.Collector]:
        """Show pytest only the wanted tests and the fixtures, as it is slow to look at a name."""
        if self.names is None:
            return super().collect()
        module, self.obj = self.imported, ModuleType(self.imported.__name__)
        for name, value in vars(module).items():
            if name in self.names or type(value) is FixtureFunctionDefinition:
                setattr(self.obj, name, value)
        self.obj.__getattr__ = partial(getattr, module)
        try:
            return super().collect()
        finally:
            self.obj = module


def _items_in(collector: pytest.Collector) -> Iterator[pytest.Function]:
    for node in collector.collect():
        if isinstance(node, pytest.Collector):
            yield from _items_in(node)
        elif isinstance(node, pytest.Function):
            yield node
