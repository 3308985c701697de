"""Which Python Gradescope's setup.sh takes, among mock interpreters and with a mock apt."""

import shutil
import sys

import pytest

from gamelabs.publish.bundle import template

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

# It runs the script's question on a real Python that claims this version.
PYTHON = """#!/bin/sh
case "$1 $2" in
    -c*) exec {real} -S -c "import sys, types
sys.version_info = types.SimpleNamespace(minor={minor}, releaselevel='{level}')
$2" ;;
    "-m venv") [ {has_venv} ] && mkdir -p "$4/bin" && cp "$0" "$4/bin/python" ;;
    "-m pip") echo "installed on 3.{minor}" ;;
esac
"""
APT_GET = """#!/bin/sh
[ {online} ] || exit 100
[ "$1" = update ] || cp "{offered}/${{3%-venv}}" "{bin}"
"""


@pytest.fixture
def set_up(tmp_path, sh):
    """A Python is its minor version, with "rc" for a release candidate or "-" without venv."""
    bin, offered = tmp_path / "bin", tmp_path / "offered"
    for folder in bin, offered, tmp_path / "source":
        folder.mkdir()
    for tool in "bash", "cp", "cut", "grep", "mkdir", "sed", "sort":
        (bin / tool).symlink_to(shutil.which(tool))
    (tmp_path / "setup.sh").write_bytes(template("setup.sh"))

    def script(path, text):
        path.write_text(text)
        path.chmod(0o755)

    def python(folder, version, name=""):
        minor, level = version.strip("rc-"), "candidate" if "rc" in version else "final"
        has_venv = "" if "-" in version else "yes"
        text = PYTHON.format(real=sys.executable, minor=minor, level=level, has_venv=has_venv)
        script(folder / (name or f"python3.{minor}"), text)

    def run(system, others=(), apt=(), online="yes", code=0):
        python(bin, system, "python3")
        for version in others:
            python(bin, version)
        for version in apt:
            python(offered, version)
        packages = " ".join(f"{path.name}-venv {path.name}-dev" for path in offered.iterdir())
        script(bin / "apt-cache", f"#!/bin/sh\nprintf '%s\\n' {packages}")
        script(bin / "apt-get", APT_GET.format(online=online, offered=offered, bin=bin))
        script(bin / "python3.99", "#!/bin/sh\nexit 127")  # A launcher with nothing behind it.
        options = {"AUTOGRADER_ROOT": str(tmp_path), "PATH": str(bin), "code": code}
        return sh(bin / "bash", tmp_path / "setup.sh", **options)

    return run


@pytest.mark.parametrize(
    ("image", "chosen"),
    [
        ({"system": "10"}, 10),
        ({"system": "10", "others": ["9", "13", "11"]}, 13),
        ({"system": "12", "others": ["11"], "apt": ["10"]}, 12),
        ({"system": "8", "apt": ["9", "12", "11"]}, 12),
        ({"system": "10-", "apt": ["10"]}, 10),
        ({"system": "10", "others": ["12-"]}, 10),
        ({"system": "10", "apt": ["11rc"]}, 10),
        ({"system": "10", "apt": ["12"], "online": ""}, 10),
    ],
)
def test_the_newest_python_that_works(set_up, image, chosen):
    assert set_up(**image).endswith(f"installed on 3.{chosen}\n")


def test_an_image_that_is_too_old(set_up):
    said = set_up("8", apt=["9"], code=1)
    assert "needs Python 3.10 or newer" in said
    assert "can install is 3.9." in said


def test_an_image_on_which_nothing_installs(set_up):
    assert "could not be installed" in set_up("10-", code=1)
