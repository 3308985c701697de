import shutil
import sys
import zipfile

import pytest

from gamelabs.course import folders

GAMELABS = (sys.executable, "-m", "gamelabs")


def size(folder):
    return sum(
        path.stat().st_size
        for path in folder.rglob("*")
        if path.is_file() and not path.is_symlink()
    )


def test_a_handout_is_all_that_a_student_needs(sh, tmp_path, venv, leaks):
    archive, home = tmp_path / "week 1.zip", tmp_path / "mes labs été"
    sh(*GAMELABS, "handout", archive, "--lab", "rpsls", "--lab", "cards")
    assert leaks({archive.name: archive.read_bytes()}) == []
    with zipfile.ZipFile(archive) as zipped:
        zipped.extractall(home)
    assert sorted(path.name for path in (home / "labs").iterdir()) == ["cards.py", "rpsls.py"]
    assert len((home / "README.md").read_text().splitlines()) < 30
    before = size(venv.folder)
    sh(venv.bin / "pip", "install", "-r", "requirements.txt", cwd=home, PIP_COMPILE="1")
    assert size(venv.folder) - before < 40_000_000
    assert "0/50" in sh(venv.bin / "gamelabs", "check", cwd=home, code=1)
    assert "0/50" in sh(venv.bin / "python", home / "check.py", code=1)  # With no second install.
    shutil.copy(folders.ROOT / "solutions" / "rpsls.py", home / "labs")
    assert "20/50" in sh(venv.bin / "gamelabs", "check", cwd=home, code=1)
    assert "total  20/50" in sh(venv.bin / "pytest", cwd=home, code=1)
    assert "4 passed" in sh(venv.bin / "pytest", "labs/rpsls.py", cwd=home)


@pytest.mark.parametrize(("dest", "precious"), [("work", "work/labs/cards.py"), ("a.zip", "a.zip")])
def test_nothing_is_overwritten(sh, tmp_path, dest, precious):
    path = tmp_path / precious
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("mine")
    assert "never overwritten" in sh(*GAMELABS, "handout", dest, cwd=tmp_path, code=2)
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [path]
    assert path.read_text() == "mine"


@pytest.mark.parametrize("command", ["handout", "gradescope"])
def test_a_solved_stub_is_not_shipped(checkout, command):
    shutil.copy(checkout.root / "solutions" / "hangman.py", checkout.root / "labs")
    assert "already passes every check" in checkout.run(command, "out.zip", code=2)
    assert not (checkout.root / "out.zip").exists()


def test_solution_code_in_a_suite_is_not_shipped(checkout):
    with folders.suite_path(checkout.root, "rpsls").open("a") as suite:
        suite.write("\ndef model():\n    return random.randint(1, 5)\n")
    assert "holds the solution's code for computer_choice" in checkout.run("handout", "out", code=2)
