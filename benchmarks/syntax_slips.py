"""Plant syntax slips in right programs: `python benchmarks/syntax_slips.py [FOLDER...]`.

Each program gets one slip of each kind that fits it. A slip counts if Python refuses the result.
The folders are searched for programs, and default to `solutions/`. `--misses` prints each miss.
"""

import argparse
import random
import re
from collections import Counter
from pathlib import Path

from gamelabs.course import folders
from gamelabs.explain.syntax import describe_syntax_errors
from gamelabs.explain.syntax.lines import mask
from gamelabs.program.syntax_errors import refusal, set_aside

INDENTATION = (
    "inconsistent indentation, unexpected indent, block not indented, body at the margin, "
    "else not lined up, line between if and else"
)
# A pattern for the code, what takes its place, and the diagnoses that are true of that.
SLIPS = [
    (r":(?= *$)", "", "missing colon"),
    (r":(?= *$)", ";", "missing colon"),
    (r":(?= *$)", " {", "braces round a block"),
    (r":(?= *$)", " then", "then or end"),
    (r":(?= *$)", "：", "full-width punctuation"),
    (r"==", "=", "= for ==, assignment in a return"),
    (r"==", "===", "==="),
    (r"==|<=|>=|\+=", lambda sign: " ".join(sign), "space in an operator"),
    (r"<=|>=", lambda sign: sign[::-1], "operator written backwards"),
    (r"<=", "≤", "maths sign"),
    (r"!=", "<>", "not equal of another language"),
    (r"<", "&lt;", "HTML in the code"),
    (r"-(?!>)", "–", "dash for a minus"),
    (r"[)\]]", "", "unclosed bracket"),
    (r"[)\]]", lambda sign: sign * 2, "extra bracket"),
    (r"[(\[]", "", "extra bracket"),
    (r"[(\[]", lambda sign: sign * 2, "unclosed bracket"),
    (r"[)\]]", {")": "]", "]": ")"}.get, "mismatched brackets"),
    (r",(?= )", "", "missing comma"),
    (r"(?<= )[-+*<>](?= )", "", "missing operator, missing comma"),
    (r"(?<= )=(?= )", "", "missing operator"),
    (r'(?<=~)"', "", "unclosed quote, unclosed triple quote"),
    (r'"(?=~)', "", "unclosed quote, unopened triple quote"),
    (r'~~"(?= *\n)', "", "unclosed quote, unclosed triple quote"),
    (r'(?<![f"])"~{1,20}"', lambda text: f"“{text[1:-1]}”", "curly quotes"),
    (r'"~{1,20}"', "'it's'", "apostrophe in a string"),
    (r'"~{1,20}"', r'"C:\Users"', "backslash in a string"),
    (r'"~{1,20}"', 'f"{x"', "unmatched brace in an f-string"),
    (r"\belif\b", "else if", "else if"),
    (r"\belif\b", "elseif", "else if"),
    (r"\belif\b", "else", "else with a condition"),
    (r"\b(?:and|or)\b", {"and": "&&", "or": "||"}.get, "&& or ||"),
    (r"(?<!is )\bnot (?!in)", "!", "! for not"),
    (r" *\+= *1$", "++", "++ or --"),
    (r"\b(?:def|if|for|while|return|else)\b", str.title, "keyword in capitals"),
    (r"\b(?:return|while|import)\b", lambda w: w[:2] + w[3] + w[2] + w[4:], "misspelt keyword"),
    (r"\bdef ", "", "missing def"),
    (r"\bdef\b", "function", "function of another language"),
    (r"\braise\b", "throw", "catch or throw"),
    (r"\b in\b", "", "for without in, missing operator"),
    (r"(?<=[a-z])_(?=[a-z])", " ", "space in a name"),
    (r"(?<=  )\w+(?= = )", "class", "keyword as a name"),
    (r"(?<=  )\w+(?= = )", "var {}".format, "declaration of another language"),
    (r"(?<=  )\w+(?= = )", "{}()".format, "assignment to a call"),
    (r"(?<= )[1-9]\b", "0{}".format, "leading zero"),
    (r"(?<= )[1-9]\b", "{}x".format, "missing operator"),
    (r"(?<=  )return\b.*", "break", "break outside a loop"),
    (r"(?<=  )return ", "print ", "Python 2"),
    (r"(?<=\S)$", "  // the next step", "comment of another language"),
    (r"(?<=\S) (?=\S)", "\xa0", "non-breaking space"),
    (r"^(?=def)", "Here is my next function:\n", "text that is not code"),
    (r"^(?=def)", ">>> ", "pasted prompt"),
    (r"^ +(?=\S)", "", INDENTATION),
    (r"^ +(?=\S)", " {}".format, INDENTATION),
    (r"^ +(?=\S)", "    {}".format, INDENTATION),
    (r"^ +(?=\S)", lambda spaces: spaces[1:], INDENTATION),
    (r"^ +(?=\S)", lambda spaces: spaces[4:], INDENTATION),
    (r"^ +(?=\S)", lambda spaces: "\t" * (len(spaces) // 4), INDENTATION),
]


def planted(text, chance):
    """Each slip in one of its places: the program, the line, and the true diagnoses."""
    code = mask(text)
    for pattern, new, causes in SLIPS:
        if places := [*re.finditer(pattern, code, re.M)]:
            start, end = chance.choice(places).span()
            slip = new(text[start:end]) if callable(new) else new
            if refusal(program := text[:start] + slip + text[end:]):
                yield program, text.count("\n", 0, start) + 1, causes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[folders.ROOT / "solutions"])
    parser.add_argument("--programs", type=int, default=40, help="to draw from each folder")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    chance, counts = random.Random(options.seed), Counter()
    for folder in options.folders:
        texts = [path.read_text(encoding="utf-8") for path in sorted(folder.rglob("*.py"))]
        for text in chance.choices(
            [each for each in texts if not refusal(each)], k=options.programs
        ):
            for program, line, causes in planted(text, chance):
                first, *more = describe_syntax_errors(set_aside(program)[1])
                is_cause, is_line = first.diagnosis in causes.split(", "), first.line == line
                counts.update(slips=1, cause=is_cause, line=is_line, both=is_cause and is_line)
                counts.update(unexplained=first.diagnosis == "syntax error", repeated=bool(more))
                if options.misses and not (is_cause and is_line):
                    code = program.split("\n")[line - 1]
                    print(f"{causes[:24]} -> {first.diagnosis} {first.line - line:+}: {code!r}")
    for name, count in counts.items():
        print(f"{name:12}{count:6}{count / counts['slips']:8.1%}")


if __name__ == "__main__":
    main()
