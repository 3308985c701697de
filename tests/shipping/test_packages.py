import shutil
import sys
import tarfile
import zipfile

import pytest

from gamelabs.course import folders
from gamelabs.course.contents import package_files
from gamelabs.course.course import installed_course

course = installed_course()


@pytest.fixture
def built(checkout, sh):
    (checkout.root / "labs" / "notes.txt").write_text("not a stub")
    sh(sys.executable, "-m", "build", "--no-isolation", cwd=checkout.root)
    return {path.suffix: path for path in (checkout.root / "dist").iterdir()}


def test_the_archives_hold_the_grader_and_no_solution(built, leaks):
    with tarfile.open(built[".gz"]) as sdist:
        assert leaks({m.name: sdist.extractfile(m).read() for m in sdist if m.isfile()}) == []
    assert leaks({"wheel": built[".whl"].read_bytes()}) == []
    with zipfile.ZipFile(built[".whl"]) as wheel:
        names = {name for name in wheel.namelist() if ".dist-info/" not in name}
    students = package_files(course, course.labs()).keys()
    assert names >= students
    extra = {name.split("/")[2] for name in names - students}
    assert extra == {"docs", "starter", "workbench"}
    assert not any("node_modules" in name or name.endswith("grading.md") for name in names)


@pytest.mark.parametrize("kind", [".whl", ".gz", "git"])
def test_every_command_runs_from_an_install(built, checkout, sh, venv, tmp_path, kind):
    source = built.get(kind, f"git+{checkout.root.as_uri()}")
    if kind == "git":
        if not shutil.which("git"):
            pytest.skip("git is not installed")
        who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for step in (["init"], ["add", "."], [*who, "commit", "-m", "All"]):
            sh("git", *step, cwd=checkout.root)
    sh(venv.bin / "pip", "install", source)
    checkout.root.rename(tmp_path / "gone")

    def gamelabs(*args, **options):
        return sh(venv.bin / "gamelabs", *args, cwd=tmp_path, **options)

    gamelabs("handout", "class/student-01")
    labs = tmp_path / "class" / "student-01" / "labs"
    shutil.copy(folders.ROOT / "solutions" / "rpsls.py", labs)
    assert "20/100" in gamelabs("check", "--path", labs, code=1)
    assert "went rock!" in gamelabs("play", "rpsls", "--path", labs, typed="rock\n")
    assert "median 20" in gamelabs("grade", "class", "--out", "graded", "--unconfined")
    assert "points to 100" in gamelabs("gradescope", "autograder.zip")

    other = tmp_path / "other"
    other.mkdir()
    (other / "test_other.py").write_text(
        "import importlib.util, sys\n"
        "def test_alone():\n"
        "    assert 'gamelabs' not in sys.modules\n"
        "    assert not any(map(importlib.util.find_spec, ['labs', 'solutions', 'tests']))\n"
    )
    assert "1 passed" in sh(venv.bin / "pytest", cwd=other)
