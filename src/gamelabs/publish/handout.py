"""`gamelabs handout`: a student's working folder."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import jinja2

from gamelabs.course import folders
from gamelabs.course.contents import package_files, shown_files
from gamelabs.course.course import Course
from gamelabs.interactive import ENTRY
from gamelabs.lab_spec import LabSpec
from gamelabs.publish.bundle import grader, template, write_new, zipped
from gamelabs.publish.leaks import labs_to_ship, require_all_files

LABS_ON_PATH = b"pythonpath = labs\n"  # So that one file in labs/ can import another.


def make_handout(
    course: Course, dest: Path, labs: Sequence[str], *, with_stubs: bool = True
) -> tuple[list[str], list[str]]:
    """Write the handout, and return its labs and the earlier ones that only its grader has."""
    specs, shipped = labs_to_ship(course, labs)
    require_all_files(course, shipped)
    packages = [package for spec in shipped for package in spec.setup.packages]
    has_modules = any(spec.with_own({}) for spec in specs)
    files = {
        "README.md": _read_me(course, specs),
        "check.py": template("check.py"),
        "pytest.ini": template("pytest.ini.txt") + (LABS_ON_PATH if has_modules else b""),
        **grader(package_files(course, shipped), packages),
    }
    names = [spec.name for spec in specs]
    withheld = [path for name in names for path in folders.earlier_stubs(course.root, name)]
    stubs = [name for spec in specs for name in (spec.name, *spec.suite.modules)]
    withheld += [] if with_stubs else map(course.stub_path, stubs)
    for name, path in shown_files(course, names).items():
        if path not in withheld:
            files[name] = path.read_bytes()
    if dest.suffix.lower() == ".zip":
        write_new({dest: zipped(files)})
    else:
        write_new({dest / name: data for name, data in files.items()})
    return names, [spec.name for spec in shipped if spec not in specs]


def _read_me(course: Course, specs: Sequence[LabSpec]) -> bytes:
    settings = course.settings
    page = jinja2.Template(
        template("README.md").decode(), trim_blocks=True, keep_trailing_newline=True
    )
    about = {"title": settings.title, "hand_in": settings.hand_in, "lab": specs[0].name}
    has_game = any(ENTRY in spec.stub.definitions for spec in specs)
    text: str = page.render(notices=[*_notices(course, specs)], has_game=has_game, **about)
    return text.encode()


def _notices(course: Course, specs: Sequence[LabSpec]) -> Iterator[str]:
    settings = course.settings
    for spec in specs:
        words = [f"Due {due}."] if (due := settings.due_in_words(spec.name)) else []
        if later := settings.later_points_in_words(spec.name, spec.hidden_points):
            words.append(later)
        if words:
            yield " ".join([f"`{spec.name}.py`: {spec.max_score:g} points.", *words])
    if lateness := settings.lateness_in_words():
        yield lateness
