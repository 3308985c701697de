"""One attempt at one exercise: running its checks, and summing up what they found."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from gamelabs.explain import doubts, feedback
from gamelabs.explain.edits.search import Lead
from gamelabs.explain.rules import definitions, errors, missing
from gamelabs.explain.rules.cases import Cases
from gamelabs.explain.rules.declared import first_shown, is_worth_diagnosing
from gamelabs.grading.runner import ItemRun, Runner
from gamelabs.lab_spec import CheckSpec, ExerciseSpec, ItemId
from gamelabs.pytest_adapter.assemble import mistake_rules
from gamelabs.remote.call import Failure
from gamelabs.results import CheckResult, ExerciseResult, Feedback, Status, total
from gamelabs.sandbox.student_process import Variant
from gamelabs.suite.declaration import MistakeRule
from gamelabs.wire.messages import RunError

NOT_TRIED = Feedback(message="Not tried until the checks before it pass.")


@dataclass
class Verdict:
    item: ItemId
    exercise: str
    failed: Feedback | None
    awaits_diagnosis: bool = False  # The suite may yet name the mistake.


@dataclass
class Attempt:
    runner: Runner
    exercise: ExerciseSpec
    variant: Variant
    stand_ins: list[str]
    every_item: bool  # Run the rest of a check's items, even once one has failed.

    def __post_init__(self) -> None:
        self.stage = self.runner.stage
        self.outcomes: list[tuple[CheckSpec, Feedback | None, str]] = []  # With failure and output.
        self.verdicts: list[Verdict] = []
        self.notes: list[str] = []
        self.problems: list[RunError] = []  # Those that checks have failed on.
        self.leads: dict[str, Lead] = {}  # By check.
        self.cases = Cases()
        self.runaway = False  # Code overran a limit.
        self._unstoppable = False  # And its process had to be killed, which takes long.
        self._used: list[str] = []  # Of the stand-ins.
        self._to_rerun: dict[ItemId, CheckSpec] = {}  # What ran, but for runaways that failed.
        self._undiagnosed: dict[ItemId, tuple[Failure, Feedback]] = {}

    def run(self, progress: Callable[[str], None]) -> Iterator[Verdict]:
        """Score the checks. None of the suite's diagnoses runs, as they may call student code."""
        self._start(self.exercise.items)
        self.stage.replaced.begin_attempt(self.exercise.name)
        for check in self.exercise.checks:
            progress(self.exercise.name)
            open_, failed, printed = self._is_open(check), None, ""
            for item in check.items:
                if failed and not self.every_item:
                    break
                why: Feedback | None = NOT_TRIED
                if open_ and not self._unstoppable:
                    trial = self.runner.run(item, self.variant)
                    why = self._judge(check, item, trial)
                    printed = printed or trial.caller.printed
                if machine_error := self.stage.submission.machine_error:
                    raise machine_error
                failed = failed or why
                self.verdicts.append(self._verdict(item, why))
                yield self.verdicts[-1]
            self.outcomes.append((check, failed, printed))
        self._used = self.stage.replaced.used(self.stand_ins, self.variant, self.stage.work)

    def diagnose(self) -> None:
        """Run the items again, up to the last failure, and let the suite name the mistakes.

        That changes only the wording, and only of an item that fails just as it did.
        """
        items = [*self._to_rerun]
        while items and items[-1] not in self._undiagnosed:
            items.pop()
        self._start(items)
        for item in items:
            trial = self.runner.run(item, self.variant, diagnosing=True)
            if trial.failure and item in self._undiagnosed:
                failure, why = self._undiagnosed[item]
                if trial.failure.message == failure.message:
                    declared = mistake_rules(self.runner.collected)
                    vars(why).update(vars(self._feedback(self._to_rerun[item], trial, declared)))

    @property
    def awaits_diagnosis(self) -> bool:
        return bool(self.leads and self._undiagnosed)

    def _start(self, items: list[ItemId]) -> None:
        self.runner.start_afresh(items)
        self.stage.submission.isolate()

    def _is_open(self, check: CheckSpec) -> bool:
        """A gate that pytest was told to leave out holds nothing back."""
        shut = {earlier.name for earlier, failed, _ in self.outcomes if failed}
        return not check.after or not shut.issuperset(check.after)

    def _verdict(self, item: ItemId, why: Feedback | None) -> Verdict:
        if why and self.every_item and all(failed for _, failed, _ in self.outcomes):
            why = self._about_definition()[1] or why
        return Verdict(item, self.exercise.name, why, item in self._undiagnosed)

    def _judge(self, check: CheckSpec, item: ItemId, trial: ItemRun) -> Feedback | None:
        caller, failure, spec = trial.caller, trial.failure, self.stage.spec
        self.notes += caller.notes
        self.cases.note(caller.calls, failure)
        self.runaway |= any(each.runaway for each in caller.problems)
        self._to_rerun[item] = check
        if failure is None:
            return None
        last_call = caller.calls[-1] if caller.calls else None
        why = self._feedback(check, trial, [])
        has_diagnoses = spec.has_mistake_rules
        if caller.can_name_mistake or (has_diagnoses and is_worth_diagnosing(failure)):
            self._undiagnosed[item] = failure, why
        elif caller.runaways:
            del self._to_rerun[item]
        problem = failure.call.problem if failure.call else None
        self.problems += [problem] if problem else []
        self._unstoppable = bool(problem and problem.lost) and self.runaway
        lead = Lead(item, self.variant, failure, why, [*caller.runaways], self.cases, last_call)
        self.leads.setdefault(check.name, lead)
        return why

    def _feedback(
        self, check: CheckSpec, trial: ItemRun, declared: Sequence[MistakeRule]
    ) -> Feedback:
        """Word a failure, with the first of the `declared` diagnoses that sees its mistake."""
        failure, stage, exercise = trial.failure, self.stage, self.exercise
        assert failure and trial.error
        cause = errors.cause_of(stage, failure, exercise)  # Before any more calls.
        with trial.caller.running():
            where = (check.name, exercise.name)
            shown = first_shown(declared, where, failure, trial.error)
            if lacking := definitions.of_look_up(failure, stage):
                return lacking
            why = feedback.of_failure(failure, shown, stage, exercise)
        explained = missing.explain(why, failure, stage, exercise.name)
        return errors.explain(explained, cause if explained is why else None, failure, stage, shown)

    def _subjects(self) -> Sequence[str]:
        return [self.exercise.name] if self.exercise.is_definition else self.stage.spec.definitions

    def _about_definition(self) -> tuple[Status, Feedback | None]:
        """What to say in place of any check's feedback, if the exercise is not there to check."""
        name, source, stub = self.exercise.name, self.stage.source, self.stage.spec.stub
        if not self.exercise.is_definition:
            if stub.text and source.is_like("", stub) and not self.stage.work.flaws:
                return "not_started", feedback.of_stub(source, name, self._subjects())
            return "failed", None
        if instead := definitions.of_definition(self.stage, name):
            return "failed", instead
        if source.untouched(name) or source.is_unwritten_as_in(name, stub):
            return "not_started", feedback.of_stub(source, name, [name])
        return "failed", None

    def doubts(self, result: ExerciseResult) -> list[str]:
        return [*doubts.of_exercise(self.stage, result, self.problems)]

    def summary(self) -> ExerciseResult:
        checks = [_check_result(*outcome) for outcome in self.outcomes]
        score = total(check.score for check in checks)
        failed = next((check for check in checks if not check.passed), None)
        status: Status = "failed" if failed else "passed"
        printed = next((check.printed for check in checks if check.printed), "")
        why = failed.feedback() if failed else Feedback(printed=printed)
        instead = None
        if not score:
            status, instead = self._about_definition()
            if instead:
                self.leads.clear()
                why, checks = instead, [replace(check, **vars(instead)) for check in checks]
        if failed and not why.hint:
            hint = f"What is checked here: {failed.description} Follow your code for this case."
            if status == "not_started":
                hint = next(iter(self.exercise.hints), "")
            why = replace(why, hint=hint)
        return ExerciseResult(
            name=self.exercise.name,
            status=status,
            score=score,
            max_score=self.exercise.points,
            stand_ins=[] if instead else self._used,
            checks=checks,
            **vars(why),
        )


def _check_result(check: CheckSpec, failed: Feedback | None, printed: str) -> CheckResult:
    why = failed or Feedback(printed=feedback.excerpt(printed))
    about: dict[str, Any] = {"name": check.name, "description": check.description}
    score = 0 if failed else check.points
    return CheckResult(score=score, max_score=check.points, **about, **vars(why))
