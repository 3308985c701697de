"""Syntax errors that come from the habits of other languages, or of Python 2."""

from gamelabs.explain.syntax.fixes import Fix
from gamelabs.explain.syntax.kinds import END, NAME, REST
from gamelabs.explain.syntax.lines import HEADER

TYPE = r"(?:int|float|double|long|char|bool|boolean|[sS]tring|str|void|list|auto)(?:\[\])*"
MODIFIERS = r"(?:(?:public|private|protected|static|final) +)"
PYTHON_2 = "Python 2"

HABITS = [
    Fix(
        "comment of another language",
        "`$mark` does not begin a comment in Python",
        "A comment begins with #, and runs to the end of its line.",
        {
            rf"^(?P<mark>//|/\*|<!--|--(?= )|;;|;(?=(?: [^\W\d]+){{3}})){REST}": "pass",
            r"(?P<mark>/\*).*?\*/": "",
            r"(?<=[:;{,]) *(?P<mark>//).*": "",
            r"(?<= )(?P<mark>//) *[^\W\d]+ +(?!(?:if|for|and|or|in|is|else)\b)\w.*": "",
        },
    ),
    Fix(
        "Scheme",
        "this is written as in Scheme or Lisp",
        "In Python a function begins `def f(x):`, a call is `f(x)`, and a sum is `a + b`.",
        {
            rf"^\((?:define|defun|let\*?|cond|if|display|set!) {REST}": "pass",
            r"\((?:[-+*/<>=]|[<>]=)(?: +[\w.]+){2,}\)": "_",
        },
    ),
    Fix(
        "else if",
        "`$found` is not Python",
        "Python spells it as one word: `elif`.",
        {r"^(?:[eE]lse:? +if|[eE]lse_?[iI]f|elsif)\b": "elif"},
    ),
    Fix(
        "for loop of another language",
        "Python's `for` is not written like this",
        "To count, write `for i in range(n):`. To go through a list, write `for item in items:`.",
        {
            rf"^for *\(?[^;\n]*;[^;\n]*;{REST}": "for _ in _:",
            rf"^for(?:each)? *\( *(?:\w+ +)?\w+ *(?: in | of |:){REST}": "for _ in _:",
            rf"^for +\w+ *(?::?=|from ).*(?: to |:.*\w|,){REST}": "for _ in _:",
            rf"^for .*\w\.\.+\w{REST}": "for _ in _:",
            r"^for ?each\b": "for",
        },
    ),
    Fix(
        "function of another language",
        "`$word` does not begin a function in Python",
        "A function begins with `def`, as in `def f(x):`, and no type goes before a name.",
        {
            rf"^(?P<word>function|func|fun|fn|define|sub|procedure)(?= +{NAME} *\()": "def",
            rf"^(?P<word>{MODIFIERS}+\S+|{TYPE}) +{NAME} *\([^=]*$": "def _():",
        },
    ),
    Fix(
        "declaration of another language",
        "Python does not declare a name with `$found`",
        "Leave out the word before the name, as in `total = 0` or `def f(x):`.",
        {
            rf"^{MODIFIERS}*(?:var|let|const|val|local|[dD]im|{TYPE}) +(?={NAME} *[=;,])": "",
            rf"^(?:var|let|const) +(?={NAME}{END})|^{MODIFIERS}+(?=\w)": "",
            rf"(?<=[(,]) *{TYPE} +(?={NAME} *[,)=])": "",
        },
        when=lambda place: not place.bracket or place.line.code.startswith("def"),
    ),
    Fix(
        "&& or ||",
        "Python has no `$found`",
        "Write `and` for &&, and `or` for ||.",
        {"&&": " and ", r"\|\|": " or "},
        is_certain=True,
    ),
    Fix(
        "===",
        "Python has no `$found`",
        "Write == for equal, and != for not equal.",
        {r"(?<![=!])[=!]==(?!=)": "=="},
        is_certain=True,
    ),
    Fix(
        "not equal of another language",
        "Python 3 has no `$found`",
        "Write != for not equal.",
        {r"<>|=/=|(?<!\")~=|(?<![=!])=!(?= )|\bnot *==?": "!="},
    ),
    Fix(
        "! for not",
        "Python has no `!` by itself",
        "Write `not`, as in `if not done:`.",
        {r"(?<![\w)\"])!(?= *[\w(])": " not "},
    ),
    Fix(
        "++ or --",
        "Python has no `$found`",
        "Write `count += 1` or `count -= 1`, on a line of its own.",
        {r"(?<=[\w\])]) *(?:\+\+|--)(?= *(?:[;)\],:]|$))": ""},
    ),
    Fix(
        "?: for a choice",
        "Python has no `? :`",
        "Write `a if condition else b`, or an `if` statement.",
        {r"\?([^?:]+):(?!\s*$)": r" if \1 else "},
    ),
    Fix(
        "arrow function",
        "Python does not make a function with `=>`",
        "Write a `def`, or for a single expression `lambda x: x + 1`.",
        {
            rf"(?<=[=(,]) *\((?:{NAME}(?:, *{NAME})*)?\) *=>(?: *\{{{END})?": " lambda: 0,",
            rf"(?<=\w\()({NAME}) *=>(?=.*\b\1\b)": "lambda _:",
        },
    ),
    Fix(
        "catch or throw",
        "Python has no `$word`",
        "Write `raise ValueError(...)` to throw an error, and `except ValueError:` to catch one.",
        {
            r"^(?P<word>throws?)(?: +new)?\b": "raise",
            r"^(?:\} *)?(?P<word>catch)\b[^=]*$": "except:",
        },
    ),
    Fix(
        "new",
        "Python has no `new`",
        "To make an object, call its class, as in `Card()`. An empty list is `[]`.",
        {r"\bnew +(?:[A-Z][\w.]*(?:<.*>)?|int|double|char|boolean)(?=[(\[])": "_"},
    ),
    Fix(
        "braces round a block",
        "Python does not mark a block with braces",
        "End the line that opens a block with a colon, indent the block, and leave out { and }.",
        {
            rf"^({HEADER}.*?):? *\{{{END}": r"\1:",
            rf"^({HEADER}.*\)) *\{{.*\}}{END}": r"\1:",
            rf"^\}}[;\s]*$|^\{{{END}": "pass",
            r"^\} *(?=else|elif|except|finally|while)": "",
        },
        is_certain=True,
    ),
    Fix(
        "then or end",
        "Python has no `$word`",
        "A colon opens a block, and the block ends where its indentation does.",
        {
            rf"(?<=\S) +(?P<word>then|do|begin):?{END}": ":",
            r"(?<=\S) +(?P<word>then) +(?=\w)": ": ",
            rf"(?i)^(?P<word>end +(?:if|for|while|def|function)){END}": "pass",
        },
    ),
    Fix(
        PYTHON_2,
        "`print` has no brackets",
        "That is Python 2. In Python 3, print is a function: print(...).",
        {r"(?:^|(?<=: ))print(?: +(?![=(])|(?=\"))(?:>>)?([\s\S]*\S)": r"print(\1)"},
    ),
    Fix(
        PYTHON_2,
        "a comma follows the name of the error",
        'That is Python 2. Now it is `raise ValueError("why")` and `except ValueError as error:`.',
        {
            r"^(raise +[\w.]+) *,([\s\S]*\S)": r"\1(\2)",
            r"^(except +[\w.]+) *,(?= *[a-z])": r"\1 as ",
        },
    ),
]
