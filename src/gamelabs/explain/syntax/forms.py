"""Guesses at a statement or an expression that has the wrong form."""

from gamelabs.explain.syntax.fixes import Fix
from gamelabs.explain.syntax.kinds import END, EQUALS, NAME, OWN_NAME

CALLED = ("len", "range", "input", "int", "float", "abs", "sorted", "print", "append")
GUESSES = [
    Fix(
        "assignment in a return",
        "`return` is followed by an assignment",
        "To compare, write ==. To change a variable, do so on a line before the `return`.",
        {rf"[-+*/]=|{EQUALS}": "=="},
        when=lambda place: place.line.word == "return" and not place.bracket,
    ),
    Fix(
        "assignment to a call",
        "the left of the = is a call",
        "Write `x = f()` to keep a result, `items[0] = x` to change an item, or == to compare.",
        {rf"^{OWN_NAME}[\w.\[\]]*\([^=]*\)(?= *[-+*/]?=(?!=))": "_"},
    ),
    Fix(
        "two statements on a line",
        "this line holds two statements",
        "Give each statement a line of its own.",
        {
            rf"(?:,| and)(?= +{NAME} *[-+]?=(?!=))": ";",
            rf"(?<=[\w)\]\"]) +(?={NAME} *[-+]?=(?!=)|return\b|print\()": ";",
            rf"(?<=[\w)\]\":])\s+(?:if|for|while|else)\b.*:{END}": "",
            r"(?<=[\w)\]\"])\s+else *:.*": "",
        },
        when=lambda place: (
            not place.bracket and set("=(:") & {*place.line.code[: place.found.start()]}
        ),
    ),
    Fix(
        "assignment the wrong way round",
        "the left of the = is a value, and not a variable",
        "The variable goes on the left, as in `total = a + b`. To compare, write ==.",
        {rf"^((?:[\d\"]|True|False|None|{OWN_NAME}[^=,]*[-+*/%])[^=]*)=(?!=)": r"_ = \1;"},
    ),
    Fix(
        "value as a parameter",
        "a parameter is not a plain name",
        "The brackets of a `def` hold only names. Values are given when the function is called.",
        {r"(?<=[(,]) *(?:\"~*\"|-?\d[\d.]*|\[[^\]]*\]|\([\w, ]*\)|\w+(?:\[\w*\]|\.\w+))": "_"},
        when=lambda place: place.line.word == "def",
    ),
    Fix(
        "words of a comparison",
        "`$found` is not one of Python's comparisons",
        "They are ==, !=, <, <=, >, >=, `in`, `not in`, `is` and `is not`.",
        {
            r"\b(?:is +not +in|is +in|not +is|in +not|is +(?:not +)?[<>=!]=?)(?![\w=])": " in ",
            r"(?<=[\w)\]\"] )(?:not(?! +in\b)|equals|(?:is )?(?:greater|less) than)\b": " in ",
        },
    ),
    Fix(
        "for without in",
        "this `for` does not have the form `for name in values`",
        "Write, for instance, `for item in items:` or `for i in range(5):`.",
        {
            rf"\bfor +{NAME}(?:, *{NAME})* +(?:(?:of|=|==) +)?(?!(?:\w+,? +)*in\b)": "for _ in ",
            r"^for +(?:in +)?(?!.* in )": "for _ in ",
        },
    ),
    Fix(
        "call without brackets",
        "`$name` is followed by a value, without brackets",
        "A call puts round brackets after the function's name, as in `len(items)`.",
        {rf"(?<!except )(?P<name>{OWN_NAME}):? +(?=[\w\"])": r"\1+"},
        when=lambda place: place.text("name").endswith("Error") or place.text("name") in CALLED,
    ),
]
