"""Common typing mistakes in Python. Each pattern matches in few places, so they can combine."""

import keyword
from dataclasses import replace

from gamelabs.explain.syntax.fixes import Fix, PatternMatch
from gamelabs.explain.syntax.kinds import (
    END,
    EQUALS,
    KEYWORD,
    NAME,
    OPERATOR,
    OWN_NAME,
    REST,
    SyntaxMistake,
)


def _is_in_a_condition(place: PatternMatch) -> bool:
    is_test = place.line.word in ("if", "elif", "while", "assert")
    return is_test or " if " in place.line.code[: place.found.start()]


QUOTES = [
    Fix(
        "apostrophe in a string",
        "an apostrophe ends the string too early",
        'Put double quotes round text that has an apostrophe in it, as in "it\'s".',
        {r"(?<=[\w}])'(?=(?:s|t|m|d|re|ve|ll|clock)\b)|(?<=s)'(?= \w+)": ""},
        in_strings=True,
        when=lambda place: "'" in place.line.text[: place.found.start()],
    ),
    Fix(
        "backslash in a string",
        "the backslash hides the quote that should end the string",
        "In a string, write two backslashes for one. In a path, / works on Windows too.",
        {r"(?<!\\)\\(?=[\"'])": ""},
        in_strings=True,
    ),
    Fix(
        "mismatched quotes",
        "a string begins with one kind of quote and ends with the other",
        "Use the same quote at both ends.",
        {r"(?<![\w\"'])(?:\"[^\"'\n]*'|'[^\"'\n]*\")(?=\s*(?:[-+,:)\]}%.]|\w+ |$))": '""'},
        in_strings=True,
        when=lambda place: place.line.text.count('"') % 2 and place.line.text.count("'") % 2,
    ),
]
SINGLE_EQUALS = Fix(
    "= for ==",
    "a single = stands where a comparison should",
    "One = gives a variable a value. To ask whether two things are equal, write ==.",
    {EQUALS: "=="},
    when=_is_in_a_condition,
)
UNFINISHED = Fix(
    "unfinished expression",
    "nothing follows `$found`",
    "Write the value that is missing. To go on in the next line, put brackets round it all.",
    {rf"(?<= )({OPERATOR}){END}": r"\1 _"},
)
SPLIT = SyntaxMistake(
    "condition over several lines",
    "the condition goes on below, but Python ends it with this line",
    "Put brackets round the whole condition, or write it on one line.",
)
SLIPS = [
    replace(UNFINISHED, when=lambda place: place.line.is_compound),
    Fix(
        "else with a condition",
        "`else` takes no condition",
        "`else:` covers all that is left. To test something more, write `elif`.",
        {r"^else\b:?(?!\s*(?::|$|(?:if|return|pass|print|break|continue|raise)\b))": "elif "},
        when=lambda place: place.line.has_block or place.line.code.rstrip().endswith(":"),
    ),
    Fix(
        "missing colon",
        "the colon is missing after this `$word`",
        "A line that opens a block ends with a colon.",
        {
            rf"(?<=\S)(?<![:;]){END}": ":",
            rf";{END}": ":",
            r"(?<=[\w)\]}\"])(?= +(?:return|pass|break|continue|raise|print)\b)": ":",
            r"(?<=^else)(?= +[^:\s])": ":",
        },
        when=lambda place: place.line.is_compound,
    ),
    SINGLE_EQUALS,
    Fix(
        "operator written backwards",
        "Python has no `$found`",
        "The = comes last: <= and >=.",
        {r"(?<![=<>!])=[<>](?![=<>])": "<="},
    ),
    Fix(
        "space in an operator",
        "there is a space inside `$found`",
        "Write the two signs together, as in ==, <=, != and +=.",
        {r"(?<![-+*/<>=!])([-+*/<>=!]) +=(?!=)": r"\1="},
    ),
    Fix(
        "missing condition",
        "`$word` has no condition",
        "Write what is to be tested before the colon. For all remaining cases, there is `else:`.",
        {r"^(if|elif|while|case) *(?=:|$)": r"\1 _"},
    ),
    Fix(
        "keyword in capitals",
        "Python does not know `$found`",
        "Capitals matter. Words such as def, if, else, for, return, and, or are all in lower case.",
        {r"\b[A-Z][A-Za-z]+\b": lambda place: place.text().lower()},
        when=lambda place: keyword.iskeyword(place.text().lower()),
    ),
    Fix(
        "def without brackets",
        "the function's name is not followed by brackets",
        "The parameters go in round brackets, as in `def f(x):`. With none, write `def f():`.",
        {
            rf"^(def +{NAME}) *(?=:|$)": r"\1()",
            rf"^(def +{NAME}) *[ \[]([\w, ]+)\]?(?=:)": r"\1(\2)",
        },
    ),
    Fix(
        "sign after return",
        "`return` is followed by `$sign`",
        "Write the value straight after the word, as in `return total`.",
        {r"^return *(?P<sign>==?|[:,])": "return "},
    ),
    Fix(
        "space after the f",
        "a space stands between the `f` and its string",
        'The quote follows at once, as in f"{name} wins".',
        {r"\bf +(?=\")": "f"},
        when=lambda place: "f" not in place.names or "{" in place.line.text,
    ),
    Fix(
        "missing def",
        "this looks like the first line of a function, without `def`",
        "A function begins with `def`, as in `def f(x):`.",
        {rf"^(?={OWN_NAME} *\({REST}:{END})": "def "},
        when=lambda place: (
            place.line.has_block
            and (place.line.word in place.names or not place.line.word.startswith("def"))
        ),
    ),
    Fix(
        "declaration with a value",
        "`$word` takes only names",
        "Use two lines: one that only declares the name, and then one that changes its value.",
        {rf"^((?:nonlocal|global) +{NAME}(?:, *{NAME})*) *[-+*/%]*={REST}": r"\1"},
    ),
    Fix(
        "declaration without plain names",
        "`$word` takes only plain names, with commas between them",
        "Write it as in `nonlocal a, b`. To change `a.b` or `a[0]`, no such line is needed.",
        {rf"^(nonlocal|global)\b(?! +{NAME}(?: *, *{NAME})*,?{END}) *[^\s,]{REST}": r"\1 _"},
    ),
    Fix(
        "missing name",
        "no name follows `$last`",
        "Write the name that is missing, as in `nonlocal count`, `import random` or `def f():`.",
        {
            rf"\b(?P<last>nonlocal|global|import|del|as|class)(?=:?{END})": r"\1 _",
            rf"^(?P<last>(?:nonlocal|global|import) [\w, ]+,){END}": r"\1 _",
            rf"^(?P<last>def):?{END}": "def _():",
        },
    ),
    Fix(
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
            and (place.found.start() or ("=" in place.line.code and not place.line.has_block))
        ),
    ),
    Fix(
        "leading zero",
        "the number $found begins with a zero",
        "Leave out the zero. If it matters, as in a date or a code, use a string.",
        {r"(?<![\w.])0+[1-9]\d*\b(?!\.)": "1"},
    ),
]
