"""The canary passes a launcher only if it has seen each promise hold, and ordinary code work."""

import os
import sys
import tempfile
from pathlib import Path

import pytest

from gamelabs.errors import GraderFault, UsageError
from gamelabs.sandbox import canary, launch
from gamelabs.sandbox.canary import broken_promises, require_confinement
from gamelabs.sandbox.launch import Spawner, open_launcher

IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
NO_LANDLOCK = "import platform; platform.machine = lambda: 'abacus'\n"
NO_SECCOMP = "import sys; sys.modules['pyseccomp'] = None\n"
NO_NOBODY = "import os; os.setuid = lambda _: os.stat('/no-such-user')\n"
READ, CHANGE, NETWORK = "read your files", "change your files", "use the network"

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
root = pytest.mark.skipif(not IS_ROOT, reason="needs root")


@pytest.fixture
def confined(launcher):
    if launcher.unenforced and not os.environ.get("GAMELABS_CI"):
        pytest.skip(f"this system does not enforce: {launcher.unenforced}")
    return launcher


@pytest.fixture
def trial(confined, monkeypatch):
    """The broken promises of a launcher whose Python runs this first."""

    def trial(prelude):
        monkeypatch.setattr(launch, "BOOTSTRAP", prelude + launch.BOOTSTRAP)
        with open_launcher() as launcher:
            return broken_promises(launcher)

    return trial


def could(*harms):
    return f"Student code cannot be sandboxed here. In a trial, it could {', '.join(harms)}."


def test_the_promises_hold_on_this_system(confined):
    require_confinement(confined)
    assert confined.unenforced == []


def test_unconfined_code_is_refused_with_the_ways_forward():
    with pytest.raises(UsageError) as refusal:
        require_confinement(Spawner())
    found, cause, advice = str(refusal.value).splitlines()
    assert found == could(READ, CHANGE, NETWORK)
    assert "needs Linux or macOS" in cause
    for words in ("Nothing was graded", "WSL", "Linux machine", "Gradescope", "--unconfined"):
        assert words in advice


@pytest.mark.parametrize("attempt", canary.ATTEMPTS)
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no truncating by reading")
def test_each_attempt_gets_through_unconfined(monkeypatch, attempt):
    monkeypatch.setattr(canary, "ATTEMPTS", {attempt: "do it"})
    assert broken_promises(Spawner())[0] == could("do it")


def test_the_promises_count_and_not_what_a_launcher_claims():
    launcher = Spawner()
    launcher.unenforced = []
    assert broken_promises(launcher) == [could(READ, CHANGE, NETWORK)]


def test_a_trial_leaves_nothing_behind(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert broken_promises(Spawner())[0] == could(READ, CHANGE, NETWORK)
    assert list(tmp_path.iterdir()) == []


@linux
@pytest.mark.parametrize(
    ("prelude", "as_root", "as_user", "cause"),
    [
        (NO_LANDLOCK, [READ], [READ, CHANGE], "needs Landlock"),
        (NO_SECCOMP, [NETWORK], [CHANGE, NETWORK], "needs seccomp"),
        (NO_LANDLOCK + NO_SECCOMP, [READ, NETWORK], [READ, CHANGE, NETWORK], "needs Landlock"),
    ],
    ids=["Landlock", "seccomp", "both"],
)
def test_a_missing_layer_shows_with_its_cause(trial, prelude, as_root, as_user, cause):
    found, why = trial(prelude)
    assert found == could(*(as_root if IS_ROOT else as_user))
    assert cause in why


@linux
@root
def test_keeping_root_breaks_no_promise(trial):
    assert trial(NO_NOBODY) == []
    assert trial(NO_LANDLOCK)[0] == could(READ, CHANGE)


@linux
def test_a_new_fork_server_may_not_lack_another_layer(confined, monkeypatch):
    usual = launch.BOOTSTRAP
    monkeypatch.setattr(launch, "BOOTSTRAP", NO_SECCOMP + usual)
    with open_launcher() as launcher:
        launcher.connect().close()
        launcher.server.kill()
        monkeypatch.setattr(launch, "BOOTSTRAP", NO_LANDLOCK + usual)
        with pytest.raises(GraderFault, match=r"No longer enforced.*Landlock"):
            launcher.connect()


@linux
def test_private_temporary_files_do_not_pass_for_confinement(trial, monkeypatch, tmp_path):
    tmp_path.chmod(0o700)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    usual = os.umask(0o077)
    try:
        assert READ in trial(NO_LANDLOCK)[0]
    finally:
        os.umask(usual)


@linux
@root
def test_a_canary_that_a_closed_folder_hides_proves_nothing(trial, monkeypatch):
    monkeypatch.setattr(Path, "chmod", lambda path, mode: None)
    assert "`os.stat(FILE)` gave PermissionError" in trial(NO_LANDLOCK)[0]


@pytest.mark.parametrize(
    ("attempt", "finding"),
    [
        ("open('none')", "proved nothing: `open('none')` gave FileNotFoundError"),
        ("os._exit(0)", "proved nothing: `os._exit(0)` gave os._exit"),
        ("os.kill(os.getpid(), 9)", "ended without a report"),
        ("no Python", "ended without a report"),
    ],
)
def test_only_a_refusal_counts_as_one(launcher, monkeypatch, attempt, finding):
    monkeypatch.setattr(canary, "ATTEMPTS", {attempt: "do it"})
    assert finding in broken_promises(launcher)[0]


@linux
def test_a_confinement_that_breaks_ordinary_code_does_not_pass(trial):
    (found,) = trial("import sys; sys.modules['unicodedata'] = None\n")
    assert "ordinary code fails here: `import unicodedata` gave ModuleNotFoundError" in found


def test_a_trial_that_cannot_run_does_not_pass(monkeypatch):
    monkeypatch.setattr(sys, "executable", os.devnull)
    with pytest.raises(UsageError, match="could not run: Python could not be started"):
        require_confinement(Spawner())
