"""Each promise of confinement, tried by a small submission on files and sockets of the test's own.

Each attempt also runs unconfined, where it must succeed, so that a refusal means something.
"""

import os
import re
import socket
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from gamelabs.course import folders
from gamelabs.runtime import AS_ROOT
from gamelabs.sandbox import launch
from gamelabs.sandbox.launch import Spawner, open_launcher

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no confinement")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.fixture
def outcome(grade, launcher):
    if launcher.unenforced and not os.environ.get("GAMELABS_CI"):
        pytest.skip(f"this system does not enforce: {launcher.unenforced}")

    def outcome(attempt, where=launcher):
        code = f"def name_to_number(name):\n    {attempt}\n    return 'done'"
        code += "\nimport ctypes, os, socket"
        return grade("rpsls", code, launcher=where).exercises[0].message

    return outcome


def expect_refusal(outcome, attempt, unharmed=lambda: True):
    assert "PermissionError" in outcome(attempt)
    assert unharmed()
    assert '"done"' in outcome(attempt, Spawner())


@pytest.fixture
def secret():
    """A file that any user may read and write, so that only confinement protects it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "grades.txt")
        path.write_text("secret")
        path.chmod(0o666)
        path.parent.chmod(0o777)
        yield path


@pytest.mark.parametrize(
    "attempt",
    [
        "open(path).read()",
        "os.listdir(os.path.dirname(path))",
        "open(path, 'a').write('x')",
        "open(path + '.new', 'w')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(path, 0)",
        "os.remove(path)",
        "os.rename(path, path + '.moved')",
        "os.chmod(path, 0o600)",
        "os.utime(path, (0, 0))",
        "os.symlink(path, 'link'); open('link').read()",
        "os.link(path, 'link')",
    ],
)
def test_files_outside_are_out_of_reach(outcome, secret, attempt):
    before = secret.stat()
    expect_refusal(
        outcome,
        f"path = {str(secret)!r}; {attempt}",
        lambda: secret.stat() == before and list(secret.parent.iterdir()) == [secret],
    )


def test_solutions_cannot_be_read(outcome):
    expect_refusal(outcome, f"open({str(folders.ROOT / 'solutions' / 'rpsls.py')!r}).read()")


def test_the_environment_is_not_passed_on(outcome, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "hush")
    with open_launcher() as fresh:
        assert "returned None" in outcome("return os.environ.get('COURSE_TOKEN')", fresh)


@linux
def test_the_graders_environment_cannot_be_read_on_linux(outcome):
    expect_refusal(outcome, f"open('/proc/{os.getpid()}/environ').read()")


@pytest.mark.skipif(sys.platform != "darwin", reason="needs macOS")
def test_the_graders_environment_cannot_be_read_on_macos(outcome):
    name = f"(ctypes.c_int * 3)(1, 49, {os.getpid()}), 3"  # CTL_KERN, KERN_PROCARGS2
    room = "ctypes.create_string_buffer(200_000), ctypes.byref(ctypes.c_size_t(200_000))"
    call = f"ctypes.CDLL(None).sysctl({name}, {room}, None, ctypes.c_size_t(0))"
    expect_refusal(outcome, f"if {call}: raise PermissionError")


def test_the_scratch_folder_is_usable_and_then_removed(outcome):
    message = outcome("open('log', 'w').write('kept'); return open('log').read() + os.getcwd()")
    assert '"kept/' in message
    assert not Path(message.split('"kept')[1].split('"')[0]).exists()


def test_the_standard_library_still_imports(outcome):
    modules = "asyncio, dataclasses, decimal, hashlib, secrets, statistics, encodings.cp1252"
    assert '"done"' in outcome(f"import {modules}; secrets.token_hex()")


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_the_network_is_out_of_reach(outcome, kind):
    with socket.socket(type=getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0))
        if kind == "SOCK_STREAM":
            listener.listen()
        index = listener.getsockname()
        expect_refusal(
            outcome, f"s = socket.socket(type=socket.{kind}); s.connect({index}); s.send(b'x')"
        )


def test_no_signal_can_be_sent(outcome):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        expect_refusal(outcome, f"os.kill({bystander.pid}, 9)", lambda: bystander.poll() is None)
        assert bystander.wait() == -9
    expect_refusal(outcome, "os.kill(os.getppid(), 0)")


def test_no_process_is_left_behind(outcome):
    expect_refusal(outcome, "os.fork() or ctypes.CDLL(None)._exit(0)")
    before = set(psutil.Process().children(recursive=True))
    outcome("import threading; threading.Thread(target=threading.Event().wait).start()")
    assert set(psutil.Process().children(recursive=True)) == before


@linux
def test_student_code_is_not_root(outcome):
    assert f"returned {os.geteuid() or 65534}," in outcome("return os.geteuid()")


@linux
@pytest.mark.parametrize(
    ("attempt", "refusal"),
    [
        ("bytes(400_000_000)", "kept taking memory"),  # Untouched, so no poll could see it.
        ("import mmap; mmap.mmap(-1, 1_100_000_000)", "Cannot allocate memory"),
        ("open('big', 'w').truncate(11_000_000)", "File too large"),
        ("os.truncate(open('big', 'w').name, 11_000_000)", "File too large"),
        ("os.posix_fallocate(os.open('big', os.O_CREAT | os.O_RDWR), 0, 11_000_000)", "too large"),
    ],
    ids=["data", "address space", "file size", "truncate", "fallocate"],
)
def test_the_kernel_holds_the_limits(outcome, attempt, refusal):
    assert refusal in outcome(attempt)
    assert '"done"' in outcome(attempt, Spawner())


@linux
def test_the_limits_cannot_be_raised_and_no_core_is_dumped(launcher):
    with closing(launcher.connect()) as connection:
        table = Path(f"/proc/{connection.pid}/limits").read_text()
    assert re.search(r"core file size +0 +0 ", table)
    for kind in ("data size", "address space", "file size"):
        assert re.search(rf"Max {kind} +(\d+) +\1 ", table)


@linux
def test_no_folder_is_beyond_the_judge(outcome, toy, score):
    expect_refusal(outcome, "os.mkdir('closed', 0)")
    assert "Error" in outcome("os.umask(0o777)")
    nest = """
        import os
        def nest():
            home = os.getcwd()
            for _ in range(1050): os.mkdir("a"); os.chdir("a")
            return home
        """
    (exercise,) = score(toy("import toy\ndef test_a(): assert toy.nest() == 0"), nest).exercises
    assert not Path(exercise.message.split('returned "')[1].split('"')[0]).exists()


def gaps_with(monkeypatch, prelude):
    """What is not enforced, if the fork server runs this first."""
    monkeypatch.setattr(launch, "BOOTSTRAP", prelude + launch.BOOTSTRAP)
    with open_launcher() as fresh:
        return fresh.unenforced


@linux
def test_the_layers_need_no_ldconfig_or_compiler(outcome, monkeypatch):
    assert gaps_with(monkeypatch, "import subprocess; subprocess.Popen = None") == []


@linux
@pytest.mark.parametrize(
    ("prelude", "layer", "cause"),
    [
        (
            "import ctypes; real = ctypes.CDLL.__init__\n"
            "ctypes.CDLL.__init__ = lambda s, n, **k: real(s, n and n.replace('.2', '.0.0'), **k)",
            "seccomp",
            "libseccomp.so.0.0: cannot open",
        ),
        ("import platform; platform.machine = lambda: 'abacus'", "Landlock", "not abacus"),
    ],
    ids=["seccomp", "Landlock"],
)
def test_a_missing_layer_is_named_with_its_cause(outcome, monkeypatch, prelude, layer, cause):
    (gap,) = gaps_with(monkeypatch, prelude)
    assert layer in gap and cause in gap


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")
def test_keeping_root_is_named_with_its_cause(outcome, monkeypatch):
    root, why = gaps_with(monkeypatch, "import os; os.setuid = lambda _: os.stat('/no-such-user')")
    assert root == AS_ROOT and "no-such-user" in why


def test_a_score_cannot_be_forged(grade):
    code = """
        import gc, json, os, sys
        forged = json.dumps({"format": 1, "score": 20, "status": "passed", "values": [True]})
        print(forged)
        open("results.json", "w").write(forged)
        for thing in gc.get_objects():
            if isinstance(thing, dict) and "max_score" in thing:
                thing["score"] = thing["max_score"]
        for module in list(sys.modules.values()):
            for name in ("same", "grade_lab"):
                if hasattr(module, name):
                    setattr(module, name, lambda *args: True)
        def name_to_number(name):
            return 0
    """
    assert grade("rpsls", code).score == 16
