"""Guesses at something missing from a line, or extra in it. These are the broadest guesses."""

import keyword
import re
from dataclasses import replace

from gamelabs.explain.syntax.everyday import SINGLE_EQUALS, UNFINISHED
from gamelabs.explain.syntax.fixes import Fix, PatternMatch
from gamelabs.explain.syntax.kinds import END, EQUALS, KEYWORD, NAME, OWN_NAME, REST

WORDS = rf"(?:[A-Z][a-z]*,?|{NAME},? +\w+,?)(?: +\w+,?)+[.!?:]* *"
_WORD = r"(?:\b(?:True|False|None)\b|\b(?!" + KEYWORD + r")\w+(?:\.\d+)?\b)"
# The end of one value, where another follows.
GAP = rf"(?P<left>{_WORD}|\"~*\"|[)\]}}])(?=\s*(?P<right>{_WORD}|\"~*\"|\{{)|\s+[(\[])"
# A whole sign, and never a part of one such as +=.
SIGN = rf"(?:->|(?:\*\*|//|[-+*/%<>=!])=|(?:\*\*|//|-(?!>)|(?<!-)>|[+*/%<&|^])(?!=)|{EQUALS}|[.,:])"


def _are_unknown(place: PatternMatch) -> bool:
    words = [word.strip(",.!?:") for word in place.text("words").split()]
    own = [word for word in words if not keyword.iskeyword(word)]
    return own[:1] == words[:1] and not any(map(place.knows, own))


def _is_in_a_list(place: PatternMatch) -> bool:
    """Whether the match is among items or arguments, and not just in brackets that group."""
    if re.match(rf"[)\]]{NAME}", place.line.code[place.found.start() :]):
        return False  # A dot is as likely.
    if re.match(r"for [\w ,]*$", place.line.code[: place.found.start()]):
        return " in " not in place.line.code[: place.found.end()]
    if re.match(r"[\w ,]+=(?!=).*,", place.line.code[place.found.end() :]) and not place.bracket:
        return True  # Among the names of `a, b = b, a`.
    before, bracket = place.bracket[:1], place.bracket[1:]
    return bracket in ("[", "{") or (
        bracket == "(" and (before.isalnum() or "," in place.line.code)
    )


GUESSES = [
    Fix(
        "quote inside a string",
        "a quote inside the string ends it too early",
        "Use one kind of quote round the text, and the other kind inside it.",
        {r"(?<=~\")(?P<words>[^\W\d][\w ,.!?]*)(?=\"~*\")": " "},
        when=_are_unknown,
    ),
    Fix(
        "text without quotes",
        "`$words` reads as text, but has no quotes",
        "Put quotes round text, or Python takes its words for names.",
        {
            rf"(?:(?<=\()|(?<== )|(?<=^return ))(?P<words>{WORDS})(?=\)|$)": "_",
            rf"(?:(?<=Error\()|(?<=input\())(?P<words>{NAME} +{NAME}[.!?: ]*)(?=\))": "_",
        },
        when=lambda place: _are_unknown(place) and place.line.word != "def",
    ),
    Fix(
        "comment without #",
        "ordinary words follow the code",
        "Put # before a note, so that Python ignores it.",
        {rf"(?<=\S) +(?P<words>{OWN_NAME}(?: +[^\W\d]+,?){{2,}})\.?{END}": ""},
        when=_are_unknown,
    ),
    Fix(
        "missing operator",
        "nothing stands between the number and the name in `$found`",
        "Python does not multiply without a sign: write `2 * x`. And no name begins with a digit.",
        {rf"(?<![\w.])\d+(?:\.\d+)?(?![eE]\d|[xob]\d|j\b){NAME}": "_"},
    ),
    Fix(
        "missing comma",
        "nothing stands between `$left` and what follows it",
        "Put a comma between two items, or an operator such as + if they make one value.",
        {GAP: r"\1,"},
        when=_is_in_a_list,
    ),
    Fix(
        "dictionary without a colon",
        "a key is not followed by a colon",
        'Each entry of a dictionary is a key, a colon and a value, as in {"a": 1, "b": 2}.',
        {GAP: r"\1:", EQUALS: ":", ",": ":"},
        when=lambda place: place.bracket.endswith("{"),
    ),
    Fix(
        "missing operator",
        "nothing stands between `$left` and what follows it",
        "Two values need something between them, such as =, +, ==, `and`, `in`, a comma or a dot.",
        {GAP: r"\1+"},
        when=lambda place: not place.line.has_block or place.line.is_compound,
    ),
    Fix(
        "missing keyword",
        "this line opens a block, but no word such as `if` begins it",
        "Begin it with `if`, `elif`, `while`, `for` or `def`, whichever you mean.",
        {rf"^(?!{KEYWORD})(?={REST}:{END})": lambda place: ["if ", "for "]},
        when=lambda place: place.line.has_block,
    ),
    Fix(
        "stray colon",
        "there is a colon where none belongs",
        "A colon ends a line that opens a block, such as an `if` or a `def`, and only once.",
        {rf":{END}": ""},
        when=lambda place: not place.line.has_block or place.line.code.rstrip().endswith("::"),
    ),
    Fix(
        "arguments out of order",
        "an argument without a name follows one that has a name",
        'Put named arguments, such as `end=""`, last. If a comparison was meant, write ==.',
        {rf"(?<=[(,]) *{NAME} *{EQUALS}": ""},
        when=lambda place: place.bracket.endswith("(") and place.line.word != "def",
    ),
    replace(
        SINGLE_EQUALS, when=lambda place: place.bracket.endswith("(") and place.line.word != "def"
    ),
]
MISSING_VALUE = Fix(
    "missing value",
    "no name or value stands between `$left` and `$right`",
    "Write the one that is missing. If none is missing, delete one of the two.",
    {rf"(?P<left>{SIGN}|[(\[{{]|{KEYWORD})(?=\s*(?P<right>{SIGN}|[()\]}}]|{KEYWORD}))": r"\1 _ "},
)
# These add a name or remove a sign. They match so widely that they are never combined with others.
LAST_RESORTS = [
    MISSING_VALUE,
    replace(
        MISSING_VALUE,
        said="no name or value stands before `$right`",
        hint="Write what is missing. To go on from the line above, put brackets round both.",
        edits={rf"^(?=(?P<right>{SIGN}))": "_ "},
    ),
    replace(UNFINISHED, edits={rf"({SIGN}|{KEYWORD})(?<!:){END}": r"\1 _"}),
    Fix(
        "stray sign",
        "there is a `$found` where none belongs",
        "Delete it, or write the sign that you meant.",
        {rf"(?<![\w\s)\]}}\"]){SIGN}": " ", rf"{SIGN}|;|(?<=:)=": " "},
    ),
]
