"""What right programs do with their own files works, on old kernels too, and only on their own."""

import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

from gamelabs.sandbox import launch
from gamelabs.sandbox.launch import open_launcher

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it uses calls of Unix")

PROGRAM = """
import dbm, fcntl, fileinput, mailbox, mmap, os, shutil, sqlite3, tempfile
from pathlib import Path

def do(statement):
    os.chdir(tempfile.mkdtemp())
    a, inner = Path("a"), Path("d/inner")
    a.write_text("abc")
    os.mkdir("d")
    inner.write_text("x")
    with open("a", "r+b") as file, open("b", "wb") as other:
        exec(statement, globals() | locals() | {"fd": file.fileno(), "out": other.fileno()})
    return True
"""
USES = [
    "os.truncate('a', 1); assert a.read_text() == 'a'",
    "os.truncate(fd, 2); assert file.read() == b'ab'",
    "Path('new').touch(); os.remove('new')",
    "a.chmod(0o600); os.chmod(fd, 0o600); os.fchmod(fd, 0o600); os.utime(fd)",
    "os.chmod('inner', 0o600, dir_fd=os.open('d', os.O_RDONLY))",
    "a.replace(inner); assert inner.read_text() == 'abc' and os.listdir('d') == ['inner']",
    "os.renames('d', 'x/y'); assert os.listdir('x/y') == ['inner'] and not inner.exists()",
    "shutil.move('a', 'd'); assert not a.exists()",
    "shutil.copytree('d', Path.home(), dirs_exist_ok=True); shutil.rmtree('d')",
    "shutil.unpack_archive(shutil.make_archive('z', 'zip', 'd')); os.remove('inner')",
    "shutil.unpack_archive(shutil.make_archive('z', 'gztar', 'd')); os.remove('inner')",
    "assert shutil.disk_usage('.').total",
    "os.fchdir(os.open('d', os.O_RDONLY)); os.remove('inner')",
    "fcntl.flock(file, fcntl.LOCK_EX); fcntl.lockf(other, fcntl.LOCK_EX)",
    "view = mmap.mmap(fd, 0); view[:1] = b'z'; view.flush(); assert a.read_text() == 'zbc'",
    "sqlite3.connect('db').executescript('pragma journal_mode=wal; create table t(x); vacuum')",
    "with dbm.open('db', 'c') as db: db['key'] = 'value'",
    "for line in fileinput.input('a', inplace=True): print(line.upper())",
    "box = mailbox.mbox('mail'); box.lock(); box.add('hello'); box.close()",
]
LINUX_USES = [
    "assert os.sendfile(out, fd, 0, 3) == 3",
    "assert os.pwritev(out, [b'12'], 0) == os.preadv(fd, [bytearray(2)], 0) == 2",
    "os.posix_fallocate(fd, 0, 9); os.posix_fadvise(fd, 0, 0, os.POSIX_FADV_SEQUENTIAL)",
]
# The first Landlock refuses every move to another folder, and does not govern truncation.
LINUX_5_13 = f"""
import sys
sys.path.append({sysconfig.get_path("purelib")!r})
import py_landlock.landlock
sys.path.pop()
py_landlock.landlock.get_abi_version = lambda: 1
"""
KERNELS = {
    "this kernel": "",
    "Linux 5.13": LINUX_5_13,
    "no Landlock": "import platform; platform.machine = lambda: 'abacus'",
}


@pytest.fixture(params=KERNELS)
def kernel(request, monkeypatch):
    if KERNELS[request.param] and sys.platform != "linux":
        pytest.skip("needs Linux")
    monkeypatch.setattr(launch, "BOOTSTRAP", KERNELS[request.param] + launch.BOOTSTRAP)
    with open_launcher() as launcher:
        yield launcher


def test_ordinary_uses_of_scratch_files_work(toy, score, kernel):
    uses = USES + LINUX_USES if sys.platform == "linux" else USES
    tests = "".join(f"def test_{n}(): assert toy.do({use!r})\n" for n, use in enumerate(uses))
    (exercise,) = score(toy("import toy\n" + tests), PROGRAM, kernel).exercises
    assert [check.message for check in exercise.checks] == [""] * len(uses)


@pytest.mark.parametrize("call", ["os.truncate('none', 0)", "os.chmod('none', 0o600)"])
def test_a_missing_file_is_still_an_error(toy, score, call):
    suite = toy(f"import toy\ndef test_a(): assert toy.do({call!r})")
    assert "FileNotFoundError" in score(suite, PROGRAM).exercises[0].message


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
@pytest.mark.parametrize("kernel", ["this kernel", "Linux 5.13"], indirect=True)
def test_a_file_that_may_be_read_cannot_be_changed(toy, score, kernel, monkeypatch):
    """It stands for a file of Python's library, which the instructor often owns."""
    if kernel.unenforced:
        pytest.skip(f"this system does not enforce: {kernel.unenforced}")
    attempts = [
        "os.truncate(path, 0)",
        "posix.truncate(path, 0)",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(readable, 0)",
        "os.posix_fallocate(readable, 0, 99)",
        "os.sendfile(readable, fd, 0, 3)",
        "mmap.mmap(readable, 0)",
        "os.chmod(path, 0o600)",
        "os.fchmod(readable, 0o600)",
        "os.utime(readable, (0, 0))",
        "os.replace(path, 'mine')",
        "os.replace('a', path)",
    ]
    with tempfile.TemporaryDirectory(dir=kernel.temp) as folder:
        path = Path(folder, "module.py")
        path.write_text("library")
        path.chmod(0o666)
        path.parent.chmod(0o777)
        before = path.stat()
        in_library = f"import sys; sys.path.append({folder!r})\n"
        monkeypatch.setattr(launch, "BOOTSTRAP", in_library + launch.BOOTSTRAP)
        opening = f"import posix\npath = {str(path)!r}\nreadable = os.open(path, os.O_RDONLY)\n"
        tests = "".join(f"def test_{n}(): toy.do({each!r})\n" for n, each in enumerate(attempts))
        with open_launcher() as launcher:
            result = score(toy("import toy\n" + tests), PROGRAM + opening, launcher)
        assert not any("NameError" in check.message for check in result.exercises[0].checks)
        assert (path.stat().st_ctime_ns, path.read_text()) == (before.st_ctime_ns, "library")
