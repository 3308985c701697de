"""Opening an instructor's folder as a `Course`."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from gamelabs.course import folders
from gamelabs.course.contents import all_files, hidden_files
from gamelabs.course.course import Course, course_at, installed_course
from gamelabs.course.settings_file import SettingsFile
from gamelabs.errors import GraderFault, UsageError
from gamelabs.program.files import read_course_text
from gamelabs.program.own_modules import imported
from gamelabs.text import decode_source

SETTINGS = "course.toml"
MISNAMED = "[Cc]ourse.[Tt][Oo][Mm][Ll]*"


@contextmanager
def open_course(folder: Path | None) -> Iterator[Course]:
    """Yield the course in `folder`, or the installed course if `folder` is None."""
    if folder is None:
        yield installed_course()
        return
    folder = folder.parent if folder.name == SETTINGS and folder.is_file() else folder
    with TemporaryDirectory(prefix="gamelabs-course-", ignore_cleanup_errors=True) as scratch:
        course = _open(folder, Path(scratch).resolve())
        try:
            yield course
        except (GraderFault, UsageError) as error:  # The instructor knows nothing of the copy.
            error.args = (course.with_own_paths(str(error)),)
            raise


def nearby() -> Path | None:
    """Return a `course.toml` that the user may have meant: misnamed, above here, or just below."""
    above = [folder / SETTINGS for folder in Path.cwd().parents]
    near = [*Path().glob(MISNAMED), *above, *Path().glob(f"*/{SETTINGS}")]
    return next((path for path in near if os.access(path, os.R_OK)), None)


def _open(folder: Path, root: Path) -> Course:
    if (folder / SETTINGS).is_file():
        return _put_together(folder, root)
    if folders.labs_in(folder / "tests" / "suites"):
        return course_at(folder.resolve())
    if not folder.is_dir():
        raise UsageError(f"There is no folder {folder}. Check its spelling, and where you are.")
    if near := sorted(folder.glob(MISNAMED)):
        raise UsageError(f"There is no {SETTINGS} in {folder}. If {near[0].name} is it, rename it.")
    raise UsageError(f"There is no {SETTINGS} in {folder}. `gamelabs new DIR` makes a course.")


def _put_together(folder: Path, root: Path) -> Course:
    """Copy the bundled files of the course's labs to `root`, and its own over them."""
    file, layers = SettingsFile.open(folder / SETTINGS), (folders.ROOT, folder)
    known = sorted({lab for top in layers for lab in folders.labs_in(top / "tests" / "suites")})
    settings = file.read(sorted({*known, *(path.stem for path in folder.glob("labs/*.py"))}))
    labs = settings.order or known
    without_suites = [lab for lab in labs if lab not in known]
    known += without_suites
    _refuse_misplaced_checks(folder, known)
    files: dict[str, Path] = {}
    for top in layers:
        for lab in folders.labs_in(top / "tests" / "suites"):
            # A course's own suite may have other rules than the bundled versions follow.
            files.pop(folders.versions_path(Path(), lab).as_posix(), None)
        files |= all_files(top, labs, settings, others=set(known) - set(labs))
    helpers = {name: path for name, path in files.items() if _is_helper(name, known)}
    texts = [decode_source(path.read_bytes()) for path in helpers.values() if path.suffix == ".py"]
    shared_imports = [lab for lab in known if any(lab in imported(text) for text in texts)]
    settings = replace(settings, shared_imports=shared_imports)
    if hidden := hidden_files(folder, labs):
        files |= {name.replace("suites", "hidden", 1): files[name] for name in helpers} | hidden
    for name, source in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, root / name)
    for lab in labs:
        if lab in without_suites and not (lab.startswith("test_") and settings.of(lab).examples):
            _write_suite(root, lab, settings.of(lab).modules)
        if settings.of(lab).examples:
            _add_checks_of_examples(root, lab, settings.of(lab).examples, file)
    if "tests/hidden/conftest.py" in hidden and "tests/suites/conftest.py" in helpers:
        _use_both_conftests(root / "tests")
    return Course(root, settings, folder.resolve(), file, is_chosen=True)


def _write_suite(root: Path, lab: str, modules: Sequence[str]) -> None:
    """Give a lab a suite made of its stub's examples. All else then treats it like any other."""
    from gamelabs.course.doctest_suites import suite_of_examples

    stubs = [root / "labs" / name for name in (f"{lab}.py", *modules)]
    path = folders.suite_path(root, lab)
    path.parent.mkdir(parents=True, exist_ok=True)
    text = suite_of_examples(lab, {stub.stem: read_course_text(stub) for stub in stubs})
    path.write_bytes(text.encode())


def _add_checks_of_examples(
    root: Path, lab: str, exercises: Mapping[str, str], file: SettingsFile
) -> None:
    """Add a check of the student's own examples to a suite, for each function in `exercises`."""
    from gamelabs.course.doctest_suites import checks_of_own_examples

    if not (versions := folders.versions_path(root, lab)).is_file():
        why = f"there are no wrong versions to catch. Declare some in tests/suites/{versions.name}."
        raise file.error(("labs", lab, "examples"), why)
    with folders.suite_path(root, lab).open("ab") as suite:
        suite.write(checks_of_own_examples(lab, exercises).encode())


def _refuse_misplaced_checks(folder: Path, labs: Sequence[str]) -> None:
    """Raise `UsageError` for a test file that looks like checks but would never be run.

    Its points would silently be missing, and among the suites it could reach students.
    """
    for path in folders.files_in(folder / "tests"):
        top, *rest = path.relative_to(folder / "tests").parts
        is_test = path.match("test_*.py") or path.match("*_test.py")
        if not is_test or (top == "suites" and not rest[1:] and path.match("test_*")):
            continue
        is_in_place = any(path == folders.hidden_path(folder, lab) for lab in labs)
        if not is_in_place and (top == "suites" or re.search("(?i)hid|secret|private", top)):
            raise UsageError(
                f"{path} would never be run. Checks go in tests/suites/test_LAB.py, and hidden "
                f"ones in tests/hidden/test_LAB.py. The labs are: {', '.join(labs)}."
            )


def _is_helper(name: str, labs: Sequence[str]) -> bool:
    is_a_suite = name.startswith(tuple(f"tests/suites/test_{lab}" for lab in labs))
    return name.startswith("tests/suites/") and not is_a_suite


def _use_both_conftests(tests: Path) -> None:
    shutil.copyfile(tests / "suites" / "conftest.py", tests / "hidden" / "suites_conftest.py")
    with (tests / "hidden" / "conftest.py").open("ab") as file:
        file.write(b'\npytest_plugins = ["suites_conftest"]\n')
