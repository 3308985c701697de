"""Guesses at a name or a keyword that is mistyped."""

import difflib
import keyword
from dataclasses import replace

from gamelabs.explain.syntax.fixes import Fix, PatternMatch
from gamelabs.explain.syntax.kinds import KEYWORD, NAME, OWN_NAME


def _keywords_for(place: PatternMatch) -> list[str]:
    word, keywords = place.text().lower(), [*keyword.kwlist, "match", "case"]
    close = difflib.get_close_matches(word, keywords, 4, 0.5 if len(word) == 2 else 0.66)
    return close + [each for each in keywords if sorted(each) == sorted(word)]


def _is_one_name(place: PatternMatch) -> bool:
    words = place.text().split()
    return any(place.knows(joint.join(words)) for joint in ("_", ""))


SPACED = Fix(
    "space in a name",
    "`$found` has a space in it",
    "A name is one word. Join its parts with an underscore, as in `high_score`.",
    {rf"{OWN_NAME} +{NAME}": "_", rf"{NAME} +{NAME} +{NAME}": "_", rf"{KEYWORD} +{NAME}": "_"},
    when=_is_one_name,
)
GUESSES = [
    SPACED,
    Fix(
        "misspelt keyword",
        "`$found` is nearly one of Python's own words",
        "Check its spelling, letter by letter: def, return, if, elif, else, for, while, import.",
        {rf"{OWN_NAME}(?<=\w\w)": _keywords_for},
        when=lambda place: not place.knows(place.text()),
    ),
    Fix(
        "missing space",
        "a keyword has run into the next word, in `$found`",
        "Put a space between them.",
        {r"\b(def|class|if|elif|for|while|import|in)(\w+)": r"\1 \2"},
        when=lambda place: (
            not place.knows(place.text()) and (place.text(1) == "def" or place.knows(place.text(2)))
        ),
    ),
    replace(
        SPACED,
        said="`$name` has a space in it",
        edits={
            rf"^(?P<name>{OWN_NAME}(?: +{NAME})+)(?= *[-+]?=(?!=))": "_",
            rf"^(?:def|class) +(?P<name>{NAME}(?: +{NAME})+)(?= *[(:])": "def _",
        },
        when=lambda place: not all(word in place.names for word in place.text("name").split()),
    ),
    Fix(
        "sign in a name",
        "`$found` cannot be a name",
        "A name has only letters, digits and underscores, and does not begin with a digit.",
        {
            rf"(?:^|(?<=^def )){NAME}(?:-{NAME})+(?= *=(?!=)|\()": "_",
            r"(?:^|(?<=^def ))\d+[^\W\d]\w*(?= *=(?!=)|\()": "_",
        },
    ),
]
