"""One attempt at one exercise: running its checks, and summing up what they found."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from gamelabs.course.assemble import diagnoses
from gamelabs.diagnose import causes, definitions, doubts, feedback, symptoms
from gamelabs.diagnose.reasons import raised
from gamelabs.diagnose.reasons.cases import Cases
from gamelabs.judge.runner import Runner, Trial
from gamelabs.judge.search import Lead
from gamelabs.records import CheckResult, ExerciseResult, Feedback, Status, total
from gamelabs.sandbox.protocol import Problem
from gamelabs.sandbox.submission import Variant
from gamelabs.suite.declaration import Check, Exercise, ItemId

NOT_TRIED = Feedback(message="Not tried until the checks before it pass.")


@dataclass
class Verdict:
    item: ItemId
    exercise: str
    failed: Feedback | None


@dataclass
class Attempt:
    runner: Runner
    exercise: Exercise
    variant: Variant
    stand_ins: list[str]
    every_item: bool  # Run the rest of a check's items, even once one has failed.

    def __post_init__(self) -> None:
        self.stage = self.runner.stage
        self.checks: list[CheckResult] = []
        self.verdicts: list[Verdict] = []
        self.notes: list[str] = []
        self.problems: list[Problem] = []  # Those that checks have failed on.
        self.leads: dict[str, Lead] = {}  # By check.
        self.cases = Cases()
        self.runaway = False  # Code overran a limit.
        self._unstoppable = False  # And its process had to be killed, which takes long.

    def run(self, progress: Callable[[str], None]) -> Iterator[Verdict]:
        self.runner.start_afresh(self.exercise.items)
        self.stage.submission.isolate()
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
                if disturbance := self.stage.submission.disturbance:
                    raise disturbance
                failed = failed or why
                self.verdicts.append(self._verdict(item, why))
                yield self.verdicts[-1]
            self._record(check, failed, printed)

    def _is_open(self, check: Check) -> bool:
        """A gate that pytest was told to leave out holds nothing back."""
        shut = {result.name for result in self.checks if not result.passed}
        return not check.after or not shut.issuperset(check.after)

    def _verdict(self, item: ItemId, why: Feedback | None) -> Verdict:
        if why and self.every_item and not any(check.passed for check in self.checks):
            why = self._about_definition()[1] or why
        return Verdict(item, self.exercise.name, why)

    def _record(self, check: Check, failed: Feedback | None, printed: str) -> None:
        why = failed or Feedback(printed=feedback.excerpt(printed))
        about: dict[str, Any] = {"name": check.name, "description": check.description}
        score = 0 if failed else check.points
        self.checks.append(CheckResult(score=score, max_score=check.points, **about, **vars(why)))

    def _judge(self, check: Check, item: ItemId, trial: Trial) -> Feedback | None:
        caller, failure = trial.caller, trial.failure
        self.notes += caller.notes
        self.cases.note(caller.calls, failure)
        last_call = caller.calls[-1] if caller.calls else None  # A diagnosis may make more.
        if failure and trial.error:
            cause = raised.cause_of(self.stage, failure, self.exercise)  # Before any more calls.
            declared = diagnoses(self.runner.collected)
            with caller.running():
                where = (check.name, self.exercise.name)
                shown = symptoms.first_shown(declared, where, failure, trial.error)
                lacking = definitions.of_look_up(failure, self.stage)
                why = lacking or feedback.of_failure(failure, shown, self.stage, self.exercise)
        self.runaway |= any(problem.runaway for problem in caller.problems)
        if failure is None:
            return None
        problem = failure.call.problem if failure.call else None
        self.problems += [problem] if problem else []
        lost = bool(problem and problem.lost)
        self._unstoppable = lost and self.runaway
        explained = lacking or causes.explain(why, failure, self.stage, self.exercise.name)
        if not lacking:
            cause = cause if explained is why else None
            explained = raised.explain(explained, cause, failure, self.stage, shown)
        runaways = [*caller.runaways]
        lead = Lead(item, self.variant, failure, explained, runaways, self.cases, last_call)
        self.leads.setdefault(check.name, lead)
        return explained

    def _subjects(self) -> list[str]:
        return [self.exercise.name] if self.exercise.is_definition else self.stage.suite.definitions

    def _about_definition(self) -> tuple[Status, Feedback | None]:
        """What to say in place of any check's feedback, if the exercise is not there to check."""
        name, source, stub = self.exercise.name, self.stage.source, self.stage.suite.stub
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
        checks = self.checks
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
        used = self.stage.replaced.used(self.stand_ins, self.variant, self.stage.work)
        return ExerciseResult(
            name=self.exercise.name,
            status=status,
            score=score,
            max_score=self.exercise.points,
            stand_ins=[] if instead else used,
            checks=checks,
            **vars(why),
        )
