"""The workbench of labs that run under plain pytest, need packages, or cannot run in a browser."""

import subprocess
import sys

import pytest

STUB = "def mean(numbers):\n    raise NotImplementedError\n"
MOCKS = """
from unittest import mock
import pytest
import {lab}

@pytest.mark.exercise("mean")
class TestMean:
    def test_no_library(self):
        with mock.patch("statistics.mean", side_effect=AssertionError):
            assert {lab}.mean([1, 3]) == 2
    def test_one(self): assert {lab}.mean([1]) == 1
    def test_logged(self, caplog): assert {lab}.mean([]) == 0 and not caplog.text
"""
PLAIN = "from {lab} import mean\ndef test_it(): assert mean([1, 3]) == 2"
ARRAYS = "import numpy, {lab}\ndef test_it(): assert {lab}.mean(numpy.arange(5)) == 2"
LABS = {
    "mocks": ("same_process = true", MOCKS),
    "arrays": ('same_process = true\npackages = ["numpy"]', ARRAYS),
    "lists": ('packages = ["numpy"]', PLAIN),
    "tables": ('packages = ["pandas"]', PLAIN),
    "files": ('modules = ["more.py"]', PLAIN),
    "waits": ("same_process = true", f"import asyncio\n{PLAIN}"),
}


@pytest.fixture(scope="module")
def warnings(tmp_path_factory, www, browser):
    home = tmp_path_factory.mktemp("course")
    files = {"course.toml": "".join(f"[labs.{lab}]\n{LABS[lab][0]}\n" for lab in LABS)}
    for lab, (_, suite) in LABS.items():
        files |= {f"labs/{lab}.py": STUB, f"tests/suites/test_{lab}.py": suite.format(lab=lab)}
    for name, text in (files | {"labs/more.py": ""}).items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text, "utf-8")
    command = [sys.executable, "-m", "gamelabs", "site", www / "other"]
    done = subprocess.run(command, cwd=home, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stderr


def test_plain_pytest_runs_in_the_browser(warnings, visitor):
    bench = visitor.open("mocks", "other")
    right = "    return sum(numbers) / (len(numbers) or 1)"
    for body, score, words in [
        ("    import statistics\n    return statistics.mean(numbers or [0])", 2, "check forbids"),
        (f"    while numbers == [1]: pass\n{right}", 2, "ran past the time limit"),
        (f"    if numbers == [1]: __import__('os').abort()\n{right}", 2, "crashed Python"),
        (right, 3, ""),
    ]:
        bench.write(f"def mean(numbers):\n{body}")
        assert f"Score: {score} of 3." in bench.press("check")
        assert words in bench.part("output").text_content()


@pytest.mark.parametrize("lab", ["arrays", "lists"])
def test_a_lab_has_its_packages(warnings, visitor, lab):
    bench = visitor.open(lab, "other")
    bench.write("import numpy as np\ndef mean(numbers):\n    return float(np.mean(numbers))")
    assert "Score: 1 of 1." in bench.press("check"), bench.part("output").text_content()
    assert bench.ask("mean([1, 2])") == "1.5"


def test_any_other_lab_says_how_to_work_locally(warnings, visitor):
    assert "A lab that needs pandas gets no workbench" in warnings
    for lab, what in {"tables": "pandas", "files": "you to write", "waits": "threads"}.items():
        bench = visitor.read(lab, "other")
        assert bench.part("open").count() == 0
        assert f"This lab needs {what}" in bench.page.locator(".admonition").inner_text()
