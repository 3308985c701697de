"""The one grading path: every front end gets its scores from a `Grading`."""

import io
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from typing import Any, TypeVar

from gamelabs.errors import GraderFault
from gamelabs.explain import feedback, mistakes, notes, syntax
from gamelabs.explain.edits import candidates
from gamelabs.explain.edits.edit import Edit
from gamelabs.explain.edits.search import EditSearch, Lead
from gamelabs.explain.rerun import FailedCall
from gamelabs.explain.rules.phrases import Diagnosis
from gamelabs.explain.second_look import is_open, second_look
from gamelabs.grading.attempt import NOT_TRIED, Attempt, Verdict
from gamelabs.grading.runner import Runner
from gamelabs.grading.variants import Help, helps
from gamelabs.lab_spec import ExerciseSpec, LabSpec
from gamelabs.program.program import Program
from gamelabs.pytest_adapter.assemble import on_seed
from gamelabs.remote.caller import Caller
from gamelabs.remote.codec import GraderCodec
from gamelabs.remote.module import RemoteModule
from gamelabs.results import ExerciseResult, Feedback, LabResult, Status
from gamelabs.sandbox.connection import InfrastructureError, Launcher
from gamelabs.sandbox.folder import working_in
from gamelabs.sandbox.student_process import StudentProcess, Unloadable, Variant
from gamelabs.text import printable
from gamelabs.wire.messages import CompileError

MOST_DISTURBANCES = 5  # For one lab.
DIAGNOSING, SEARCHING = "for mistakes", "for slips"  # The last steps of `progress`.

T = TypeVar("T")


def grade_lab(spec: LabSpec, source: str, filename: str, **options: Any) -> LabResult:
    """Grade the text of one lab file, with the options of `Grading`."""
    grading, unread = Grading(spec, source, filename, **options), io.StringIO()
    # A relative path in a test means the same wherever the grader was started.
    with working_in(spec.suite.root), redirect_stdout(unread), redirect_stderr(unread):
        for _ in grading.verdicts():
            pass
    assert grading.result
    return grading.result


def missing_lab(spec: LabSpec, message: str) -> LabResult:
    why = Feedback(message=message)
    return LabResult(
        name=spec.name, exercises=[_unchecked(e, "not_started", why) for e in spec.exercises]
    )


def _unchecked(exercise: ExerciseSpec, status: Status, why: Feedback) -> ExerciseResult:
    return ExerciseResult(
        name=exercise.name, status=status, score=0, max_score=exercise.points, **asdict(why)
    )


def _all_failed(exercise: ExerciseSpec, why: Feedback) -> list[Verdict]:
    return [Verdict(item, exercise.name, why) for item in exercise.items]


@dataclass
class Standing:
    """The best attempt at an exercise so far."""

    result: ExerciseResult
    verdicts: list[Verdict]
    help: Help = field(default_factory=Help)
    doubts: list[str] = field(default_factory=list)
    leads: dict[str, Lead] = field(default_factory=dict)  # By check.
    replaced: Collection[str] = ()  # The prerequisites that had stand-ins, used or not.
    attempt: Attempt | None = None

    @property
    def lead(self) -> Lead | None:
        return next(iter(self.leads.values()), None)

    @property
    def feedback(self) -> list[Feedback]:
        failures = [verdict.failed for verdict in self.verdicts if verdict.failed]
        return [self.result, *self.result.checks, *failures]

    def tell(self, cause: Diagnosis) -> None:
        """Wherever the first failure is told."""
        assert self.lead
        for why in [self.lead.why, *self.feedback]:
            if why.message == self.lead.why.message:
                cause.tell(why)

    def blame(self, edit: Edit) -> None:
        for why in self.feedback:
            if why.message not in ("", NOT_TRIED.message):
                candidates.blame(why, edit)


@dataclass
class Grading:
    """Decides which attempts to make, so that one mistake costs once.

    `progress` is told each exercise and "line N" before it runs. A caller that cannot survive
    a crash of student code starts again, with the step that brought it down among `fatal`.
    """

    spec: LabSpec
    source: str
    filename: str
    launcher: Launcher
    modules: Mapping[str, str] = field(default_factory=dict)  # The student's own, by path.
    seed: int = 0
    progress: Callable[[str], None] = lambda step: None
    fatal: Collection[str] = ()
    every_item: bool = False
    hurried: bool = False  # Search for no cause or slip, and tell of a failure as soon as can be.
    then: Callable[["Grading"], None] = lambda _: None  # With a result, while the process lives.
    result: LabResult | None = field(default=None, init=False)  # Once every verdict is given.

    def __post_init__(self) -> None:
        self.filename, self.spec = printable(self.filename), on_seed(self.spec, self.seed)
        work = Program.of(self.source, {**(self.modules), **self.spec.given_modules})
        self.submission = StudentProcess(
            Variant(self.source),
            self.filename,
            name=self.spec.name,
            modules=work.module_texts,
            given=self.spec.given,
            names=self.spec.definitions,
            files=self.spec.files,
            limits=self.spec.limits,
            launcher=self.launcher,
            uses=lambda line: self.stage.work.names.used_at(line),
            on_line=lambda line: self.progress(f"line {line}"),
            on_close=lambda: self.stage.renew(),
        )
        self.stage = RemoteModule(self.spec, work, self.submission, GraderCodec())
        self.runner = Runner(self.stage, self.seed)
        # Under pytest, an exercise may have had all its checks left out.
        self.exercises = [each for each in self.spec.exercises if each.checks]
        self.best: dict[str, Standing] = {}
        self.advice = [
            f"{path} is given, so your changes to it are not used."
            for path, text in self.spec.given_modules.items()
            if self.modules.get(path, text) != text
        ]
        self.runaways: set[str] = set()  # Exercises in which code overran a limit.
        self.retried: set[str] = set()
        self.rescued: set[str] = set()  # Exercises that stand-ins gained points for.
        self.disturbances = 0

    def verdicts(self) -> Generator[Verdict]:
        """Each item's verdict as soon as it stands, and maybe again later.

        Nothing is run before it is needed. Raises `GraderFault` rather than give a doubtful one.
        """
        about: dict[str, Any] = {"name": self.spec.name, "file": self.filename}
        about["hidden_points"] = self.spec.hidden_points
        lines = [step.split()[1] for step in self.fatal if step.startswith("line ")]
        self.submission.give_up(map(int, lines))
        try:
            self.load()
            yield from (verdict for verdict in self._run() if not verdict.awaits_diagnosis)
            if DIAGNOSING not in self.fatal:
                self._diagnose()
            self.result = LabResult(**about, **self._findings())
            if not (self.hurried or SEARCHING in self.fatal):
                self._explain()
            self.then(self)
            yield from (verdict for each in self.best.values() for verdict in each.verdicts)
        except Unloadable as error:
            why = feedback.of_unloadable(error)
            results = [_unchecked(exercise, "failed", why) for exercise in self.exercises]
            self.result = LabResult(**about, errors=[why], exercises=results)
            self.then(self)
            for exercise in self.exercises:
                yield from _all_failed(exercise, why)
        except OSError as error:
            raise GraderFault(f"The grader could not run the student's code: {error}") from error
        finally:
            self.runner.tear_down()
            self.stage.objects.undo_writes()
            self.submission.close()

    def load(self) -> None:
        """Raises `Unloadable`."""
        list(self._undisturbed(self._load))

    def _load(self) -> None:
        try:
            Caller(self.stage).load()
        except Unloadable as error:
            if not isinstance(error.cause, CompileError):
                raise
            self.stage.work = self.stage.work.without_syntax_errors(
                self.spec.stub, self.spec.definitions
            )
            self.submission.prepare(Variant(self.stage.source.text))
            Caller(self.stage).load()

    def _findings(self) -> dict[str, Any]:
        best = [self.best[exercise.name] for exercise in self.exercises]
        failed = [check for each in best for check in each.result.checks if not check.passed]
        left_out = [each.help.leftovers for each in best]
        doubts = [*(doubt for each in best for doubt in each.doubts), *self.stage.doubts]
        return {
            "errors": syntax.describe_syntax_errors(self.stage.work.flaws),
            "notes": notes.texts(self.stage, left_out, failed, self.advice),
            "doubts": [*dict.fromkeys(doubts)],
            "exercises": [each.result for each in best],
        }

    def _diagnose(self) -> None:
        """Let the suite name the mistakes. Every score is final by now."""
        for best in self.best.values():
            if best.attempt and best.attempt.awaits_diagnosis:
                self.progress(DIAGNOSING)
                with suppress(GraderFault, Unloadable):  # Only a hint is lost.
                    list(self._undisturbed(best.attempt.diagnose))
                best.result = best.attempt.summary()

    def _explain(self) -> None:
        leads = [(e, lead) for e in self.exercises if (lead := self.best[e.name].lead)]
        with suppress(GraderFault):  # The scores stand, and only a hint is lost.
            for name, cause in dict(self._undisturbed(partial(self._causes, leads))).items():
                if cause:
                    self.best[name].tell(cause)
            for name, edit in dict(self._undisturbed(partial(self._slips, leads))).items():
                if edit:
                    self.best[name].blame(edit)

    def _causes(
        self, leads: list[tuple[ExerciseSpec, Lead]]
    ) -> Iterator[tuple[str, Diagnosis | None]]:
        for exercise, lead in leads:
            if is_open(lead):
                self.progress(SEARCHING)
                yield exercise.name, second_look(FailedCall(self.runner, exercise, lead))

    def _slips(self, leads: list[tuple[ExerciseSpec, Lead]]) -> Iterator[tuple[str, Edit | None]]:
        search = EditSearch(self.runner, lambda: self.progress(SEARCHING))
        sound = [name for name, best in self.best.items() if best.result.status == "passed"]
        for exercise, lead in leads:
            yield exercise.name, search.slip(exercise, lead, sound)

    def _undisturbed(self, work: Callable[[], Iterable[T] | None]) -> Iterator[T]:
        """Do `work` from its start again, whenever the machine has ended the student's process."""
        while True:
            try:
                yield from work() or ()
                if not self.submission.machine_error:
                    return
            except InfrastructureError as machine_error:
                self.submission.machine_error = machine_error
            self.disturbances += 1
            if self.disturbances == MOST_DISTURBANCES:
                why = f"{self.submission.machine_error} That happened {MOST_DISTURBANCES} times."
                raise GraderFault(why)
            self.submission.machine_error = None
            self.submission.close()

    # ---- Which attempts to make ----

    def _run(self) -> Iterator[Verdict]:
        for exercise in self.exercises:
            broken = self._broken(exercise)
            # Do not wait for the same endless loop again in every exercise that builds on it.
            if not self.runaways.isdisjoint(broken):
                self._retry(exercise)
            is_last = not broken and not self._to_come(exercise)
            for verdict in self._attempts(exercise, {}):
                if not broken and (
                    not verdict.failed or (self.hurried and is_last and not self.helps)
                ):
                    yield verdict
            self._retry(exercise)
            if self.hurried:
                yield from self._settled()
        for exercise in self.exercises:  # A prerequisite may come later in the lab.
            self._retry(exercise)

    @cached_property
    def helps(self) -> list[Help]:
        return helps(self.stage)

    def _settled(self) -> Iterator[Verdict]:
        for exercise in self.exercises:
            if best := self.best.get(exercise.name):
                may_change = self._broken(exercise) or self._to_come(exercise)
                if not self._may_gain(exercise) or exercise.name in self.retried or not may_change:
                    yield from best.verdicts

    def _may_gain(self, exercise: ExerciseSpec) -> bool:
        return exercise.name not in self.best or self.best[exercise.name].result.status == "failed"

    def _to_come(self, exercise: ExerciseSpec) -> bool:
        return any(e.name in exercise.needs and e.name not in self.best for e in self.exercises)

    def _broken(self, exercise: ExerciseSpec) -> list[str]:
        """The prerequisites that failed. Two that only call each other cannot both be excused."""
        untried = [e.name for e in self.spec.exercises if e.name in exercise.needs and not e.checks]
        return untried + [
            name
            for name, best in self.best.items()
            if name in exercise.needs
            and best.result.status != "passed"
            and not (name in self.rescued and exercise.name in best.replaced)
        ]

    def _retry(self, exercise: ExerciseSpec) -> None:
        """Try again with right stand-ins for the prerequisites."""
        name, first = exercise.name, self.best.get(exercise.name)
        if name in self.retried or not self._broken(exercise) or not self._may_gain(exercise):
            return
        self.retried.add(name)
        # One that passed by itself stays: the exercise may rely on what was left free in it.
        sound = [n for n, b in self.best.items() if b.result.status == "passed" and not b.replaced]
        needed = [e for e in self.spec.exercises if e.name in exercise.needs]
        stand_ins = {e.name: e.stand_in.value for e in needed if e.stand_in and e.name not in sound}
        for _ in self._attempts(exercise, stand_ins):
            pass
        if self.best[name].result.score > (first.result.score if first else 0):
            self.rescued.add(name)

    def _attempts(self, exercise: ExerciseSpec, stand_ins: dict[str, Any]) -> Iterator[Verdict]:
        """On the file as written, whose verdicts are given, and then with each help."""
        if self._may_gain(exercise):
            yield from self._undisturbed(partial(self._attempt, exercise, stand_ins, Help()))
        for help in self.helps if self._may_gain(exercise) else ():
            if self._may_gain(exercise):
                for _ in self._undisturbed(partial(self._attempt, exercise, stand_ins, help)):
                    pass

    def _attempt(
        self, exercise: ExerciseSpec, stand_ins: dict[str, Any], help: Help
    ) -> Iterator[Verdict]:
        """Make an attempt, which stands if it scores more than the earlier ones."""
        name = exercise.name
        if name in self.fatal:
            self.runaways.add(name)
            message = f"{name} ran past a limit or crashed Python, and had to be stopped."
            why = feedback.feedback(message, mistakes.ENDLESS_LOOP, None)
            result = _unchecked(exercise, "failed", why)
            self.best[name] = Standing(result, _all_failed(exercise, why))
            return
        variant = help.variant(self.stage.source.text, stand_ins)
        attempt = Attempt(self.runner, exercise, variant, [*stand_ins], self.every_item)
        yield from attempt.run(self.progress)
        result = attempt.summary()
        self.advice += attempt.notes
        if attempt.runaway:
            self.runaways.add(name)
        earlier = self.best[name].result.score if name in self.best else -1
        # On a tie, stand-ins give the better feedback: it is about this exercise alone.
        if result.score > earlier or (result.score == earlier and stand_ins and help == Help()):
            doubts, leads = attempt.doubts(result), attempt.leads
            self.best[name] = Standing(
                result, attempt.verdicts, help, doubts, leads, stand_ins, attempt
            )
