"""A bare `pytest` runs what it is told to, and no more."""

import re

import pytest

TESTS = """
import pytest, toy, unittest
def note(name):
    with open("ran.txt", "a") as file: print(name, file=file)
@pytest.mark.exercise("half", stand_in=lambda n: n / 2)
@pytest.mark.parametrize("n", [0, 2, 4])
def test_half(n):
    note(f"half{n}")
    assert toy.half(n) == n / 2
@pytest.mark.exercise("half")
@pytest.mark.after("test_half")
def test_gated():
    note("gated")
    assert toy.half(0) == 0
@pytest.mark.exercise("quarter", needs=["half"])
class Quarter(unittest.TestCase):
    def test_quarter(self):
        note("quarter")
        with self.subTest(): self.assertEqual(toy.quarter(8), 2)
@pytest.mark.skip
def test_skipped(): note("skipped")
"""
PROGRAM = """
def half(n):
    print("\\x1b[2J\\x07")
    return n
def quarter(n): return half(half(n))
"""


@pytest.fixture
def bare(run, tmp_path):
    """Run pytest on the toy lab. Gives its verdicts, the tests that ran, and all that it said."""
    for name, text in {"tests/suites/test_toy.py": TESTS, "labs/toy.py": PROGRAM}.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "pytest.ini").write_text("[pytest]\naddopts = -p gamelabs.plugin -v")

    def bare(*args):
        (tmp_path / "ran.txt").write_text("")
        said = run(*args, module="pytest").stdout
        verdicts = dict(re.findall(r"::test_(\S+) ([A-Z]+) ", said))
        return verdicts, (tmp_path / "ran.txt").read_text().split(), said

    return bare


def test_every_item_is_reported_without_pytests_frames(bare):
    verdicts, ran, said = bare()
    failed = [name for name, verdict in verdicts.items() if verdict == "FAILED"]
    assert failed == ["half[2]", "half[4]", "gated"]
    assert (verdicts["quarter"], verdicts["skipped"]) == ("PASSED", "SKIPPED")
    assert ran[:5] == ["half0", "half2", "half4", "quarter", "quarter"]
    assert "quarter" not in ran[5:]  # The rest is the search for a slip in `half`.
    assert "half(2) returned 2, but should return 1.0." in said
    assert "toy  1/3" in said
    assert not re.search(r"\x1b|\x07|\b_pytest/|assert|SUBFAILED|warning", said)


@pytest.mark.parametrize(
    ("args", "verdicts", "ran"),
    [
        (
            ["-x"],
            {"skipped": "SKIPPED", "half[0]": "PASSED", "half[2]": "FAILED"},
            "half0 half2 half4",
        ),
        (["-k", "gated"], {"gated": "PASSED"}, "gated"),
        (["-k", "quarter"], {"quarter": "PASSED"}, "quarter quarter"),
        (["tests/suites/test_toy.py::test_half[4]"], {"half[4]": "FAILED"}, "half4"),
        (["tests/suites/test_toy.py::test_gated"], {"gated": "PASSED"}, "gated"),
    ],
)
def test_only_what_is_selected_runs_and_there_is_no_score(bare, args, verdicts, ran):
    got, got_ran, said = bare(*args)
    assert (got, got_ran) == (verdicts, ran.split())
    assert not re.search(r"toy  \d", said)


def test_the_last_failures_can_be_run_again(bare):
    bare()
    assert bare("--lf")[1] == ["half2", "half4"]
