"""Which work is listed as alike, and above all which is not."""

import ast
import os
import random
import re
import subprocess
import sys
from itertools import combinations

import pytest

from gamelabs.classroom.similar import Comparer
from gamelabs.course import folders
from gamelabs.course.course import installed_course
from gamelabs.course.lab_files import read_work
from gamelabs.publish.labelled import LabelledProgram

course = installed_course()

LABS = course.lab_names()
STUB = read_work(course.stub_path("cards"))
SOLUTION = read_work(folders.ROOT / "solutions" / "cards.py")
ODD_COMMENT = "# my cat sat on the keyboard"

BATTLE = """
def battle(cards):
    ladder = list(range(len(cards)))
    while len(ladder) != 1:
        low = ladder.pop()
        if not card_lt(cards[low], cards[ladder[0]]):
            ladder[0] = low
    return sum(ladder)
"""
DEAL = """
def deal(cards, n):
    piles = {seat: [] for seat in range(n)}
    turn = n - 1
    for card in reversed(shuffle(cards)):
        turn = (turn + 1) % n
        piles[turn] = piles[turn] + [card]
    return [piles[seat] for seat in sorted(piles)]
"""
INDEX_OF = """
def index_of(item, items):
    return steps_to(item, items, 0)

def steps_to(item, items, turn):
    if turn >= len(items):
        raise ValueError("nowhere to be seen")
    return turn if items[turn] == item else steps_to(item, items, turn + 1)
"""


def solution_with(*functions):
    return LabelledProgram(folders.ROOT, "".join(functions), {}).submission(SOLUTION)


UNUSUAL = solution_with(BATTLE, DEAL, INDEX_OF)


def compare(texts, stub=STUB):
    comparer = Comparer([stub])
    for who, text in enumerate(texts):
        comparer.add(who, text)
    return comparer


def shown_rows(passages):
    return [row for passage in passages if passage.is_shown for row in passage.rows]


def side_by_side(one, other, most_rows=150):
    return compare([one, other, *[SOLUTION] * 10]).passages(one, other, most_rows)


def rename(text, suffix="_2"):
    names = "ladder|low|piles|turn|seat|steps_to|items|remaining|position|wins|human|entry|cards"
    return re.sub(rf"\b({names})\b", rf"\1{suffix}", text)


def reformat(text):
    return ast.unparse(ast.parse(text))


COPIES = {
    "unchanged": UNUSUAL,
    "renamed": rename(UNUSUAL),
    "reformatted": reformat(UNUSUAL),
    "commented": UNUSUAL.replace(":\n", ":  # Now for the next step.\n\n"),
    "docstrings gone": re.sub(r'(?s)""".*?"""', "", UNUSUAL),
    "type hints": UNUSUAL.replace("turn = n", "turn: int = n").replace("n):", "n: int) -> list:"),
    "reordered": solution_with(INDEX_OF, DEAL, BATTLE),
    "one function rewritten": solution_with(BATTLE, INDEX_OF),
    "lines added": UNUSUAL.replace(
        "    turn = n - 1\n", "    x = 0\n    turn = n - 1\n    y = []\n"
    ),
    "colon missing": UNUSUAL.replace("!= 1:", "!= 1"),
    "bracket left open": UNUSUAL.replace("def battle(cards):", "def battle(cards:"),
    "docstring left open": UNUSUAL.replace('    False\n    """', "    False"),
    "Windows line ends": UNUSUAL.replace("\n", "\r\n"),
}


@pytest.mark.parametrize("disguise", COPIES)
def test_a_disguised_copy_is_listed(disguise):
    assert compare([UNUSUAL, *[SOLUTION] * 10, COPIES[disguise]]).pairs() == [(0, 11)]


@pytest.mark.parametrize("size", [3, 4])
def test_a_ring_is_listed_whole(size):
    ring = [rename(UNUSUAL, f"_{n}") for n in range(size)]
    assert compare([*ring, *[SOLUTION] * (30 - size)]).pairs() == [*combinations(range(size), 2)]


def test_the_most_striking_pair_comes_first():
    odd = SOLUTION + ODD_COMMENT
    assert compare([odd, odd, UNUSUAL, UNUSUAL, *[SOLUTION] * 8]).pairs() == [(2, 3), (0, 1)]


@pytest.mark.parametrize("size", [2, 3, 5, 12])
@pytest.mark.parametrize("comment", [ODD_COMMENT, "# idk lol", "# 我也不知道"])
def test_identical_natural_answers_with_an_odd_comment_are_listed(size, comment):
    odd = SOLUTION.replace("    best = 0\n", f"    best = 0  {comment}\n")
    comparer = compare([odd, odd, *[SOLUTION] * (size - 2)])
    assert comparer.pairs() == [(0, 1)]
    assert any(comment in row.left.text for row in shown_rows(comparer.passages(odd, odd, 1)))


def test_a_long_odd_comment_outlasts_renaming():
    odd = f"{SOLUTION}# grandma taught me this wonderful trick"
    assert compare([odd, SOLUTION, rename(odd)]).pairs() == [(0, 2)]


def test_a_rare_string_tips_the_scale():
    def pairs(message):
        text = solution_with(DEAL.replace("    for", f"    print({message!r})\n    for"))
        return compare([text, text, *[SOLUTION] * 10]).pairs()

    assert pairs("the highest card") == []
    assert pairs("gladiators, unsheathe thy cardboard swords forthwith") == [(0, 1)]


@pytest.mark.parametrize(
    "comment",
    [
        "# -*- coding: utf-8 -*-",
        "#!/usr/bin/env python3",
        "# raise NotImplementedError",
        "# Return the position of the highest of one or more cards",
        "# done",
    ],
)
def test_a_comment_that_anyone_might_have_is_no_evidence(comment):
    text = f"{comment}\n{SOLUTION}"
    assert compare([text, text, SOLUTION]).pairs() == []


def test_a_comment_alone_does_not_pair_different_code():
    comment = "# worked on this in the library with the teaching assistant\n"
    assert compare([comment + SOLUTION, comment + BATTLE + DEAL, STUB]).pairs() == []


@pytest.mark.parametrize("lab", LABS)
@pytest.mark.parametrize("size", [2, 3, 5, 30])
def test_a_class_that_wrote_the_natural_answer_has_no_pair(lab, size):
    stub = read_work(course.stub_path(lab))
    solution = read_work(folders.ROOT / "solutions" / f"{lab}.py")
    assert compare([solution] * size, stub).pairs() == []
    renamed = [rename(solution, f"_{n // 2}") for n in range(size)]
    assert compare(renamed, stub).pairs() == []


@pytest.mark.parametrize("size", [5, 30, 300])
def test_what_the_whole_class_has_does_not_count(size):
    assert compare([BATTLE + DEAL + ODD_COMMENT] * size).pairs() == []


def test_untouched_stubs_do_not_make_the_natural_answer_rare():
    assert compare([SOLUTION, SOLUTION, *[STUB] * 20]).pairs() == []


@pytest.mark.parametrize(
    "text",
    [
        "",
        STUB,
        reformat(STUB),
        STUB + ODD_COMMENT,
        STUB.replace("    raise NotImplementedError", "    return 0", 2) + ODD_COMMENT,
    ],
    ids=["empty", "untouched", "reformatted", "commented", "barely touched"],
)
def test_stubs_are_no_pair(text):
    assert compare([text, text, *[SOLUTION] * 10]).pairs() == []


def test_an_earlier_stub_is_given_code_too():
    comparer = Comparer([STUB, STUB + BATTLE + DEAL + INDEX_OF + ODD_COMMENT])
    for who, text in enumerate([UNUSUAL + ODD_COMMENT] * 2 + [SOLUTION] * 10):
        comparer.add(who, text)
    assert comparer.pairs() == []


def test_a_lab_may_have_no_stub():
    comparer = Comparer([])
    comparer.add(7, BATTLE + ODD_COMMENT)
    comparer.add(3, BATTLE + ODD_COMMENT)
    assert comparer.pairs() == [(3, 7)]


@pytest.mark.parametrize("disguise", COPIES)
def test_every_line_of_both_files_is_shown_or_in_a_gap(disguise):
    rows = [row for passage in side_by_side(UNUSUAL, COPIES[disguise]) for row in passage.rows]
    for side, text in enumerate([UNUSUAL, COPIES[disguise]]):
        lines = sorted(row[side] for row in rows if row[side].number)
        assert lines == [*enumerate(re.split(r"\r?\n", text), 1)]


def test_renamed_and_moved_lines_stand_beside_their_originals():
    moved = "".join(rename(part) for part in (INDEX_OF, DEAL, BATTLE))
    rows = shown_rows(side_by_side(BATTLE + DEAL + INDEX_OF, moved))
    beside = {row.left.text: row.right.text for row in rows}
    lines = filter(None, (BATTLE + DEAL + INDEX_OF).split("\n"))
    assert [line for line in lines if beside[line] != rename(line)] == []


@pytest.mark.parametrize("text", [SOLUTION, SOLUTION + BATTLE, BATTLE + DEAL + BATTLE])
def test_a_file_does_not_differ_from_itself(text):
    rows = [row for passage in side_by_side(text, text) for row in passage.rows]
    assert [row.left for row in rows] == [row.right for row in rows]


def test_the_words_that_differ_are_picked_out():
    rows = shown_rows(side_by_side(UNUSUAL, UNUSUAL.replace("n - 1", "n - 2")))
    assert [row.pieces() for row in rows if row.differs] == [
        [(False, "    turn = n - ", "    turn = n - "), (True, "1", "2")]
    ]


@pytest.mark.parametrize(
    ("old", "new"), [("import random", "import random  # Mine."), ("best = 0", "best = 1")]
)
def test_a_lone_difference_is_shown_however_little_room_there_is(old, new):
    rows = shown_rows(side_by_side(SOLUTION + BATTLE, SOLUTION.replace(old, new) + BATTLE, 1))
    assert any(row.differs and new in row.right.text for row in rows)


def test_rare_code_comes_before_the_natural_answer():
    shown = [row.left.text for row in shown_rows(side_by_side(UNUSUAL, UNUSUAL, 25))]
    assert set(BATTLE.strip().split("\n")) <= set(shown)


def test_passages_leave_out_the_stub():
    odd = SOLUTION + ODD_COMMENT
    shown = "\n".join(row.left.text for row in shown_rows(side_by_side(odd, odd)))
    assert ODD_COMMENT in shown
    assert "def index_of" in shown
    assert not re.search(r'>>> card_lt\("9♠"|Given|sys', shown)


@pytest.mark.parametrize(("size", "has_too_few"), [(9, True), (10, False)])
def test_a_class_is_too_small_just_when_a_copy_cannot_be_found(size, has_too_few):
    comparer = compare([UNUSUAL, UNUSUAL, *[SOLUTION] * (size - 2), STUB])
    assert comparer.has_too_few == (not comparer.pairs()) == has_too_few


HOSTILE = {
    "brackets": "(" * 1_000_000,
    "nesting": "".join(" " * n + "if x:\n" for n in range(1400)),
    "null bytes": "x = 1\0\n\x1b[2J\ud800 = '\ud800 abc'\n" * 500,
    "quotes": '\\"""' * 250_000,
    "escapes": "x = '\\d' is 1\n'''\\",
    "one line": " " + "(def " * 200_000,
    "strings": "x = [" + "".join(f"'s{n}'," for n in range(100_000)),
    "functions": "".join(f"def f{n}(x):\n    return x.m{n}() + {n}\n" for n in range(25_000)),
    "noise": "".join(random.Random(0).choices("ab1 \n\r\t\f\\'\"#()[]:=.$♠", k=50_000)),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", HOSTILE)
def test_any_text_is_taken_quietly_and_shown_briefly(kind, capsys):
    text = f"{ODD_COMMENT}{BATTLE}{HOSTILE[kind]}"
    comparer = compare([text, text, SOLUTION])
    assert comparer.pairs() == [(0, 1)]
    rows = shown_rows(comparer.passages(text, text.replace("x", "y"), 150))
    shown = "".join(one + other for row in rows for _, one, other in row.pieces())
    assert 0 < len(shown) < 65_000
    assert not re.search("[\0\x1b\ud800]", shown)
    assert capsys.readouterr() == ("", "")


def test_there_are_never_more_pairs_than_students():
    texts = [f"{BATTLE}# odd comment number {n // 5}" for n in range(100)]
    assert len(compare(texts).pairs()) == 100


def test_every_process_gets_the_same_results():
    script = f"""
from gamelabs.classroom.similar import Comparer
texts = [{BATTLE + DEAL!r} + f"# odd comment number {{n % 9}}" for n in range(27)]
comparer = Comparer([])
for who, text in enumerate(texts):
    comparer.add(who, text)
assert comparer.pairs()
print(comparer.pairs(), comparer.passages(texts[0], texts[9], 5))
"""
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(outputs) == 1
