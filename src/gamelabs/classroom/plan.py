"""Reading every input of `gamelabs grade`. Whatever is wrong with one stops the run here."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from gamelabs import course
from gamelabs.classroom.decisions.reading import decide
from gamelabs.classroom.decisions.rows import Scope
from gamelabs.classroom.earlier.changes import check_same_course, check_update, pair_up, undone
from gamelabs.classroom.earlier.kept import EarlierRun, read_earlier
from gamelabs.classroom.intake.download import Download, open_download
from gamelabs.classroom.platforms.gradebook import Gradebook
from gamelabs.classroom.platforms.reading import read_gradebook
from gamelabs.classroom.roll.matching import Roll, match
from gamelabs.classroom.roll.members import Earlier, Member, Names
from gamelabs.classroom.roll.survey import nothing_found, survey
from gamelabs.classroom.roll.teams import Teams, count_work
from gamelabs.classroom.rows import Run
from gamelabs.classroom.seeds import draw_seed
from gamelabs.errors import UsageError
from gamelabs.records import total
from gamelabs.suite import Suite


@dataclass(frozen=True)
class Options:
    labs: Sequence[str] = ()
    jobs: int | None = None
    seed: int | None = None
    gradebook: Path | None = None
    column: str | None = None
    overrides: Path | None = None
    adjustments: Sequence[Path] = ()
    extensions: Path | None = None
    teams: Path | None = None
    show_hidden: bool = False
    unconfined: bool = False
    update: bool = False
    fresh: bool = False

    def check(self) -> None:
        if self.labs:
            course.suites(self.labs)
        if self.gradebook and not self.labs and not self.update:
            raise UsageError(
                "--gradebook needs --lab, to say which labs the assignment is made of."
            )
        if self.column and not self.gradebook:
            raise UsageError("--column names a column of the gradebook, so it needs --gradebook.")
        if self.jobs is not None and self.jobs < 1:
            raise UsageError("--jobs must be at least 1.")


@dataclass
class Plan:
    """A class that is ready to be graded."""

    options: Options
    run: Run
    download: Download
    book: Gradebook | None
    roll: Roll
    earlier: EarlierRun
    dropped: list[Earlier]
    broken: dict[str, Exception]  # By lab, why its suite cannot be loaded.
    shelf: IO[bytes]

    @cached_property
    def members(self) -> list[Member]:
        """Those who get a row."""
        return [member for member in self.roll.members if member.has_row]

    @cached_property
    def platform(self) -> str:
        """The one that the results go back to."""
        found = Counter(m.person.platform for m in self.roll.members if m.person.platform)
        return self.book.platform if self.book else max(found, key=found.__getitem__, default="")

    @property
    def is_loss(self) -> bool:
        """Whether the earlier results hold something that the new ones will not."""
        labs = set(self.earlier.head.labs) - set(self.run.labs)
        return bool(labs or self.dropped or undone(self.members))

    @property
    def strays(self) -> list[str]:
        kept = self.earlier.head.strays if self.options.update else []
        return [*dict.fromkeys([*kept, *self.download.strays])]


@contextmanager
def planned(source: Path, out: Path, options: Options) -> Iterator[Plan]:
    book = read_gradebook(options.gradebook, options.column) if options.gradebook else None
    teams = Teams.read(options.teams) if options.teams else None
    with TemporaryFile() as shelf:
        earlier = read_earlier(out, shelf)
        if options.update:
            check_update(out, earlier, options.labs)
        kept, labs = (
            (earlier.members(), earlier.head.labs) if options.update else ([], options.labs)
        )
        ids = {seat.id for seat in book.seats} if book else {each.person.id for each in kept}
        suites, broken = (course.suites(labs), {}) if labs else course.sound_suites()
        with open_download(source, ids, [each.person for each in kept]) as download:
            works, present = survey(download.submissions, suites, broken, shelf)
        if not (suites := [suite for suite in suites if labs or suite.name in present]):
            raise nothing_found(works)
        seed = earlier.head.seed if options.seed is None else options.seed
        run = _run(suites, draw_seed() if seed is None else seed)
        if options.update:
            check_same_course(out, earlier, run.max_score)
        roll = match(works, book, kept, teams.names() if teams else set())
        if teams:
            teams.assign(roll, is_whole_class=book is not None and not options.update)
        count_work(roll)
        _decide(roll, run, options)
        dropped = pair_up(roll.members, earlier)
        yield Plan(options, run, download, book, roll, earlier, dropped, broken, shelf)


def _run(suites: Sequence[Suite], seed: int) -> Run:
    names, titles = [suite.name for suite in suites], [suite.title for suite in suites]
    most, version = total(suite.full_score for suite in suites), course.suites_hash(hidden=True)
    return Run(names, titles, most, seed, version, course=course.current().settings.title)


def _decide(roll: Roll, run: Run, options: Options) -> None:
    scope = Scope(Names(roll.members), run.labs, options.update)
    decide(roll.members, scope, options.overrides, options.adjustments, options.extensions)
    if scope.passed_over:
        why = "Rows were passed over for students who are not in these results"
        roll.notices[why] = [*dict.fromkeys(scope.passed_over)]
