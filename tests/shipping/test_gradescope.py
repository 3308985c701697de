"""The autograder's two scripts, run against a stand-in for Gradescope's folders."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from gamelabs.course import folders

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

MEMORY = 768_000_000
SEED = "314159265358"
SOLUTION = (folders.ROOT / "solutions" / "rpsls.py").read_text("utf-8")

# Runs a command as on a system that has neither Landlock nor seccomp filters.
BARE_KERNEL = """
import errno, os, sys, pyseccomp as s
rules = s.SyscallFilter(s.ALLOW)
rules.add_rule(s.ERRNO(errno.ENOSYS), 444)
rules.add_rule(s.ERRNO(errno.ENOSYS), "seccomp")
rules.add_rule(s.ERRNO(errno.EINVAL), "prctl", s.Arg(0, s.EQ, 22))
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""


@pytest.fixture(scope="module")
def root(sh):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        root.chmod(0o755)
        options = "--lab", "rpsls", "--seed", SEED
        sh(sys.executable, "-m", "gamelabs", "gradescope", root / "a.zip", *options)
        shutil.unpack_archive(root / "a.zip", root / "source")
        sh(
            "bash",
            root / "source" / "setup.sh",
            AUTOGRADER_ROOT=folder,
            AUTOGRADER_PYTHON=sys.executable,
        )
        shutil.copy(root / "source" / "run_autograder", root)
        (root / "run_autograder").chmod(0o755)
        yield root


def submit(root, files, prefix=()):
    """The results, after seeing that the whole run stays within Gradescope's memory."""
    for name in ("submission", "results"):
        shutil.rmtree(root / name, ignore_errors=True)
        (root / name).mkdir()
        (root / name).chmod(0o777)
    (root / "submission_metadata.json").write_text("{}")
    (root / "submission_metadata.json").chmod(0o644)
    for name, text in files.items():
        (root / "submission" / name).parent.mkdir(exist_ok=True)
        (root / "submission" / name).write_text(text, "utf-8")
    command, env = (
        [*prefix, root / "run_autograder"],
        {"AUTOGRADER_ROOT": str(root), "PATH": os.defpath},
    )
    with psutil.Popen(command, env=env, stderr=subprocess.PIPE) as script:
        while script.poll() is None:
            with suppress(psutil.Error):
                assert sum(p.memory_info().rss for p in script.children(recursive=True)) < MEMORY
            time.sleep(0.01)
        log = script.stderr.read().decode()
    return json.loads((root / "results" / "results.json").read_bytes()) | {"log": log}


def test_the_zip(root, leaks):
    assert leaks({"a.zip": (root / "a.zip").read_bytes()}) == []
    with zipfile.ZipFile(root / "a.zip") as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 == 0o100755
            assert archive.read(name).startswith(b"#!")
            assert b"\r" not in archive.read(name)


def test_scores_and_hints_are_those_of_check(root, sh):
    hoarder = "def number_to_name(n):\n    kept = []\n    while True: kept.append('x' * n * 10**6)"
    text = SOLUTION.replace("randint", "randrange") + hoarder
    results = submit(root, {"week 1/rpsls.py": text})
    check = [
        sys.executable,
        "-m",
        "gamelabs",
        "check",
        "--json",
        f"--seed={SEED}",
        "--path",
        root / "submission/week 1",
    ]
    (lab,) = json.loads(sh(*check, code=1))["labs"]
    assert results["score"] == lab["score"] == 12
    assert str(SEED) not in json.dumps([results["output"], results["tests"]])
    assert results["output_format"] == results["test_output_format"] == "text"
    for test, exercise in zip(results["tests"], lab["exercises"], strict=True):
        assert (test["score"], test["status"]) == (exercise["score"], exercise["status"])
        assert exercise["message"] in test["output"]
        assert exercise["hint"] in test["output"]


def test_all_that_is_installed_is_pinned(root, sh):
    pins = (root / "source" / "requirements.txt").read_text("utf-8").lower()
    installed = sh(root / "venv/bin/python", "-m", "pip", "freeze", "--exclude", "gamelabs")
    assert "pytest==" in installed
    assert [line for line in installed.lower().replace("_", "-").split() if line not in pins] == []


def test_nothing_gradable_gets_a_message(root):
    results = submit(root, {"essay.pdf": "%PDF"})
    assert (results["score"], results["extra_data"]["grader_fault"]) == (0, False)
    assert "Hand in rpsls.py" in results["tests"][0]["output"]
    assert "essay.pdf" in results["output"]
    assert results["extra_data"]["python"] == ".".join(map(str, sys.version_info[:3]))


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can change user")
def test_student_code_is_unprivileged_without_landlock(root):
    (grader,) = root.glob("venv/lib/*/site-packages/gamelabs/engine.py")
    targets = [
        root / "results/results.json",
        root / "results/new",
        root / "source/setup.sh",
        grader,
    ]
    probe = f"""
def name_to_number(name):
    import os, secrets
    opened = []
    for path in {list(map(str, targets))}:
        try: opened.append(open(path, "a").name)
        except PermissionError: pass
    return os.getuid(), opened
"""
    results = submit(root, {"rpsls.py": SOLUTION + probe}, [sys.executable, "-c", BARE_KERNEL])
    assert "needs Landlock" in results["log"]
    assert "returned (65534, [])" in results["tests"][0]["output"]
    assert results["score"] == 16


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can change user")
@pytest.mark.parametrize("prefix", [[], [sys.executable, "-c", BARE_KERNEL]], ids=["all", "bare"])
def test_student_code_cannot_read_the_metadata_or_the_seed(root, prefix):
    targets = [root / "submission_metadata.json", root / "source/seed.txt"]
    probe = f"""
def name_to_number(name):
    read = []
    for path in {list(map(str, targets))}:
        try: read.append(open(path).read())
        except PermissionError: read.append("closed")
    return read
"""
    results = submit(root, {"rpsls.py": SOLUTION + probe}, prefix)
    assert "returned ['closed', 'closed']" in results["tests"][0]["output"].replace('"', "'")
    assert SEED not in (root / "run_autograder").read_text("utf-8")


@pytest.mark.parametrize("broken", ["engine.py", "runtime/dispatcher.py"])
def test_a_broken_grader_still_leaves_results_and_says_so(root, broken):
    (path,) = root.glob(f"venv/lib/*/site-packages/gamelabs/{broken}")
    path.rename(path.with_suffix(".away"))
    try:
        results = submit(root, {"rpsls.py": SOLUTION})
    finally:
        path.with_suffix(".away").rename(path)
    assert results["extra_data"]["grader_fault"]
    assert "NOT your grade" in results["output"]
