"""The grader works out a student's expressions itself, so that must be harmless and cheap."""

import ast

import pytest

from gamelabs.explain.evidence.evaluate import UNKNOWN, as_literal, evaluate, restore_all
from gamelabs.wire.snapshot import Snapshotter, encode_snapshot

VALUES = {"a": [4, 7], "d": {"k": (1, 2)}, "s": "a b", "n": 2, "big": [*range(5000)], "f": len}


def worked_out(text):
    sent = {name: encode_snapshot(Snapshotter().take(value)) for name, value in VALUES.items()}
    return evaluate(ast.parse(text, mode="eval").body, restore_all(sent))


@pytest.mark.parametrize(
    "text", ["a[n - 1]", "d['k'][1:]", "s.split()[0]", "len(big) + 1", "max(a) in a", "-n**3 % 3"]
)
def test_plain_expressions_have_pythons_value(text):
    assert worked_out(text) == (eval(text, dict(VALUES)), "")


@pytest.mark.parametrize("text", ["a[n]", "d['x']", "s + n", "a.remove(9)", "n(1)", "f + 1"])
def test_an_error_is_pythons_own(text):
    with pytest.raises((LookupError, TypeError, ValueError)) as raised:
        eval(text, dict(VALUES))
    assert worked_out(text) == (UNKNOWN, f"{raised.typename}: {raised.value}")


@pytest.mark.parametrize(
    "text",
    [
        "open('made', 'w')",
        "__import__('os')",
        "eval('1')",
        "f(a)",
        "s.__class__",
        "s.format(1)",
        "a.pop()",
        "big[2000]",
        "9 ** 9 ** 9",
        "s * 10000000000",
        "s * 1000 * 1000 * 1000",
        "'%999999999d' % 1",
        "list(range(10000000000))",
        "a[9] + 1",
    ],
)
def test_anything_else_is_unknown(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert worked_out(text) == (UNKNOWN, "")
    assert [*tmp_path.iterdir()] == []


@pytest.mark.parametrize(
    "wire",
    [
        {"$": "list"},
        ["range", "", "", 0, ["a"], [], [], False],
        ["dict", "{", "}", 1, [1], [], [], False],
        ["set", "{", "}", 1, [["list", "[", "]", 0, [], [], [], False]], [], [], True],
    ],
)
def test_a_snapshot_that_makes_no_sense_has_no_value(wire):
    assert as_literal(restore_all({"x": wire})["x"]) is UNKNOWN
