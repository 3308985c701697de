"""`SuiteRun`: one import of a suite together with a student's program, and running its tests."""

import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from gamelabs.errors import GraderFault
from gamelabs.explain.declared import first_seen
from gamelabs.grading.comparisons import Comparison
from gamelabs.grading.runner import ItemRun
from gamelabs.lab_spec import ItemId
from gamelabs.program.names import script_lines
from gamelabs.program.program import Program
from gamelabs.program.source import Source
from gamelabs.progress import Progress
from gamelabs.pytest_adapter import running
from gamelabs.pytest_adapter.assemble import collect_with_stand_ins
from gamelabs.pytest_adapter.collect import Collected, OpenSession
from gamelabs.pytest_adapter.hooks import id_of
from gamelabs.remote import active
from gamelabs.remote.call import Failure
from gamelabs.remote.caller import Caller
from gamelabs.remote.lazy_import import require_names
from gamelabs.remote.module import RemoteModule
from gamelabs.remote.patches import seeded
from gamelabs.runtime import compiler
from gamelabs.runtime.dispatcher import Dispatcher
from gamelabs.runtime.headless_turtle import HeadlessTurtle
from gamelabs.runtime.timer import Stop
from gamelabs.same_process.failures import FailedTest
from gamelabs.same_process.importing import ProgramModules
from gamelabs.same_process.loopback import Loopback
from gamelabs.same_process.reports import report_of
from gamelabs.same_process.timer import WholeTestTimer
from gamelabs.sandbox.packed_spec import unpacked
from gamelabs.sandbox.student_process import Variant
from gamelabs.wire import messages, plain
from gamelabs.wire.messages import ItemReport, ItemRequest, Load, Loaded, StatementStarting

OTHER_CASES = "With your file, this check has other cases than it should. Is all given code there?"


class DirectCaller(Caller):
    """The test and student code share their patches and `random`, so none of that is sent."""

    def seed_student_code(self, state: Any) -> None:
        pass

    def put_stand_ins_in_place(self) -> None:
        self.operate("read", None, logged=False)  # Any request does that.


class SuiteRun:
    def __init__(
        self,
        dispatcher: Dispatcher,
        timer: WholeTestTimer,
        session: OpenSession,
        request: Load,
        home: Path,
    ) -> None:
        self.dispatcher, self.timer = dispatcher, timer
        self.session, self.request = session, request
        self.spec, self.loopback = unpacked(request.lab, home), Loopback(dispatcher, home)
        self._tell_grader: Callable[[str], str] = dispatcher.tell
        self.module = self._remote_module(home)
        texts = {**request.modules, f"{request.name}.py": request.source}
        self.modules = ProgramModules(self.spec, texts, home, session.config, self._load_program)
        self.modules.turtle = dispatcher.turtle = HeadlessTurtle()
        self.collected: Collected | None = None
        self._unimportable: Failure | GraderFault | None = None
        self._is_imported = False  # The suite has asked for the program as it was imported.

    def _remote_module(self, home: Path) -> RemoteModule:
        request = self.request
        others = {path: Source(text) for path, text in request.modules.items()}
        progress = Progress(lambda step: self._announce(int(step.name)))
        file = str(home / f"{request.name}.py")
        program = Program(Source(request.source), others, [], request.text_with_docstrings)
        module = RemoteModule(self.spec, program, file, self.loopback, progress)
        module.codec, module.sends_patches = self.loopback.codec, False
        return module

    def _announce(self, line: int) -> None:
        if self.request.announce:
            self._tell_grader(messages.write(StatementStarting(line)))

    # ---- Loading ----

    def load(self, *, writes_files: bool) -> Loaded:
        """Import the suite, and with it the program. If that fails, so will every test."""
        request, home = self.request, self.modules.home
        for path, text in self.modules.texts.items() if writes_files else ():
            for file in (home / path, home / "labs" / path):
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(text.encode(errors="replace"))
        constants = self.dispatcher.codec.decode(request.constants)
        self.module.process.choose(Variant(constants, frozenset(request.skip), request.edited))
        self._in_test(self._caller(), self._collect, self._note_unimportable)
        report = self.module.process.report
        return Loaded([*report.as_written], dict(report.found), sorted(report.functions))

    def _collect(self) -> None:
        process, replaced = self.module.process, self.request.stand_ins
        if replaced:  # They come from an import of their own, since the program needs them first.
            with active.running(None):
                _, functions = collect_with_stand_ins(self.spec, [], replaced, self.session)
            replacements = {**process.variant.replacements, **functions}
            process.choose(replace(process.variant, replacements=replacements))
        with (
            active.running(None),
            self.modules.importing(self.spec.seed),
            self.modules.importing_suite(),
        ):
            self.collected = self.session.collect(self.modules, self.spec.seed)

    def _load_program(self, is_imported: bool) -> None:
        process, self._is_imported = self.module.process, is_imported
        if self.spec.needs_only_marks and not is_imported:
            # The tests will run it themselves, and must not find the files of an earlier run.
            compiled = compiler.statements(self.request.source, process.filename)
            skipped = process.variant.skipped | script_lines(node for node, _ in compiled)
            process.choose(replace(process.variant, skipped=skipped))
        draws = random.getstate()  # What the file draws must not change the suite's parameters.
        with active.running(caller := self._caller()):
            caller.load()
        random.setstate(draws)
        self._announce(0)

    def _note_unimportable(self, failure: Failure | GraderFault) -> None:
        if isinstance(failure, Failure) and not self._is_imported:  # No student code has run.
            why = "importing the suite in the student's process failed"
            failure = GraderFault(f"cannot run, because {why}. {failure.message}")
        elif isinstance(failure, Failure):
            failure.message = f"The checks could not be set up. {failure.message}"
        self._unimportable = failure

    # ---- Testing ----

    def run(self, request: ItemRequest) -> ItemReport:
        which, caller = ItemId(tuple(request.names), request.number, request.out_of), self._caller()
        outcomes: list[Failure | GraderFault] = []
        self.module.stand_in_log.begin_attempt("")
        self.timer.endless.update(request.endless)
        self.dispatcher.loader.stand_ins.keep(self.request.stand_ins)
        item = self.collected.items.get(which) if self.collected else None
        if item is None:
            outcomes.append(self._unimportable or Failure(OTHER_CASES))
        else:
            with self.modules.importable(), seeded(f"{self.spec.seed} suite {item.name}"):
                self._in_test(
                    caller, lambda: self._run(item, caller, request, outcomes), outcomes.append
                )
        return report_of(request, outcomes[0] if outcomes else None, caller, self.loopback.printed)

    def _run(
        self,
        item: pytest.Function,
        caller: Caller,
        request: ItemRequest,
        outcomes: list[Failure | GraderFault],
    ) -> None:
        parameters = plain.deep_copy(getattr(getattr(item, "callspec", None), "params", {}))

        def on_error(error: BaseException, compared: running.Compared | None) -> None:
            comparison = Comparison(*compared) if compared else None
            outcomes.append(outcome := self._outcome(error, caller, comparison, parameters))
            if request.diagnosed and isinstance(outcome, Failure):
                assert self.collected
                run = ItemRun(id_of(item), caller, error, outcome)
                outcome.mistakes = first_seen(self.collected, run, request.diagnosed)

        running.tear_down(self.session.session, but_for=item)
        self.dispatcher.turtle.erase()
        running.run_plainly(item, on_error, lambda: self.modules.home)
        if not outcomes:
            require_names(item.function)
        if caller.ending and not outcomes:
            on_error(caller.ending, None)

    def tear_down(self) -> None:
        """Tear down the fixtures that have outlived their tests."""
        with self.modules.importable():
            work = partial(running.tear_down, self.session.session, but_for=None)
            self._in_test(self._caller(), work, lambda _: None)

    def _in_test(
        self,
        caller: Caller,
        work: Callable[[], None],
        on_failure: Callable[[Failure | GraderFault], None],
    ) -> None:
        """Do some of the suite's work within the limits, and pass on whatever it raises."""
        self.loopback.printed = ""
        with active.running(caller), self.loopback.answering(caller.callbacks):
            try:
                self.timer.start_test()
                work()
                if self.timer.reason:  # The test has caught what was to stop it.
                    raise Stop
            except BaseException as error:
                self.timer.interruptible = False
                on_failure(self._outcome(error, caller, None, {}))
            finally:
                self.timer.end_test()
        self.loopback.take_printed()

    def _outcome(
        self,
        error: BaseException,
        caller: Caller,
        comparison: Comparison | None,
        parameters: dict[str, Any],
    ) -> Failure | GraderFault:
        self.timer.interruptible = False
        problem = self.dispatcher.describe(error)
        self.loopback.take_printed()
        failed = FailedTest(error, problem, caller, self.timer, parameters, self.loopback.printed)
        self.timer.start_test()  # Showing a value runs student code, and so does tearing down.
        try:
            return failed.failure(comparison)
        except GraderFault as fault:
            return fault
        except BaseException:
            return failed.without_values()
        finally:
            self.timer.start_test()

    def _caller(self) -> Caller:
        return DirectCaller(self.module, self.module.process.variant.functions)
