"""`packages` in `course.toml`, in both ways of running tests."""

import importlib.util
import re
import zipfile
from pathlib import Path

import pytest

from gamelabs.errors import UsageError
from gamelabs.sandbox.launch import Spawner

SCIENCE = 'packages = ["numpy", "pandas", "matplotlib"]\n'
PROGRAM = """
import numpy as np
import pandas as pd
from matplotlib import pyplot as plt

def mean(path):
    import numpy.polynomial, pandas.plotting._matplotlib
    big = np.ones(25_000_000)  # 200 MB, which fit only if the packages' own memory is not counted.
    return float(pd.read_csv(path).score.mean() * big[0])

def plot():
    plt.title("Scores")
    plt.savefig("plot.png")
    return open("plot.png", "rb").read(4)
"""
TESTS = """
from toy import mean, plot

def test_mean(tmp_path):
    (tmp_path / "a.csv").write_text("score\\n1\\n2\\n")
    assert mean(tmp_path / "a.csv") == 1.5

def test_plot(): assert plot() == b"\\x89PNG"
"""


@pytest.fixture
def installed(require):
    names = ("numpy", "pandas", "matplotlib", "pytest_mock")
    require(all(map(importlib.util.find_spec, names)), "numpy and more: pip install -e '.[dev]'")


@pytest.mark.parametrize("way", ["", "same_process = true"])
@pytest.mark.parametrize("is_spawned", [False, True])
def test_numpy_pandas_and_matplotlib_work(installed, failures, launcher, way, is_spawned):
    where = Spawner() if is_spawned else launcher
    assert failures(TESTS, PROGRAM, f"{SCIENCE}seconds = 3\n{way}", launcher=where) == {}


@pytest.mark.parametrize("way", ["", "same_process = true"])
def test_importing_takes_none_of_the_students_time(write, failures, monkeypatch, tmp_path, way):
    spin = "from time import process_time as now\nend = now() + 2\nwhile now() < end: pass"
    write("site/heavy/__init__.py", "")
    write("site/heavy/part.py", spin)
    write("site/heavy-1.dist-info/METADATA", "Name: heavy\nVersion: 1\n")
    write("site/heavy-1.dist-info/RECORD", "heavy/part.py,,\nheavy-1.dist-info/METADATA,,\n")
    monkeypatch.syspath_prepend(tmp_path / "site")
    tests, program = "import toy\ndef test_it(): toy.f()", "def f(): import heavy.part"
    wanted = f'packages = ["heavy>={0 if way else 1}"]\nseconds = 0.5\n{way}'
    assert failures(tests, program, wanted) == {}


@pytest.mark.parametrize("way", ["", "same_process = true"])
def test_only_listed_packages_can_be_imported(installed, failures, way):
    tests, program = "import toy\ndef test_it(): toy.f()", "def f(): import numpy, pandas"
    failed = failures(tests, program, f'packages = ["numpy"]\n{way}')
    assert "ModuleNotFoundError" in failed["it"] and "'pandas'" in failed["it"]


def test_a_listed_plugin_of_pytest_is_used(installed, failures):
    tests = "import toy\ndef test_it(mocker): mocker.patch('math.e', 3); assert toy.f() == 3"
    settings = 'same_process = true\npackages = ["pytest-mock"]'
    assert failures(tests, "import math\ndef f(): return math.e", settings) == {}


def test_a_package_that_the_suite_imports_must_be_listed(toy):
    with pytest.raises(UsageError, match="imports rich, so add it to the lab's `packages`"):
        toy("import rich, toy\ndef test_it(): toy.f()", "", "same_process = true")


@pytest.fixture
def course(write):
    write("labs/toy.py", "def f():\n    raise NotImplementedError")
    write("solutions/toy.py", "import yaml\ndef f():\n    return yaml.safe_load('1')")
    write("tests/suites/test_toy.py", "from toy import f\ndef test_it(): assert f() == 1")
    write("class/student-01/toy.py", "def f(): return 1")
    return lambda packages: write("course.toml", f"[labs.toy]\npackages = {packages}")


@pytest.mark.parametrize(
    ("packages", "words"),
    [
        (["no-such-package"], 'is not installed. Run: .* -m pip install "no-such-package"'),
        (["pyyaml<1"], "needs pyyaml<1, and .* is installed"),
        (["yaml"], 'write "PyYAML" for "yaml"'),
        (["two words"], "line 2 .* must be a name for pip"),
        (["math"], "math comes with Python"),
    ],
)
def test_a_missing_package_is_never_a_zero(course, gamelabs, packages, words):
    course(packages)
    assert re.search(words, gamelabs("grade", "class", "--out", "out", code=2))
    assert not Path("out").exists()


def test_verify_gives_the_line_and_what_goes_out_installs_it(course, gamelabs):
    course([])
    assert 'put `packages = ["PyYAML"]` under [labs.toy]' in gamelabs("verify", code=1)
    course(["PyYAML>=6"])
    assert "toy: ok" in gamelabs("verify")
    for command in ("handout", "gradescope"):
        gamelabs(command, f"{command}.zip")
        with zipfile.ZipFile(f"{command}.zip") as made:
            assert "PyYAML>=6" in made.read("requirements.txt").decode().split("\n")
