"""The slips of someone who means to write Python."""

import builtins
import difflib
import keyword
import re
from dataclasses import replace

from gamelabs.diagnose.syntax.mending import END, NAME, REST, Mending, Place

KEYWORD = rf"\b(?:{'|'.join(keyword.kwlist)})\b"
OWN_NAME = rf"\b(?!{KEYWORD}){NAME}"
EQUALS = r"(?<![-+*/%&|^<>=!:])=(?![=<>])"
OPERATOR = r"(?:[-+*/%<>=!]=|\*\*|//|[-+*/%<>=]|\b(?:and|or|not|in|is)\b)"
CONDITION = ("if", "elif", "while", "assert")
CALLED = ("len", "range", "input", "int", "float", "abs", "sorted", "print", "append")
WORDS = rf"(?:[A-Z][a-z]*,?|{NAME},? +\w+,?)(?: +\w+,?)+[.!?:]* *"
_WORD = r"(?:\b(?:True|False|None)\b|\b(?!" + KEYWORD + r")\w+(?:\.\d+)?\b)"
# The end of one value, where another follows.
GAP = rf"(?P<left>{_WORD}|\"~*\"|[)\]}}])(?=\s*(?P<right>{_WORD}|\"~*\"|\{{)|\s+[(\[])"


def _keyword_for(place: Place) -> str:
    word = place.text().lower()
    close = difflib.get_close_matches(word, keyword.kwlist, 1, 0.66)
    same_letters = [each for each in keyword.kwlist if sorted(each) == sorted(word)]
    return next(iter(same_letters + close), "")


def _is_known(word: str, place: Place) -> bool:
    return word in place.names or hasattr(builtins, word)


def _is_one_name(place: Place) -> bool:
    words = place.text().split()
    return any(_is_known(joint.join(words), place) for joint in ("_", ""))


def _are_unknown(place: Place) -> bool:
    words = [word.strip(",.!?:") for word in place.text("words").split()]
    own = [word for word in words if not keyword.iskeyword(word)]
    return own[:1] == words[:1] and not any(_is_known(word, place) for word in own)


def _is_in_a_list(place: Place) -> bool:
    """Whether it is among items or arguments, and not just in brackets that group."""
    if re.match(r"for [\w ,]*$", place.line.code[: place.found.start()]):
        return " in " not in place.line.code[: place.found.end()]
    before, bracket = place.bracket[:1], place.bracket[1:]
    return bracket in ("[", "{") or (
        bracket == "(" and (before.isalnum() or "," in place.line.code)
    )


def _is_in_a_def(place: Place) -> bool:
    return place.line.code.startswith("def ")


def _is_in_a_condition(place: Place) -> bool:
    return place.line.word in CONDITION or " if " in place.line.code[: place.found.start()]


QUOTES = [
    Mending(
        "apostrophe in a string",
        "an apostrophe ends the string too early",
        'Put double quotes round text that has an apostrophe in it, as in "it\'s".',
        {r"(?<=[\w}])'(?=(?:s|t|m|d|re|ve|ll|clock)\b)|(?<=s)'(?= \w+)": ""},
        in_strings=True,
        when=lambda place: "'" in place.line.text[: place.found.start()],
    ),
    Mending(
        "backslash in a string",
        "the backslash hides the quote that should end the string",
        "In a string, write two backslashes for one. In a path, / works on Windows too.",
        {r"(?<!\\)\\(?=[\"'])": ""},
        in_strings=True,
    ),
    Mending(
        "mismatched quotes",
        "a string begins with one kind of quote and ends with the other",
        "Use the same quote at both ends.",
        {r"(?<![\w\"'])(?:\"[^\"'\n]*'|'[^\"'\n]*\")(?=\s*(?:[-+,:)\]}%.]|\w+ |$))": '""'},
        in_strings=True,
        when=lambda place: place.line.text.count('"') % 2 and place.line.text.count("'") % 2,
    ),
]
SINGLE_EQUALS = Mending(
    "= for ==",
    "a single = stands where a comparison should",
    "One = gives a variable a value. To ask whether two things are equal, write ==.",
    {EQUALS: "=="},
    when=_is_in_a_condition,
)
UNFINISHED = Mending(
    "unfinished expression",
    "nothing follows `$found`",
    "Write the value that is missing, or delete the sign. To go on in the next line, put brackets "
    "round the whole expression.",
    {rf"(?<= )({OPERATOR}){END}": r"\1 _"},
)
SLIPS = [
    replace(UNFINISHED, when=lambda place: place.line.is_compound),
    Mending(
        "else with a condition",
        "`else` takes no condition",
        "`else:` covers all that is left. To test something more, write `elif`.",
        {r"^else\b:?(?!\s*(?::|$|(?:if|return|pass|print|break|continue|raise)\b))": "elif "},
        when=lambda place: place.line.has_block or place.line.code.rstrip().endswith(":"),
    ),
    Mending(
        "missing colon",
        "the colon is missing after this `$word`",
        "A line that opens a block ends with a colon.",
        {
            rf"(?<=\S)(?<![:;]){END}": ":",
            rf";{END}": ":",
            r"(?<=[^:\s])(?= +(?:return|pass|break|continue|raise|print)\b)": ":",
            r"(?<=^else)(?= +[^:\s])": ":",
        },
        when=lambda place: place.line.is_compound,
    ),
    SINGLE_EQUALS,
    Mending(
        "operator written backwards",
        "Python has no `$found`",
        "The = comes last: <= and >=.",
        {r"(?<![=<>!])=[<>](?![=<>])": "<="},
    ),
    Mending(
        "space in an operator",
        "there is a space inside `$found`",
        "Write the two signs together, as in ==, <=, != and +=.",
        {r"(?<![-+*/<>=!])([-+*/<>=!]) +=(?!=)": r"\1="},
    ),
    Mending(
        "missing condition",
        "`$word` has no condition",
        "Write what is to be tested before the colon. For all remaining cases, there is `else:`.",
        {r"^(if|elif|while) *(?=:|$)": r"\1 _"},
    ),
    Mending(
        "keyword in capitals",
        "Python does not know `$found`",
        "Capitals matter. Words such as def, if, else, for, return, and, or are all in lower case.",
        {r"\b[A-Z][A-Za-z]+\b": lambda place: place.text().lower()},
        when=lambda place: keyword.iskeyword(place.text().lower()),
    ),
    Mending(
        "def without brackets",
        "the function's name is not followed by brackets",
        "The parameters go in round brackets, as in `def f(x):`. With none, write `def f():`.",
        {
            rf"^(def +{NAME}) *(?=:|$)": r"\1()",
            rf"^(def +{NAME}) *[ \[]([\w, ]+)\]?(?=:)": r"\1(\2)",
        },
    ),
    Mending(
        "def without a name",
        "the function has no name",
        "Its name goes between `def` and the brackets, as in `def f(x):`.",
        {r"^def *(?=\()": "def _"},
    ),
    Mending(
        "sign after return",
        "`return` is followed by `$sign`",
        "Write the value straight after the word, as in `return total`.",
        {r"^return *(?P<sign>==?|:)": "return "},
    ),
    Mending(
        "space after the f",
        "a space stands between the `f` and its string",
        'The quote follows at once, as in f"{name} wins".',
        {r"\bf +(?=\")": "f"},
        when=lambda place: "f" not in place.names or "{" in place.line.text,
    ),
    Mending(
        "missing def",
        "this looks like the first line of a function, without `def`",
        "A function begins with `def`, as in `def f(x):`.",
        {rf"^(?={OWN_NAME} *\({REST}:{END})": "def "},
        when=lambda place: (
            place.line.has_block
            and (place.line.word in place.names or not place.line.word.startswith("def"))
        ),
    ),
    Mending(
        "declaration with a value",
        "`$word` takes only names",
        "Use two lines: one that only declares the name, and then one that changes its value.",
        {rf"^((?:nonlocal|global) +{NAME}(?:, *{NAME})*) *[-+*/%]*={REST}": r"\1"},
    ),
    Mending(
        "keyword as a name",
        "`$name` is one of Python's own words",
        "It cannot be the name of a variable, a parameter or a function. Choose another.",
        {
            rf"(?:^|(?<=[(,])|(?<=, ))(?P<name>{KEYWORD})(?= *(?:[-+*]?=(?!=)|[,)]))": "_",
            rf"(?:(?<=\()|(?<=, ))(?P<name>{KEYWORD})(?=: *\w)": "_",
            rf"(?:(?<=^def )|(?<=^class )|(?<=for )|(?<= as )|(?<=\.))(?P<name>{KEYWORD})": "_",
        },
        when=lambda place: (
            place.text() not in ("True", "False", "None")
            and not (place.found.start() == 0 and place.line.has_block)
        ),
    ),
    Mending(
        "leading zero",
        "the number $found begins with a zero",
        "Leave out the zero. If it matters, as in a date or a code, use a string.",
        {r"(?<![\w.])0+[1-9]\d*\b(?!\.)": "1"},
    ),
]
# These fit in many places. The first that mends the line is named, so the narrower come first.
GUESSES = [
    Mending(
        "space in a name",
        "`$found` has a space in it",
        "A name is one word. Join its parts with an underscore, as in `high_score`.",
        {rf"{OWN_NAME} +{NAME}": "_", rf"{NAME} +{NAME} +{NAME}": "_", rf"{KEYWORD} +{NAME}": "_"},
        when=_is_one_name,
    ),
    Mending(
        "misspelt keyword",
        "`$found` is nearly one of Python's own words",
        "Check its spelling, letter by letter: def, return, if, elif, else, for, while, import.",
        {rf"{OWN_NAME}(?<=\w\w)": _keyword_for},
        when=lambda place: not _is_known(place.text(), place) and _keyword_for(place),
    ),
    Mending(
        "missing space",
        "a keyword has run into the next word, in `$found`",
        "Put a space between them.",
        {r"\b(def|class|if|elif|for|while|import|in)(\w+)": r"\1 \2"},
        when=lambda place: (
            not _is_known(place.text(), place)
            and (place.text(1) == "def" or _is_known(place.text(2), place))
        ),
    ),
    Mending(
        "space in a name",
        "`$name` has a space in it",
        "A name is one word. Join its parts with an underscore, as in `high_score`.",
        {
            rf"^(?P<name>{OWN_NAME}(?: +{NAME})+)(?= *[-+]?=(?!=))": "_",
            rf"^(?:def|class) +(?P<name>{NAME}(?: +{NAME})+)(?= *[(:])": "def _",
        },
        when=lambda place: not all(word in place.names for word in place.text("name").split()),
    ),
    Mending(
        "sign in a name",
        "`$found` cannot be a name",
        "A name has only letters, digits and underscores, and does not begin with a digit.",
        {
            rf"(?:^|(?<=^def )){NAME}(?:-{NAME})+(?= *=(?!=)|\()": "_",
            r"(?:^|(?<=^def ))\d+[^\W\d]\w*(?= *=(?!=)|\()": "_",
        },
    ),
    Mending(
        "assignment in a return",
        "`return` is followed by an assignment",
        "To compare, write ==. To change a variable, do so on a line before the `return`.",
        {rf"[-+*/]=|{EQUALS}": "=="},
        when=lambda place: place.line.word == "return" and not place.bracket,
    ),
    Mending(
        "assignment to a call",
        "the left of the = is a call",
        "Only a variable or an item can be given a value. The name goes on the left, as in "
        "`x = f()`, an item takes square brackets, as in `items[0] = x`, and == compares.",
        {rf"^{OWN_NAME}[\w.\[\]]*\([^=]*\)(?= *[-+*/]?=(?!=))": "_"},
    ),
    Mending(
        "two statements on a line",
        "this line holds two statements",
        "Give each statement a line of its own.",
        {
            rf"(?:,| and)(?= +{NAME} *[-+]?=(?!=))": ";",
            rf"(?<=[\w)\]\"]) +(?={NAME} *[-+]?=(?!=)|return\b|print\()": ";",
            rf"(?<=[\w)\]\":])\s+(?:if|for|while|else)\b.*:{END}": "",
        },
        when=lambda place: (
            not place.bracket and set("=(:") & {*place.line.code[: place.found.start()]}
        ),
    ),
    Mending(
        "assignment the wrong way round",
        "the left of the = is a value, and not a variable",
        "The variable goes on the left, and its new value on the right: `total = a + b`. "
        "To compare, write ==.",
        {rf"^((?:[\d\"]|True|False|None|{OWN_NAME}[^=,]*[-+*/%])[^=]*)=(?!=)": r"_ = \1;"},
    ),
    Mending(
        "value as a parameter",
        "a parameter is not a plain name",
        "The brackets of a `def` hold only names. Values are given when the function is called.",
        {r"(?<=[(,]) *(?:\"~*\"|-?\d[\d.]*|\[[^\]]*\]|\([\w, ]*\)|\w+(?:\[\w*\]|\.\w+))": "_"},
        when=_is_in_a_def,
    ),
    Mending(
        "parameters out of order",
        "a parameter with no default follows one that has a default",
        "Put the parameters that have a default value last.",
        {rf"(, *{NAME})(?= *[,)])": r"\1=0"},
        when=_is_in_a_def,
    ),
    Mending(
        "half a comparison",
        "a comparison has nothing on its left",
        "Each side of `and` and `or` is a whole condition, as in `x > 1 and x < 5`.",
        {r"\b(and|or) *(?=[<>]|[=!]=)": r"\1 _ "},
    ),
    Mending(
        "words of a comparison",
        "`$found` is not one of Python's comparisons",
        "They are ==, !=, <, <=, >, >=, `in`, `not in`, `is` and `is not`.",
        {
            r"\b(?:is +not +in|is +in|not +is|in +not|is +(?:not +)?[<>=!]=?)(?![\w=])": " in ",
            r"(?<=[\w)\]\"] )(?:not(?! +in\b)|equals|(?:is )?(?:greater|less) than)\b": " in ",
        },
    ),
    Mending(
        "for without in",
        "this `for` does not have the form `for name in values`",
        "Write, for instance, `for item in items:` or `for i in range(5):`.",
        {
            rf"\bfor +{NAME}(?:, *{NAME})* +(?:(?:of|=|==) +)?(?!(?:\w+,? +)*in\b)": "for _ in ",
            r"^for +(?:in +)?(?!.* in )": "for _ in ",
        },
    ),
    Mending(
        "if without else",
        "an `if` inside an expression has no `else`",
        "Write `a if condition else b`, or put the `if` on a line of its own, with a colon.",
        {r"(?<=\S)( +if\b(?:(?!\belse\b)[^:])*?)(?=\s*$| for |[)\]]\s*$)": r"\1 else _"},
    ),
    Mending(
        "import the wrong way round",
        "`from` comes after `import`",
        "Write it as in `from random import randint`.",
        {r"^import +(.+?) +from +([\w.]+)": r"from \2 import \1"},
    ),
    Mending(
        "call without brackets",
        "`$name` is followed by a value, without brackets",
        "A call puts round brackets after the function's name, as in `len(items)`.",
        {rf"(?<!except )(?P<name>{OWN_NAME}):? +(?=[\w\"])": r"\1+"},
        when=lambda place: place.text("name").endswith("Error") or place.text("name") in CALLED,
    ),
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
        when=lambda place: _are_unknown(place) and not _is_in_a_def(place),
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
        when=lambda place: place.bracket.endswith("(") and not _is_in_a_def(place),
    ),
    replace(SINGLE_EQUALS, when=lambda place: place.bracket and not _is_in_a_def(place)),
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
