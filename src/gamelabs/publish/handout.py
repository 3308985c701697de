"""`gamelabs handout`: a student's working folder."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import jinja2

from gamelabs.course import course
from gamelabs.course.contents import package_files, shown_files
from gamelabs.interactive import ENTRY
from gamelabs.publish.bundle import grader, template, write_new, zipped
from gamelabs.publish.leaks import labs_to_ship, require_all_files
from gamelabs.suite import Suite


def make_handout(
    dest: Path, labs: Sequence[str], *, with_stubs: bool = True
) -> tuple[list[str], list[str]]:
    """Write the handout, and return its labs and the earlier ones that only its grader has."""
    suites, shipped = labs_to_ship(labs)
    require_all_files(shipped)
    files = {
        "README.md": _read_me(suites),
        "check.py": template("check.py"),
        "pytest.ini": template("pytest.ini.txt"),
        **grader(package_files(shipped)),
    }
    names = [suite.name for suite in suites]
    withheld = [path for name in names for path in course.earlier_stubs(name)]
    withheld += [] if with_stubs else map(course.stub_path, names)
    for name, path in shown_files(names).items():
        if path not in withheld:
            files[name] = path.read_bytes()
    if dest.suffix.lower() == ".zip":
        write_new({dest: zipped(files)})
    else:
        write_new({dest / name: data for name, data in files.items()})
    return names, [suite.name for suite in shipped if suite not in suites]


def _read_me(suites: Sequence[Suite]) -> bytes:
    settings = course.current().settings
    page = jinja2.Template(
        template("README.md").decode(), trim_blocks=True, keep_trailing_newline=True
    )
    about = {"title": settings.title, "hand_in": settings.hand_in, "lab": suites[0].name}
    has_game = any(ENTRY in suite.stub.definitions for suite in suites)
    text: str = page.render(notices=[*_notices(suites)], has_game=has_game, **about)
    return text.encode()


def _notices(suites: Sequence[Suite]) -> Iterator[str]:
    settings = course.current().settings
    for suite in suites:
        words = [f"Due {due}."] if (due := settings.due_in_words(suite.name)) else []
        if later := settings.later_points_in_words(suite.name, suite.hidden_points):
            words.append(later)
        if words:
            yield " ".join([f"`{suite.name}.py`: {suite.max_score:g} points.", *words])
    if lateness := settings.lateness_in_words():
        yield lateness
