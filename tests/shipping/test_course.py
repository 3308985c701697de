"""Follows docs/start.md and docs/course.md, outside the checkout, from an installed package."""

import json
import os
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from gamelabs.course import folders
from gamelabs.course.course import installed_course

course = installed_course()

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It follows the guide for Linux")

DOCS = folders.ROOT / "docs"
BLOCK = r"(?ms)^(`{3,})\{code-block\} \w+\n:caption: (.*?)\n\n(.*?)^\1$"
GUIDES = "".join((DOCS / name).read_text("utf-8") for name in ("own-lab.md", "course.md"))
BLOCKS = {caption: code for _, caption, code in re.findall(BLOCK, GUIDES)}
STEPS = re.findall(r"(?s)```sh\n(.*?)```", (DOCS / "start.md").read_text("utf-8"))
SOLUTIONS = folders.ROOT / "solutions"

READS_DATA = """
def test_the_recorded_throws():
    assert dice.recorded().mean() == pytest.approx(3.25)
"""
RECORDED = '''
def recorded() -> Tally:
    """Return a tally of the sides in throws.txt."""
    raise NotImplementedError


def play_lab'''
READING = """\
    import yaml

    tally = Tally()
    tally.sides = [yaml.safe_load(line) for line in open("throws.txt")]
    return tally
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


@pytest.fixture
def source(checkout, sh):
    sh(sys.executable, "-m", "build", "--no-isolation", "--wheel", cwd=checkout.root)
    return next((checkout.root / "dist").iterdir())


@pytest.fixture
def teaching(source, checkout, sh, tmp_path):
    """The course's folder after the first steps, and a way to run a command in it."""
    shutil.copytree(folders.ROOT / "examples" / "canvas", tmp_path / "teaching" / "cs101")
    script = "".join(STEPS).replace("SOURCE", shlex.quote(str(source)))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    said = sh("bash", "-ec", script, cwd=tmp_path / "teaching", PATH=path)
    assert "upload graded/upload.csv" in said
    shutil.rmtree(checkout.root)
    home, commands = tmp_path / "teaching" / "cs101", tmp_path / "teaching" / ".venv" / "bin"
    return home, lambda name, *args, **options: sh(commands / name, *args, cwd=home, **options)


def add_dice(home, run):
    """Gives the work of a student with one slip in each of two labs, and one that is hidden."""
    run("gamelabs", "new", ".", "--lab", "dice")
    files = ("course.toml", "docs/labs/dice.md", "tests/hidden/test_dice.py")
    write(home, {name: BLOCKS[name] for name in files})
    # No student has this package, unless the handout or the autograder installs it.
    more = 'same_process = true\npackages = ["PyYAML"]\n'
    write(home, {"course.toml": BLOCKS["course.toml"] + more})
    stub = BLOCKS["labs/dice.py"].replace("\ndef play_lab", RECORDED)
    answers = iter([*(BLOCKS[f"in {name}"] for name in ("roll", "add", "throw", "mean")), READING])
    solution = re.sub(" +raise NotImplementedError\n", lambda _: next(answers), stub)
    suite = BLOCKS["tests/suites/test_dice.py"] + READS_DATA
    write(home, {"labs/dice.py": stub, "labs/throws.txt": "1\n2\n4\n6\n"})
    write(home, {"solutions/dice.py": solution, "tests/suites/test_dice.py": suite})
    work = {name: (SOLUTIONS / name).read_text("utf-8") for name in ("cards.py", "rpsls.py")}
    work["cards.py"] += "\ndef war(*args):\n    return 0\n"
    return work | {"dice.py": solution.replace("<= side <= SIDES", "<= side <= 7")}


def on_gradescope(sh, archive, work):
    with tempfile.TemporaryDirectory() as folder:
        (root := Path(folder)).chmod(0o755)
        shutil.unpack_archive(archive, root / "source")
        write(root / "submission", work)
        for script in ("setup.sh", "run_autograder"):
            settings = {"AUTOGRADER_ROOT": folder, "AUTOGRADER_PYTHON": sys.executable}
            sh("bash", root / "source" / script, **settings)
        return json.loads((root / "results" / "results.json").read_text("utf-8"))


def test_a_course_gives_one_score_everywhere(teaching, sh, venv, tmp_path):
    home, run = teaching
    work, student = add_dice(home, run), tmp_path / "student"
    assert "dice: ok (5 points and 2 hidden" in run("gamelabs", "verify")

    run("gamelabs", "handout", student)
    sh(venv.bin / "pip", "install", "-r", "requirements.txt", cwd=student)
    write(student / "labs", work)

    def check(*options, code=1):
        return sh(venv.bin / "gamelabs", "check", *options, cwd=student, code=code)

    scores = {lab["name"]: lab["score"] for lab in json.loads(check("--json"))["labs"]}
    assert [*scores.items()] == [("cards", 24), ("rpsls", 20), ("dice", 4)]
    assert all(text in check() for text in ("48/61", "5 October 2030", "worth 2 more points"))
    assert "total  48/61" in sh(venv.bin / "pytest", cwd=student, code=1)

    write(home / "class" / "student-01", work)
    write(home, {"marks.csv": "student,lab,points,comment,criterion\nstudent-01,cards,1,,style\n"})
    grade = "gamelabs", "grade", "class", "--out", "all-labs"
    assert "Not yet marked" in run(*grade)
    assert "median 51" in run(*grade, "--adjustments", "marks.csv")

    assert "points to 63" in run("gamelabs", "gradescope", "autograder.zip")
    results = on_gradescope(sh, home / "autograder.zip", work)
    shown = [test["score"] for test in results["tests"] if test["visibility"] == "visible"]
    assert (sum(shown), results["score"]) == (48, 50)

    assert "pip install furo myst-parser sphinx" in run("gamelabs", "site", "public", code=2)
    run("pip", "install", "furo", "myst-parser", "sphinx")
    assert "needs Node.js" in run("gamelabs", "site", "public", code=2, PATH="")
    if shutil.which("npm"):
        (warning,) = re.findall("WARNING.*", run("gamelabs", "site", "public"))
        assert "needs PyYAML gets no workbench" in warning
        front = (home / "public" / "index.html").read_text("utf-8")
        assert "36 points and 5 from a marker), due Saturday" in front
        assert (home / "public" / "_static" / "workbench" / "grader.zip").is_file()


def test_a_student_never_sees_a_stale_score(sh, venv, tmp_path):
    home, student = tmp_path / "cs", tmp_path / "my labs"

    def send(settings, *options):
        write(home, {"course.toml": settings})
        archive = Path(tempfile.mkdtemp(dir=tmp_path), "labs.zip")
        sh(sys.executable, "-m", "gamelabs", "handout", archive, *options, cwd=home)
        shutil.unpack_archive(archive, student)

    def run(name, *args, code=0, cwd=student):
        return sh(venv.bin / name, *args, cwd=cwd, code=code)

    def mend(said, cwd=student):
        (command,) = re.findall(r"(?m)^ +(.* pip install .*)$", said)
        sh("bash", "-c", command, cwd=cwd)

    send("[labs.rpsls]")
    run("pip", "install", "-r", "requirements.txt")
    shutil.copy(SOLUTIONS / "rpsls.py", student / "labs")
    assert "20/20" in run("gamelabs", "check")

    send("[labs.rpsls]\npoints = { rpsls = 16 }", "--update")
    for command in (["check", "--json"], ["hint", "rpsls"], ["trace", "rpsls"], ["play", "rpsls"]):
        assert "not this handout's" in run("gamelabs", *command, code=2)
    assert "not this handout's" in run("pytest", code=4)
    mend(run("gamelabs", "check", code=2))
    assert "28/28" in run("gamelabs", "check")

    suite = course.suite_path("rpsls").read_text("utf-8").replace("points=3", "points=4", 1)
    write(home, {"tests/suites/test_rpsls.py": suite})
    send("[labs.rpsls]\n[labs.cards]", "--lab", "cards")
    mend(run("gamelabs", "check", "cards", "--path", student, code=2, cwd=tmp_path), tmp_path)
    assert "21/51" in run("gamelabs", "check", code=1)
    assert "differs from the tests in the installed grader" in run("pytest", code=4)
