import os
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import replace
from pathlib import Path

import pytest

from gamelabs.course import folders
from gamelabs.course.course import course_at, installed_course
from gamelabs.course.lab_files import read_work
from gamelabs.engine import grade_lab
from gamelabs.publish.labelled import LabelledProgram
from gamelabs.sandbox.in_process import InProcess
from gamelabs.sandbox.launch import Spawner, open_launcher

course = installed_course()


def with_limits(spec, limits):
    return replace(spec, limits=replace(spec.limits, **limits)) if limits else spec


@pytest.fixture(scope="session")
def launcher():
    with open_launcher() as opened:
        yield opened


@pytest.fixture(scope="session")
def submission():
    """The solution of a lab, with these definitions in place of its own."""

    def make(name, changes=""):
        solution = read_work(folders.ROOT / "solutions" / f"{name}.py")
        return LabelledProgram(Path(), textwrap.dedent(changes), {}).submission(solution)

    return make


@pytest.fixture(scope="session")
def grade(launcher, submission):
    def grade(name, changes="", limits=None, **options):
        suite = with_limits(course.lab(name), limits)
        options.setdefault("launcher", launcher)
        return grade_lab(suite, submission(name, changes), f"{name}.py", **options)

    return grade


@pytest.fixture
def toy(tmp_path):
    """Make a suite called `toy` of this text, with a stub and other files beside it if given."""

    def toy(tests, stub="", **beside):
        root = Path(tempfile.mkdtemp(dir=tmp_path))
        files = {folders.suite_path(root, "toy"): tests, folders.stub_path(root, "toy"): stub}
        files |= {root / "tests" / "suites" / f"{name}.py": text for name, text in beside.items()}
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            if text:
                path.write_text(textwrap.dedent(text), encoding="utf-8")
        return course_at(root).lab("toy")

    return toy


@pytest.fixture
def toy_of(toy):
    """A suite for `f`, of checks set apart by semicolons. `raises` asks for a ValueError."""

    def toy_of(checks):
        tests = ["import pytest\nfrom toy import f"]
        for number, each in enumerate(checks.split("; ")):
            call = each.removesuffix(" raises")
            body = f"assert {call}" if call == each else f"with pytest.raises(ValueError): {call}"
            tests.append(f"def test_{number}():\n{textwrap.indent(body, '    ')}")
        return toy("\n".join(tests))

    return toy_of


@pytest.fixture
def score(launcher):
    """Grade a program with a suite, and with any of its `Limits` changed."""

    def score(suite, program, launcher=launcher, **limits):
        suite = with_limits(suite, limits)
        return grade_lab(suite, textwrap.dedent(program), "toy.py", launcher=launcher)

    return score


@pytest.fixture(params=["default", "spawned", "in process"])
def any_launcher(request, launcher):
    return {"default": launcher, "spawned": Spawner(), "in process": InProcess()}[request.param]


@pytest.fixture
def write(tmp_path, submission):
    def write(name, changes="", folder="labs"):
        path = tmp_path / folder / f"{name}.py"
        path.parent.mkdir(exist_ok=True)
        path.write_text(submission(name, changes), encoding="utf-8")
        return path

    return write


@pytest.fixture
def run(tmp_path):
    """Run `gamelabs`, or another module, in the test's folder."""

    def run(*args, module="gamelabs", typed="", cwd=tmp_path, **env):
        return subprocess.run(
            [sys.executable, "-m", module, *map(str, args)],
            cwd=cwd,
            input=typed,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env={**os.environ, "PYTHONIOENCODING": "utf-8", **env},
            timeout=300,
        )

    return run


class Watched:
    """A launcher that keeps a log of each request with its reply. `meddle` may change both."""

    def __init__(self, launcher):
        self.launcher, self.unenforced = launcher, launcher.unenforced
        self.log, self.questions = [], []
        self.meddle = lambda request, send: send(request)

    def connect(self):
        connection = self.launcher.connect()
        usual = connection.exchange

        def exchange(request, answer):
            def noting(question):
                self.questions.append(question)
                return answer(question)

            reply = self.meddle(request, lambda request: usual(request, noting))
            self.log.append((request, reply))
            return reply

        connection.exchange = exchange
        return connection

    def requests(self, kind):
        return [request for request, _ in self.log if isinstance(request, kind)]


@pytest.fixture
def watched(launcher):
    return Watched(launcher)
