"""Emoji are shown as they are, unless an invisible part of one is all that sets two texts apart."""

import pytest

from gamelabs.remote.values import show
from gamelabs.text import reveal, shorten

SCISSORS = "✂\ufe0f"
EMOJI = [SCISSORS, "🗒\ufe0f", "👩🏽\u200d💻", "🏳\ufe0f\u200d🌈", "🤷\u200d♀\ufe0f", "1\ufe0f\u20e3"]


@pytest.mark.parametrize("emoji", EMOJI)
def test_an_emoji_is_shown_whole(emoji):
    assert show([f"You chose {emoji}{emoji}!"]) == f'["You chose {emoji}{emoji}!"]'


@pytest.mark.parametrize(
    "text",
    ["a\ufe0f", "1\ufe0f", "a\u200db", "🦎\u200d", "🦎\u200b", f"{SCISSORS}\ufe0f", "A♠\ufe0f"],
)
def test_any_other_invisible_character_is_escaped(text):
    assert "\\u" in reveal(text)


@pytest.mark.parametrize("padding", range(5))
def test_cutting_an_emoji_leaves_no_escape(padding):
    text = "x" * padding + "🏳\ufe0f\u200d🌈 " * 100 + "x" * padding
    assert "\\" not in show(text) + reveal(shorten(text, 120))


@pytest.mark.parametrize(
    ("got", "wanted", "escape"),
    [
        (SCISSORS, "✂", "\\ufe0f"),
        ("✂", SCISSORS, "\\ufe0f"),
        ([SCISSORS], ["✂"], "\\ufe0f"),
        ("👩💻", "👩\u200d💻", "\\u200d"),
        (f"a\n{SCISSORS}\nb\n", "a\n✂\nb\n", "\\ufe0f"),
        ("x" * 200 + SCISSORS + "x" * 200, "x" * 200 + "✂" + "x" * 200, "\\ufe0f"),
    ],
    ids=range(6),
)
def test_an_invisible_difference_is_shown(toy_of, score, got, wanted, escape):
    result = score(toy_of(f"f() == {wanted!a}"), f"def f():\n    return {got!a}")
    assert escape in result.exercises[0].message


def test_a_visible_difference_needs_no_escape(toy_of, score):
    result = score(toy_of(f"f() == {EMOJI[1]!a}"), f"def f():\n    return {SCISSORS!a}")
    assert f'returned "{SCISSORS}", but should return "{EMOJI[1]}"' in result.exercises[0].message
