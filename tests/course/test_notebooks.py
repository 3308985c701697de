"""A notebook's cells are read as IPython reads them."""

import json

import pytest

ANSWER = "def twice(n):\n    return 2 * n\n"


@pytest.fixture
def check(write, gamelabs):
    write("course.toml", "[labs.toy]")
    write("labs/toy.py", "def twice(n):\n    raise NotImplementedError")
    write("tests/suites/test_toy.py", "from toy import twice\ndef test_it(): assert twice(4) == 8")

    def check(cells, code):
        cells = [each if isinstance(each, tuple) else ("code", each) for each in cells]
        listed = [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in cells]
        write("work/toy.ipynb", json.dumps({"cells": listed}))
        said = gamelabs("check", "--course", ".", "--path", "work", "--json", code=code)
        return json.loads(said)["labs"][0]

    return check


@pytest.mark.parametrize(
    "cells",
    [
        ["%pip install -q x\n!ls -l\nfiles = !ls\nlen?\npip install x", ANSWER],
        ["!pip install a \\\n    b", "async def go(): pass\nawait go()\nx = await go()", ANSWER],
        [ANSWER, "print(twice(1))"],
        ["if True:\n    !echo it's (fine", f"\n%%time\n{ANSWER}"],
        ["%time TWO = 2", "def twice(n):\n    return (TWO * n\n    %100)"],
        ['HELP = """\n!important\n%s\n"""\ndef twice(n): return len(HELP) - 7'],
        ["x = 1", "  def twice(n):\n      return 2 * n"],
        [">>> def twice(n):\n...     return 2 * n"],
        ["x = 1", "from __future__ import annotations\ndef twice(n: Whole): return 2 * n"],
        [ANSWER, "%%markdown\nOnce:\n\ndef twice(n):\n    return n", "%%bash\necho it's"],
        [("markdown", "Write:\n\n    def twice(n):"), ANSWER],
    ],
)
def test_what_runs_in_ipython_has_no_error(check, cells):
    result = check(cells, code=0)
    assert (result["errors"], result["doubts"], result["notes"]) == ([], [], [])


@pytest.mark.parametrize("cell", [("markdown", ANSWER), f"%%markdown\n{ANSWER}"])
def test_an_answer_in_a_markdown_cell_is_named(check, cell):
    (doubt,) = check(["import math", cell], code=1)["doubts"]
    assert doubt == "Cell 2 is a Markdown cell, and so its twice is not run. Make it a code cell."


def test_a_wrong_answer_keeps_its_place_and_no_text_cell_is_blamed(check):
    result = check([("markdown", ANSWER), "%%time\n%ls\ndef twice(n):\n    return n / 0"], code=1)
    assert result["doubts"] == []
    assert result["notes"][0].endswith("is line 4 of cell 2.")
