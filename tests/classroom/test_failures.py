"""No failure gives a wrong score, leaves half the results or loses anyone's files."""

import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from gamelabs.classroom.reports import writing
from gamelabs.classroom.reports.destination import check_destination, drafting
from gamelabs.errors import UsageError

# Workers import the main module again, so they too get this engine, which obeys comments.
DRIVER = """
import os, signal, sys, time
from pathlib import Path
from gamelabs.cli.grade import grade
from gamelabs.course.course import installed_course
from gamelabs.errors import GraderFault
from gamelabs import engine

def graded(suite, source, *args, real=engine.graded, **keywords):
    if "# fault" in source:
        raise GraderFault("a suite is broken")
    if "# die always" in source or ("# die once" in source and not Path("died").exists()):
        Path("died").touch()
        os._exit(1)
    if "# wait" in source:
        print("waiting", os.getpid(), flush=True)
        time.sleep(60)
    return real(suite, source, *args, **keywords)

engine.graded = graded
if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        sys.exit(grade(installed_course(), Path("class"), Path("out"), jobs=1))
    except KeyboardInterrupt:
        sys.exit(130)
"""


@pytest.fixture
def start(tmp_path, tree, code):
    def run(*comments):
        tree({f"student-0{n}/rpsls.py": code.right + c for n, c in enumerate(comments, 1)})
        (tmp_path / "driver.py").write_text(DRIVER, encoding="utf-8")
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        command = [sys.executable, "driver.py"]
        return subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **pipes)

    return run


@pytest.fixture
def out(tmp_path):
    """A folder with earlier results, and a file of the instructor's."""
    with drafting(tmp_path / "out", tmp_path / "class") as draft:
        for name in "grades.csv", "gradebook.csv", "index.html", "feedback/student-09.html":
            (draft / name).write_bytes(b"earlier")
    (tmp_path / "out/notes.txt").write_bytes(b"mine")
    return tmp_path / "out"


def test_faults_and_killed_workers_leave_blanks(start, tmp_path):
    process = start("# die once", "# fault", "# die always", "")
    printed, _ = process.communicate()
    students = json.loads((tmp_path / "out/results.json").read_bytes())["students"]
    assert [student["score"] for student in students] == [20, None, None, 20]
    assert b"student-02,student-02,,," in (tmp_path / "out/grades.csv").read_bytes()
    assert (process.returncode, "a suite is broken" in printed) == (2, True)


@pytest.mark.skipif(os.name == "nt", reason="Ctrl-C is sent as a Unix signal")
def test_ctrl_c_keeps_the_earlier_results(start, out, snapshot):
    before = snapshot(out)
    process = start("", "# wait")
    worker = next(int(line.split()[1]) for line in process.stdout if line.startswith("waiting"))
    os.killpg(process.pid, signal.SIGINT)
    _, errors = process.communicate()
    assert (process.returncode, errors, snapshot(out)) == (130, "", before)
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_a_full_disk_keeps_the_earlier_results(tree, code, out, graded, snapshot, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = snapshot(out)
    monkeypatch.setattr(writing, "write_index", full)
    with pytest.raises(UsageError, match="No space left"):
        graded(tree({"student-01/rpsls.py": code.right}), out)
    assert snapshot(out) == before


def test_a_locked_file_keeps_the_earlier_results(out, tmp_path, snapshot, monkeypatch):
    def rename(path, target, real=Path.rename):
        if path == out / "grades.csv":
            raise PermissionError
        real(path, target)

    before = snapshot(out)
    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(PermissionError), drafting(out, tmp_path / "class") as draft:
        (draft / "grades.csv").write_bytes(b"later")
    assert snapshot(out) == before


def test_new_results_replace_only_the_old_ones(out, tmp_path, snapshot):
    with drafting(out, tmp_path / "class") as draft:
        (draft / "grades.csv").write_bytes(b"later")
    files = {name: data for name, data in snapshot(out).items() if data and name[0] != "."}
    assert files == {"grades.csv": b"later", "notes.txt": b"mine"}


@pytest.mark.parametrize("name", ["grades.csv", "results.json", "feedback/comments.txt"])
def test_the_instructors_files_are_never_replaced(out, tmp_path, name):
    (out / name).write_bytes(b"mine")
    with pytest.raises(UsageError, match=name):
        check_destination(out, tmp_path / "class")


def test_results_cannot_go_among_the_work(tmp_path):
    with pytest.raises(UsageError, match="inside"):
        check_destination(tmp_path / "student-01", tmp_path)


def test_what_the_system_will_not_open_is_a_blank_and_stops_nobody(
    tree, code, tmp_path, graded, monkeypatch
):
    def refusing(real, end):
        def call(path, *args, **keywords):
            if str(path).replace(os.sep, "/").endswith(end):
                raise PermissionError(errno.EACCES, "Permission denied")
            return real(path, *args, **keywords)

        return call

    work = tree({f"student-0{n}/rpsls.py": code.right for n in (1, 2, 3)})
    monkeypatch.setattr(Path, "open", refusing(Path.open, "student-01/rpsls.py"))
    monkeypatch.setattr(os, "scandir", refusing(os.scandir, "student-02"))
    done = graded(work, tmp_path / "out")
    assert (done.status, list(done.scores.values())) == (2, [None, None, 20])
    assert "Permission denied" in done.rows["student-01"]["remarks"]


def test_two_runs_at_once_lose_nothing(out, tmp_path):
    with pytest.raises(UsageError, match="Another run"), drafting(out, tmp_path / "class"):
        (out / ".gamelabs.json").write_text("{}")
