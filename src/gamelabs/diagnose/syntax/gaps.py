"""Guesses at what is missing from a line, or is too much in it. They are the broadest."""

import keyword
import re
from dataclasses import replace

from gamelabs.diagnose.syntax.everyday import CONDITION, SINGLE_EQUALS, UNFINISHED
from gamelabs.diagnose.syntax.mending import Mending, Place
from gamelabs.diagnose.syntax.patterns import END, EQUALS, KEYWORD, NAME, OPERATOR, OWN_NAME, REST

WORDS = rf"(?:[A-Z][a-z]*,?|{NAME},? +\w+,?)(?: +\w+,?)+[.!?:]* *"
_WORD = r"(?:\b(?:True|False|None)\b|\b(?!" + KEYWORD + r")\w+(?:\.\d+)?\b)"
# The end of one value, where another follows.
GAP = rf"(?P<left>{_WORD}|\"~*\"|[)\]}}])(?=\s*(?P<right>{_WORD}|\"~*\"|\{{)|\s+[(\[])"


def _are_unknown(place: Place) -> bool:
    words = [word.strip(",.!?:") for word in place.text("words").split()]
    own = [word for word in words if not keyword.iskeyword(word)]
    return own[:1] == words[:1] and not any(place.knows(word) for word in own)


def _is_in_a_list(place: Place) -> bool:
    """Whether it is among items or arguments, and not just in brackets that group."""
    if re.match(r"for [\w ,]*$", place.line.code[: place.found.start()]):
        return " in " not in place.line.code[: place.found.end()]
    before, bracket = place.bracket[:1], place.bracket[1:]
    return bracket in ("[", "{") or (
        bracket == "(" and (before.isalnum() or "," in place.line.code)
    )


GUESSES = [
    Mending(
        "quote inside a string",
        "a quote inside the string ends it too early",
        "Use one kind of quote round the text, and the other kind inside it.",
        {r"(?<=~\")(?P<words>[^\W\d][\w ,.!?]*)(?=\"~*\")": " "},
        when=_are_unknown,
    ),
    Mending(
        "text without quotes",
        "`$words` reads as text, but has no quotes",
        "Put quotes round text, or Python takes its words for names.",
        {rf"(?:(?<=\()|(?<== )|(?<=^return ))(?P<words>{WORDS})(?=\)|$)": "_"},
        when=lambda place: _are_unknown(place) and place.line.word != "def",
    ),
    Mending(
        "comment without #",
        "ordinary words follow the code",
        "Put # before a note, so that Python passes over it.",
        {rf"(?<=\S) +(?P<words>{OWN_NAME}(?: +[^\W\d]+,?){{2,}})\.?{END}": ""},
        when=_are_unknown,
    ),
    Mending(
        "missing operator",
        "nothing stands between the number and the name in `$found`",
        "Python does not multiply without a sign: write `2 * x`. And no name begins with a digit.",
        {rf"(?<![\w.])\d+(?:\.\d+)?(?![eE]\d|[xob]\d|j\b){NAME}": "_"},
    ),
    Mending(
        "missing comma",
        "nothing stands between `$left` and what follows it",
        "Put a comma between one item and the next. (If the two are to make one value, an "
        "operator such as + is missing.)",
        {GAP: r"\1,"},
        when=_is_in_a_list,
    ),
    Mending(
        "dictionary without a colon",
        "a key is not followed by a colon",
        'Each entry of a dictionary is a key, a colon and a value, as in {"a": 1, "b": 2}.',
        {GAP: r"\1:", EQUALS: ":", ",": ":"},
        when=lambda place: place.bracket.endswith("{"),
    ),
    Mending(
        "missing operator",
        "nothing stands between `$left` and what follows it",
        "Two values cannot stand side by side. What belongs between them: an operator such as "
        "=, +, == or `and`, a comma, or a dot?",
        {GAP: r"\1+"},
        when=lambda place: not place.line.has_block or place.line.is_compound,
    ),
    Mending(
        "missing keyword",
        "this line opens a block, but does not begin with a word that can",
        "Begin it with `if`, `elif`, `while`, `for` or `def`, whichever you mean.",
        {rf"^(?!{KEYWORD})(?={REST}:{END})": "if "},
        when=lambda place: place.line.has_block,
    ),
    Mending(
        "stray colon",
        "there is a colon where none belongs",
        "A colon ends a line that opens a block, such as an `if` or a `def`, and only once.",
        {":": " "},
        when=lambda place: not place.bracket,
    ),
    Mending(
        "empty index",
        "the square brackets after `$name` are empty",
        "Put a position between them, as in `items[0]`. A new, empty list is `items = []`.",
        {rf"(?P<name>{OWN_NAME})\[ *\]": r"\1"},
    ),
    Mending(
        "stray comma",
        "there is a comma where none belongs",
        "A comma goes between two items. Delete it, or write the item that is missing.",
        {r"(?<=[,(\[{])\s*,|,(?= *:|\s*(?:for|if)\b)": ""},
    ),
    Mending(
        "arguments out of order",
        "an argument without a name follows one that has a name",
        'Put named arguments, such as `end=""`, last. If a comparison was meant, write ==.',
        {rf"(?<=[(,]) *{NAME} *{EQUALS}": ""},
        when=lambda place: place.bracket.endswith("(") and place.line.word != "def",
    ),
    replace(SINGLE_EQUALS, when=lambda place: place.bracket and place.line.word != "def"),
    replace(UNFINISHED, edits={rf"({OPERATOR}|\.|\belse)(?=\s*(?:[:,)\]}}]|$))": r"\1 _"}),
    Mending(
        "statement as a value",
        "`$found` begins a statement, and cannot stand inside another",
        "Put it first on a line of its own.",
        {r"(?<=[ (])(?:return|raise|import)\b": ""},
    ),
    Mending(
        "second if",
        "`$found` comes again inside the condition",
        "One is enough, as in `if a and b:`.",
        {r"(?:(?<=and )|(?<=or )|(?<=if ))(?:if|while)\b": ""},
        when=lambda place: place.line.word in CONDITION,
    ),
    Mending(
        "two operators in a row",
        "no value stands between the operators in `$found`",
        "Write the value that is missing, or delete one of the two.",
        {rf"({OPERATOR})(?<![<>=!]=(?==)) *((?![-+]|not){OPERATOR})": r"\1 _ \2"},
    ),
    Mending(
        "stray backslash",
        "a backslash stands outside any string",
        "Division is /, and \\n belongs between quotes. A backslash that joins two lines must have "
        "nothing after it, not even a space.",
        {r"\\(?!\n)": "+", r"\\[ \t]+\n": "\\\n"},
    ),
]
