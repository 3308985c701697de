"""The Seatbelt profile's text, and what becomes of each answer from a fake `sandbox_init`.

The real one is tested on macOS, by `test_canary.py` and `test_confinement.py`.
"""

import os
import re
import sys
import sysconfig
from contextlib import closing
from pathlib import Path

import pytest

from gamelabs.course import folders
from gamelabs.errors import GraderFault, UsageError
from gamelabs.runtime.seatbelt import profile
from gamelabs.sandbox import launch
from gamelabs.sandbox.canary import require_confinement
from gamelabs.sandbox.launch import SeatbeltSpawner, open_launcher

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it uses paths of Unix")

# A function with the C signature of the real one, so that the arguments go through `ctypes`.
FAKE = """
import ctypes, sys
@ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p, ctypes.c_uint64, ctypes.POINTER(ctypes.c_char_p))
def sandbox_init(profile, flags, cause):
    {}
ctypes.CDLL.sandbox_init = sandbox_init
"""
REFUSES = FAKE.format(r"cause[0] = b'line 3:\n  unbound variable'; return -1")
IS_GONE = "import ctypes; ctypes.CDLL = lambda name: object()"
DOES_NOTHING = FAKE.format("return 0")
# The layers of Linux stand in for a profile that takes effect.
LAYERS = f"""
import sys
sys.path += {[sysconfig.get_path("purelib"), str(Path(launch.__file__).parents[2])]!r}
from gamelabs.runtime import confine
del sys.path[-2:]
confine._filter()
"""
HOLDS = LAYERS + FAKE.format("confine._files(()); confine._system_calls(); return 0")
TOO_TIGHT = HOLDS + "confine.SCRATCH_ACCESS = confine.READING"


def subpaths(text, rule):
    """The paths of the one rule that starts so, as Seatbelt would read them."""
    (line,) = [line for line in text.splitlines() if line.startswith(rule)]
    quoted = re.findall(r'\(subpath "((?:[^"\\]|\\.)*)"\)', line)
    return [Path(re.sub(r"\\(.)", r"\1", path)) for path in quoted]


def readable(text):
    return subpaths(text, "(allow file-read* file-map-executable")


def writable(text):
    return subpaths(text, "(allow file-read* file-write*")


@pytest.fixture
def on_a_mac(monkeypatch):
    """Open a launcher as on a Mac whose `sandbox_init` is this fake."""

    def on_a_mac(fake):
        monkeypatch.setattr(launch, "BOOTSTRAP", fake + launch.BOOTSTRAP)
        with monkeypatch.context() as patch:
            patch.setattr(launch, "sys", type("Mac", (), vars(sys) | {"platform": "darwin"}))
            with open_launcher() as launcher:
                return launcher

    return on_a_mac


@pytest.fixture
def linux_layers(launcher):
    if sys.platform != "linux" or launcher.unenforced:
        pytest.skip("needs Landlock and seccomp")


@pytest.mark.parametrize("name", ["My Python", "café {0}", "back\\", '")) (allow default) ("'])
def test_any_path_is_quoted_whole(tmp_path, name):
    path = tmp_path.resolve() / name
    text = profile([str(path)], str(path))
    assert readable(text)[0] == path
    assert writable(text) == [path]


def test_links_are_followed(tmp_path):
    real, link = tmp_path.resolve() / "private", tmp_path / "link"
    link.symlink_to(real)
    text = profile([str(link / "lib")], str(link / "scratch"))
    assert readable(text)[0] == real / "lib"
    assert writable(text) == [real / "scratch"]


def test_it_denies_by_default_and_allows_no_network_or_process():
    code = re.sub(r'"[^"]*"|;.*', "", profile(["/python"], "/scratch"))
    assert code.startswith("(version 1)\n(deny default)\n")
    assert code.count("(") == code.count(")")
    allowed = " ".join(re.findall(r"\(allow ([^()]*)", code)).split()
    assert set(allowed) == {
        *("file-map-executable", "file-read*", "file-read-metadata", "file-write*"),
        *("file-write-data", "process-info*", "signal", "sysctl-read"),
    }


def test_a_process_may_read_python_and_nothing_of_the_course(monkeypatch, tmp_path):
    kept = tmp_path / "profile.sb"
    fake = FAKE.format(f"with open({str(kept)!r}, 'wb') as f: f.write(profile); return flags")
    monkeypatch.setattr(launch, "BOOTSTRAP", fake + launch.BOOTSTRAP)
    monkeypatch.chdir(folders.ROOT)
    with closing(SeatbeltSpawner().connect()) as connection:
        text = kept.read_text(encoding="utf-8")
        assert writable(text) == [connection.folder.path]

    def may_read(path):
        return any(map(Path(path).resolve().is_relative_to, readable(text)))

    assert may_read(os.__file__)
    private = [folders.ROOT / "solutions", folders.suite_path(folders.ROOT, "rpsls"), Path.home()]
    assert not any(map(may_read, [*private, tmp_path, "/System/Volumes/Data/Users"]))


def test_a_profile_that_holds_is_used(linux_layers, on_a_mac, grade):
    launcher = on_a_mac(HOLDS)
    assert launcher.unenforced == []
    require_confinement(launcher)
    assert grade("rpsls", launcher=launcher).score == 20


@pytest.mark.parametrize(
    ("fake", "cause"),
    [
        (REFUSES, "Seatbelt refused the profile: line 3: unbound variable"),
        (IS_GONE, "no attribute 'sandbox_init'"),
        (DOES_NOTHING, "it could read your files"),
        (TOO_TIGHT, "ordinary code fails here: `os.mkdir"),
    ],
    ids=["refuses", "is gone", "does nothing", "too tight"],
)
def test_otherwise_checking_goes_on_and_grading_is_refused(request, on_a_mac, grade, fake, cause):
    if fake is TOO_TIGHT:
        request.getfixturevalue("linux_layers")
    launcher = on_a_mac(fake)
    assert grade("rpsls", launcher=launcher).score == 20
    with pytest.raises(UsageError, match=f"needs Seatbelt: .*{cause}"):
        require_confinement(launcher)


def test_a_later_process_that_cannot_be_confined_runs_no_code(monkeypatch, grade):
    monkeypatch.setattr(launch, "BOOTSTRAP", REFUSES + launch.BOOTSTRAP)
    with pytest.raises(GraderFault, match="Seatbelt refused"):
        grade("rpsls", launcher=SeatbeltSpawner())
