"""Files that an instructor has put in a course, and that it does not use."""

from collections.abc import Iterator

from gamelabs.course import folders
from gamelabs.course.course import Course, installed_course


def orphans(course: Course) -> list[str]:
    """Return a message for each stub, solution or folder of programs that has no suite.

    A course that lists its labs gets none, since `unlisted` covers it.
    """
    home, settings = course.home, course.settings
    known = [*course.lab_names(), "__init__"]
    paths = [*home.glob("labs/*.py"), *home.glob("solutions/*.py"), *home.glob("tests/programs/*/")]
    strays = [path for path in paths if path.stem not in known and path.suffix in ("", ".py")]
    return [] if settings.order else [f"{path.relative_to(home)} has no suite" for path in strays]


def unlisted(course: Course) -> Iterator[str]:
    """Yield a warning for each suite, and each file in `labs/`, that the course does not use.

    These are not errors, since each may be a draft. But it may also have been forgotten.
    """
    if course.file is None:
        return
    own = folders.labs_in(course.home / "tests" / "suites")
    for lab in sorted(set(own) - set(course.lab_names())):
        yield f"tests/suites/test_{lab}.py is not used: course.toml has no [labs.{lab}]."
    known = [f"{lab}.py" for lab in (*own, *course.lab_names(), *installed_course().lab_names())]
    known += [name for lab in course.settings.labs.values() for name in (*lab.files, *lab.modules)]
    for path in folders.files_in(course.home / "labs"):
        name = path.relative_to(course.home / "labs").as_posix()
        if name not in known and not name.startswith("earlier/"):
            advice = f'If a lab needs it, add files = ["{name}"] to that lab in course.toml.'
            if name.endswith(".py"):
                advice += f' If students write it, add modules = ["{name}"] instead.'
            yield f"labs/{name} is not used. {advice}"
