"""Which files make up a course, and the grader that students get with it."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from gamelabs import __version__
from gamelabs.course import folders
from gamelabs.course.course import STORED_SETTINGS, Course
from gamelabs.course.settings import LabSettings, Settings
from gamelabs.course.support_files import used_by
from gamelabs.lab_spec import LabSpec

WHOLE_COURSE = "course"  # The folder that holds the course in an autograder.


def all_files(
    root: Path, labs: Sequence[str], settings: Settings, others: Collection[str]
) -> dict[str, Path]:
    """Return what grading these labs may need, hidden checks aside, by path from `root`."""
    paths = _without(folders.suite_files(root), others) + _in_labs_folder(root, labs, settings)
    return _by_name(paths, root)


def shown_files(course: Course, labs: Sequence[str]) -> dict[str, Path]:
    """Return what students get of these labs, by path from the course's root."""
    root, settings = course.root, course.settings
    suites = used_by(root, labs, course.lab_names(), course.home)
    return _by_name(suites + _in_labs_folder(root, labs, settings), root)


def _in_labs_folder(root: Path, labs: Sequence[str], settings: Settings) -> list[Path]:
    paths = []
    for lab in labs:
        earlier = [p for p in folders.earlier_stubs(root, lab) if not folders.is_litter(p.name)]
        paths += [folders.stub_path(root, lab), *earlier]
        paths += [
            root / "labs" / name for name in (*settings.of(lab).files, *settings.of(lab).modules)
        ]
    return paths


def hidden_files(root: Path, labs: Sequence[str]) -> dict[str, Path]:
    """Return the files of `tests/hidden` for these labs, or nothing if none has hidden checks."""
    folder = root / "tests" / "hidden"
    names = set(folders.labs_in(folder))
    paths = [] if names.isdisjoint(labs) else folders.files_in(folder)
    return _by_name(_without(paths, names.difference(labs)), root)


def _without(paths: Iterable[Path], labs: Collection[str]) -> list[Path]:
    theirs = {f"{kind}_{lab}.py" for lab in labs for kind in ("test", "diagnose", "versions")}
    return [path for path in paths if path.name not in theirs]


def _by_name(paths: Iterable[Path], root: Path) -> dict[str, Path]:
    return {path.relative_to(root).as_posix(): path for path in paths if path.is_file()}


def course_files(course: Course, specs: Sequence[LabSpec]) -> dict[str, bytes]:
    """Return the files of a course with only these labs, and nothing that students may not see."""
    settings, labs = course.settings, [spec.name for spec in specs]
    files = {name: path.read_bytes() for name, path in shown_files(course, labs).items()}
    shown_labs: dict[str, LabSettings] = {}
    for spec in specs:
        lab = settings.of(spec.name)
        lab = replace(lab, points=lab.shown_points, hidden_points=spec.hidden_points)
        shown_labs |= {spec.name: lab} if lab != LabSettings() else {}
    shown = replace(
        settings,
        order=[lab for lab in settings.order if lab in labs],
        labs=shown_labs,
        shared_imports=[lab for lab in settings.shared_imports if is_mentioned(files, lab)],
    )
    return files | ({STORED_SETTINGS: shown.to_json()} if shown != Settings() else {})


def whole_course(course: Course, labs: Sequence[str]) -> dict[str, bytes]:
    """Return the files of a course with these labs and their hidden checks."""
    root, settings = course.root, course.settings
    paths = all_files(root, labs, settings, set(course.lab_names()) - set(labs))
    files = {name: path.read_bytes() for name, path in (paths | hidden_files(root, labs)).items()}
    for name in filter(folders.is_litter, [*files]):
        if name.startswith("tests/") and not is_mentioned(files, Path(name).name):
            del files[name]
    stored = replace(settings, order=[lab for lab in settings.order if lab in labs])
    return files | {STORED_SETTINGS: stored.to_json()}


def is_mentioned(files: Mapping[str, bytes], word: str) -> bool:
    return any(word.encode() in data for name, data in files.items() if name.endswith(".py"))


def grader_files() -> dict[str, bytes]:
    """Return gamelabs itself with no course, by each file's name in a wheel."""
    paths = _by_name(folders.files_in(folders.PACKAGE), folders.PACKAGE)
    names = [name for name in paths if not (name.startswith("data/") or folders.is_litter(name))]
    return {f"gamelabs/{name}": paths[name].read_bytes() for name in names}


def package_files(course: Course, specs: Sequence[LabSpec]) -> dict[str, bytes]:
    """Return every file of a student's grader, by its name in a wheel."""
    labs = {f"gamelabs/data/{name}": data for name, data in course_files(course, specs).items()}
    return dict(sorted((grader_files() | labs).items()))


def version_of(files: Mapping[str, bytes]) -> str:
    """Return a version number that ends in a hash of the files.

    The number must follow the contents, since pip does not reinstall a version that it has.
    """
    return f"{__version__}+h{hashlib.sha256(repr(files).encode()).hexdigest()[:8]}"
