"""`Course`: the settings and the labs that a command works with."""

import hashlib
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from gamelabs.course import folders
from gamelabs.course.settings import Settings
from gamelabs.course.settings_file import SettingsFile
from gamelabs.errors import GraderFault, UsageError
from gamelabs.lab_spec import BARE, ExerciseSpec, LabSpec, ProcessSetup, SuiteFile
from gamelabs.program.files import is_blank, is_same_code, read_course_text
from gamelabs.results import HIDDEN
from gamelabs.text import decode_source

STORED_SETTINGS = "course.json"  # What `course.toml` becomes in a handout, a site or an autograder.
IMPORTED = re.compile(r"^(?:from|import) +([\w.]+)", re.M)


@dataclass(frozen=True, eq=False)
class Course:
    root: Path  # It has all of `labs/` and the suites. It may be a temporary copy.
    settings: Settings
    home: Path  # The instructor's own folder, with the solutions and pages.
    file: SettingsFile | None = None  # `course.toml`, for errors that name a line of it.
    is_chosen: bool = False  # The user has named it, or else it is the installed course.

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle without the loaded labs, which hold the suites' functions."""
        return Course, (self.root, self.settings, self.home, self.file, self.is_chosen)

    def with_own_paths(self, message: str) -> str:
        """Return a message with the instructor's paths in place of the temporary copy's."""
        return message.replace(str(self.root), str(self.home))

    # ---- Names and files ----

    def lab_names(self, wanted: Sequence[str] = ()) -> list[str]:
        """Return the `wanted` labs, or else all. Raises `UsageError` for an unknown one."""
        known = self.settings.order or self._labs_with_suites()
        for name in wanted:
            if name not in known:
                raise UsageError(
                    f"There is no lab called {name!r}. The labs are: {', '.join(known)}."
                )
        return [name for name in known if name in wanted or not wanted]

    def _labs_with_suites(self) -> list[str]:
        if not (names := folders.labs_in(self.root / "tests" / "suites")):
            raise GraderFault(f"There are no suites in {self.root}. Install gamelabs again.")
        if self.root == folders.PACKAGE / "data":  # In a checkout, `labs` may hold other files.
            data = [file for lab in self.settings.labs.values() for file in lab.files]
            for stub in (self.root / "labs").glob("*.py"):
                if stub.stem not in names and stub.name not in data:
                    raise GraderFault(
                        f"The suite for {stub.stem} is missing. Install gamelabs again."
                    )
        return names

    def suite_path(self, lab: str) -> Path:
        return folders.suite_path(self.root, lab)

    def stub_path(self, lab: str) -> Path:
        return folders.stub_path(self.root, lab)

    def every_stub(self, lab: str) -> list[str]:
        """Return the text of the lab's present stub and of each earlier one."""
        if lab not in self._stubs:
            paths = [self.stub_path(lab), *folders.earlier_stubs(self.root, lab)]
            self._stubs[lab] = [read_course_text(path) for path in paths]
        return self._stubs[lab]

    def is_stub(self, lab: str, text: str) -> bool:
        """Whether `text` is one of the lab's stubs.

        Comments, imports and spacing count only in a starter, where they may be the whole answer.
        """
        stubs = self.every_stub(lab)
        if "NotImplementedError" in text:
            return is_same_code(text, stubs)
        return text.strip() in filter(None, map(str.strip, stubs))

    def has_own_modules(self, lab: str, modules: Mapping[str, str]) -> bool:
        """Whether any of the modules beside a lab's file is neither given nor an untouched stub."""
        settings = self.settings.of(lab)
        return any(
            path not in settings.modules or self.has_work(path.removesuffix(".py"), text)
            for path, text in modules.items()
            if path not in settings.files
        )

    def has_work(self, lab: str, text: str) -> bool:
        return not (is_blank(text) or self.is_stub(lab, text))

    def suites_hash(self, *, hidden: bool = False) -> str:
        """Hash everything in the course that decides a score.

        Files are hashed byte for byte, since a test may read them.
        """
        paths = folders.suite_files(self.root)
        paths += folders.files_in(self.root / "tests" / "hidden") if hidden else []
        settings: list[tuple[object, ...]] = []
        for name, lab in self.settings.labs.items():
            paths += [self.root / "labs" / file for file in lab.files]
            points = lab.points if hidden else lab.shown_points
            if points or lab.seconds or lab.files:
                settings.append((name, points, lab.seconds, lab.files))
            if lab.same_process or lab.packages or lab.modules:
                settings.append((name, lab.same_process, lab.packages, lab.modules))
        found = [path for path in paths if path.is_file()]
        files = [(path.relative_to(self.root).as_posix(), path.read_bytes()) for path in found]
        return hashlib.sha256(ascii((files, settings)).encode()).hexdigest()[:16]

    # ---- Labs ----

    def lab(self, name: str) -> LabSpec:
        """Return a lab with its hidden checks. Its suite is collected on first use."""
        if name not in self._labs:
            self.lab_names([name])
            self._labs[name] = self._with_hidden(self.read_lab(self.suite_path(name).resolve()))
        return self._labs[name]

    def labs(self, names: Sequence[str] = ()) -> list[LabSpec]:
        """Return the named labs, or all, in the order of the course."""
        return sorted(map(self.lab, self.lab_names(names)), key=lambda spec: spec.order)

    def usable_labs(self) -> tuple[list[LabSpec], dict[str, Exception]]:
        """Return the labs that can be loaded, and by name, why the others cannot."""
        faults: dict[str, Exception] = {}
        for name in self.lab_names():
            try:
                self.lab(name)
            except (GraderFault, UsageError) as error:
                faults[name] = error
        if not (usable := [name for name in self.lab_names() if name not in faults]):
            raise next(iter(faults.values()))
        return self.labs(usable), faults

    def suite_file(self, path: Path) -> SuiteFile:
        # A shared `conftest.py` may import a lab that is not in use, or was not handed out.
        labs = (*folders.labs_in(path.parent), *self.settings.shared_imports)
        lab = self.settings.of(folders.lab_name(path))
        modules = tuple(name.removesuffix(".py") for name in lab.modules)
        return SuiteFile(path, labs, modules, lab.same_process)

    def read_lab(self, path: Path) -> LabSpec:
        """Collect a test file, and give it the course's order, points, files and time limit."""
        order, lab = self.settings.order, self.settings.of(folders.lab_name(path))
        setup = self._setup(folders.lab_name(path))  # First, since the suite may import a package.
        spec = self._read_spec(path)
        files = {name: self._file(spec.name, "files", name) for name in lab.files}
        stubs = {
            name: decode_source(self._file(spec.name, "modules", name)) for name in lab.modules
        }
        spec = replace(
            spec,
            order=order.index(spec.name) if spec.name in order else spec.order,
            exercises=tuple(self._scaled(e, spec.name, e.name) for e in spec.exercises),
            limits=replace(
                spec.limits, call_seconds=float(lab.seconds or spec.limits.call_seconds)
            ),
            files=files,
            given_modules={
                n: decode_source(data) for n, data in files.items() if n.endswith(".py")
            },
            setup=setup,
            module_stubs=stubs,
            hidden_points=lab.hidden_points,
        )
        return self._in_same_process(spec) if lab.same_process else spec

    def for_second_opinion(self, spec: LabSpec) -> LabSpec | None:
        """Return the lab as plain pytest would run it, if it is not run so, and could be."""
        if spec.same_process or not spec.needs_only_marks:
            return None
        if spec not in self._plain:
            self._plain[spec] = self._in_same_process(spec)
        return self._plain[spec]

    def _in_same_process(self, spec: LabSpec) -> LabSpec:
        from gamelabs.course.same_process import in_same_process, unlisted_packages

        unlisted = unlisted_packages(spec)
        if unlisted and spec.suite.same_process:
            why = (
                f"{spec.suite.path.name} imports {unlisted[0]}, so add it to the lab's `packages`."
            )
            raise self._error((spec.name, "same_process"), why)
        return in_same_process(spec, unlisted, self.lab_names(), self.home)

    def packages(self, lab: str) -> list[str]:
        """Return what pip must install for a lab. One in which students write tests has pytest."""
        return [*self.settings.of(lab).packages, *["pytest"] * lab.startswith("test_")]

    def _setup(self, lab: str) -> ProcessSetup:
        """Return what a lab's process is to have. Raises `GraderFault` if a package is missing."""
        if not (packages := self.packages(lab)):
            return BARE
        from gamelabs.sandbox.packages import packages_for

        imports = IMPORTED.findall(read_course_text(self.stub_path(lab)))
        try:
            packages_for(setup := ProcessSetup(tuple(packages), tuple(imports)))
        except GraderFault as fault:
            wanted = " ".join(f'"{each}"' for each in packages)
            raise GraderFault(f"{fault} Run: {sys.executable} -m pip install {wanted}") from None
        return setup

    @cached_property
    def _labs(self) -> dict[str, LabSpec]:
        return {}

    @cached_property
    def _plain(self) -> dict[LabSpec, LabSpec]:
        return {}

    @cached_property
    def _stubs(self) -> dict[str, list[str]]:
        return {}

    def _read_spec(self, path: Path) -> LabSpec:
        from gamelabs.pytest_adapter.assemble import read_spec  # pytest takes long to import.

        return read_spec(self.suite_file(path), self.root / "labs")

    def _file(self, lab: str, key: str, name: str) -> bytes:
        if not (path := self.root / "labs" / name).is_file():
            why = f"there is no file labs/{name}. Name each file, and not its folder."
            raise self._error((lab, key), why)
        return path.read_bytes()

    def _with_hidden(self, spec: LabSpec) -> LabSpec:
        """Add the hidden checks as a lab of their own, so that no feedback can show them."""
        if (path := folders.hidden_path(self.root, spec.name)).is_file():
            hidden = self._read_spec(path.resolve())
            shown, exercises = {each.name: each for each in spec.exercises}, []
            for exercise in hidden.exercises:
                if twin := shown.pop(exercise.name, None):
                    exercise = replace(exercise, needs=twin.needs, stand_in=twin.stand_in)
                exercises.append(self._scaled(exercise, spec.name, exercise.name + HIDDEN))
            exercises += [replace(other, checks=()) for other in shown.values()]  # For stand-ins.
            hidden = replace(
                hidden,
                suite=replace(hidden.suite, lab_names=spec.suite.lab_names),
                exercises=tuple(exercises),
                definitions=tuple(dict.fromkeys([*spec.definitions, *hidden.definitions])),
                given={**spec.given, **hidden.given},
                files=spec.files,
                given_modules=spec.given_modules,
                limits=spec.limits,
                setup=spec.setup,
                module_stubs=spec.module_stubs,
            )
            hidden = self._in_same_process(hidden) if spec.same_process else hidden
            spec = replace(spec, hidden=hidden, hidden_points=hidden.max_score)
        known = spec.all_exercises
        for name in self.settings.of(spec.name).points:
            if name not in known and self.file:
                raise self.file.unknown(("labs", spec.name, "points", name), "exercise", known)
        return spec

    def _scaled(self, exercise: ExerciseSpec, lab: str, key: str) -> ExerciseSpec:
        """Share the points that the course sets for `key` among the checks, in hundredths."""
        if (points := self.settings.of(lab).points.get(key)) is None:
            return exercise
        totals = accumulate((check.points for check in exercise.checks), initial=0)
        scaled = [round(total * points / exercise.points, 2) for total in totals]
        checks = []
        for check, (before, after) in zip(exercise.checks, pairwise(scaled), strict=True):
            if after == before:
                few = f"{points:g} is too little to share among {len(exercise.checks)} checks."
                raise self._error((lab, "points", key), few)
            checks.append(replace(check, points=round(after - before, 2)))
        return replace(exercise, checks=tuple(checks))

    def _error(self, keys: tuple[str, ...], message: str) -> UsageError | GraderFault:
        if self.file:
            return self.file.error(("labs", *keys), message)
        return GraderFault(f"In the lab {keys[0]}, {message} Install the grader again.")


def course_at(root: Path, *, is_chosen: bool = True) -> Course:
    """Return the course in a folder that has every file itself, as a checkout does."""
    stored = root / STORED_SETTINGS
    settings = Settings.from_json(stored.read_bytes()) if stored.is_file() else Settings()
    return Course(root, settings, root, is_chosen=is_chosen)


@cache
def installed_course() -> Course:
    """Return the course that came with this copy of gamelabs."""
    return course_at(folders.ROOT, is_chosen=False)
