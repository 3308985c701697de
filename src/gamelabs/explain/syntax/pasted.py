"""Syntax errors in text that was pasted from a page, a word processor or Python's prompt."""

import keyword
import re
import unicodedata
from itertools import pairwise

from gamelabs.explain.syntax.fixes import Fix, PatternMatch
from gamelabs.explain.syntax.kinds import END, SyntaxFinding, SyntaxMistake
from gamelabs.explain.syntax.lines import mask
from gamelabs.program.statement_spans import is_code
from gamelabs.program.syntax_errors import refusal
from gamelabs.text import is_invisible

AS_TEXT = "Copy the code into a code editor, and save it there as plain text."
RICH_TEXT = SyntaxMistake(
    "saved as rich text",
    "the file is rich text (RTF), as TextEdit and WordPad save it",
    f"A Python file holds nothing but the code, with no fonts or colours. {AS_TEXT}",
)
WEB_PAGE = SyntaxMistake(
    "saved as a web page", "the file is a web page", f"Open it in a browser. {AS_TEXT}"
)
TRANSCRIPT = SyntaxMistake(
    "saved shell session",
    "the file is a record of a session in Python's shell",
    "In IDLE, the window with >>> is not your program. Open the lab file with File > Open, write "
    "your functions there, without >>> and without Python's answers, and save that.",
)
LOST_INDENTATION = SyntaxMistake(
    "lost indentation",
    "no line of the file is indented",
    "Pasting can drop the spaces that begin lines. Copy the code again, or indent each block.",
)
CONFLICT = SyntaxMistake(
    "merge conflict",
    "Git has put two versions of some lines into the file",
    "Keep the version that you want, and delete the other and the lines with <<<, === and >>>.",
)
SIGNATURES = {
    r"\s*\{\\rtf": RICH_TEXT,
    r"(?i)\s*<(?:!doctype html|html)": WEB_PAGE,
    r"\s*Python \d\.\d+\S* [(|].*\n(?:\[.*\n)?\s*(?:Type|Enter) ": TRANSCRIPT,
}
SPACES = "[\xa0\u2000-\u200a\u202f\u205f\u3000]"
MATHS = {"×": "*", "∗": "*", "·": "*", "⋅": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!="}
MATHS |= {"²": "**2", "³": "**3", "√": "", "½": "0.5", "∞": "0", "∈": " in ", "←": "="}


def of_whole_file(text: str) -> SyntaxFinding | None:
    """Detect a cause that affects the whole file, such as rich text or lost indentation."""
    for signature, cause in SIGNATURES.items():
        if re.match(signature, text[:1000]):
            return cause.at(text[: -len(text.lstrip())].count("\n") + 1)
    code = mask(text)
    if found := re.search(r"^<{7} ", code, re.M):
        return CONFLICT.at(text.count("\n", 0, found.start()) + 1)
    if (found := re.search(SPACES, code)) and not refusal(re.sub(SPACES, " ", text)):
        return ODD_SPACE.at(text.count("\n", 0, found.start()) + 1, found=found[0])
    rows = [(number, row) for number, row in enumerate(text.split("\n"), 1) if is_code(row)]
    numbers = [int(found[1]) for _, row in rows if (found := re.match(r" *(\d{1,4})(?!\d)", row))]
    if len(numbers) == len(rows) > 2 and all(a < b for a, b in pairwise(numbers)):
        return LINE_NUMBERS.at(rows[0][0])
    if not any(row[0].isspace() for _, row in rows):
        blocks = [n for (_, above), (n, _) in pairwise(rows) if _is_header(above)]
        return LOST_INDENTATION.at(blocks[0]) if len(blocks) > 1 else None
    return None


def _is_header(row: str) -> bool:
    return bool(re.match(r"(?:def|class|if|elif|else|for|while)\b.*:\s*$", mask(row)))


def _is_prose(place: PatternMatch) -> bool:
    """Whether the match reads as a sentence: words in a row, mostly not the program's names."""
    words = re.findall(r"[^\W\d][\w'’]*", place.text())
    own = [word for word in words if not keyword.iskeyword(word)]
    pairs = [pair for pair in pairwise(place.text().split()) if {*pair}.isdisjoint(keyword.kwlist)]
    is_statement = keyword.iskeyword(place.text().split()[0]) and (
        len(pairs) < 3 or ":" in place.text()
    )
    is_sentence = len(pairs) > 1 or (pairs and place.text()[0].isupper())
    is_known = 2 * sum(word in place.names for word in own) > len(own)
    return bool(own and is_sentence and not is_known and not is_statement)


ODD_SPACE = Fix(
    "non-breaking space",
    "$found looks like a space, but is not a plain one",
    "It came with pasted text. Type this line's spaces again, or use your editor's Replace All.",
    {SPACES: " "},
    is_certain=True,
)
LINE_NUMBERS = Fix(
    "pasted line numbers",
    "the line begins with a line number",
    "The numbers beside the code were copied with it. Delete them, and keep the indentation.",
    {r"^\d{1,4}[.:|)]?[ \t]+(?=[^\W\d]|\")": ""},
    when=lambda place: not place.line.indent.startswith(("    ", "\t")),
)
# A line that begins like one of these is not Python code, whatever else it holds.
PROMPT = Fix(
    "pasted prompt",
    "`$found` is Python's prompt, and not code",
    "When you copy an example into a file, leave out the prompt and Python's answer below it.",
    {r"^>>>|^\.\.\.(?= +\S)|^(?:In ?|Out)\[[\d ]*\]:": ""},
    is_certain=True,
)
FOREIGN = [
    PROMPT,
    Fix(
        "Markdown fence",
        "this line marks the start or the end of code in a chat or a page",
        "It was copied with the code, and is no part of it. Delete the whole line.",
        {r"^(?:```|~~~)": ""},
        is_certain=True,
    ),
    Fix(
        "a line that is not Python",
        "this is a command for a notebook or a terminal",
        "Commands such as %timeit, !pip and cd are not Python code. Leave this one out.",
        {
            r"^%%?[A-Za-z]|^!(?!\w+[(\[]|\w+ *$)[A-Za-z{]|^!(?:ls|pwd|dir)\b": "",
            r"^(?:\$ )?(?:pip3? install|python3? [\w-]|gamelabs \w|pytest [\w-]|cd [\w./~])": "",
            r"^(?:PS )?[A-Z]:\\[^>]*>": "",
        },
        is_certain=True,
    ),
]
CHARACTERS = [
    Fix(
        "curly quotes",
        "$found is not a quote that Python knows",
        "Those quotes are curly ones, which come with pasted text. Type plain ones in their place.",
        {"[“”„‟«»″]": '"', r"(?<!\w\w)[‘’‚‛´′]|[‘’‚‛´′](?!\w)": "'"},
        in_strings=True,
        # One inside a string is harmless, unless it was meant to end the string.
        when=lambda place: re.search("[“”„‟«»″‘’‚‛´′']|\"", re.sub('"~*"', "", place.line.code)),
    ),
    ODD_SPACE,
    Fix(
        "invisible difference",
        "the character $found cannot be seen",
        "Such characters come with pasted text. Delete the line, and type it again.",
        {r"[^\w -~\t\n\f]": ""},
        when=lambda place: is_invisible(place.text()),
        is_certain=True,
    ),
    Fix(
        "dash for a minus",
        "$found is a dash, and not Python's minus sign",
        "Pages and word processors turn - into a longer dash. Delete it, and type a plain -.",
        {"[‐‑‒–—―−]": "-"},
        is_certain=True,
    ),
    Fix(
        "maths sign",
        "Python does not know the sign $found",
        "Python's operators are all on the keyboard: * / ** <= >= != and the like.",
        {f"[{''.join(MATHS)}]": lambda place: MATHS[place.text()]},
        is_certain=True,
    ),
    Fix(
        "full-width punctuation",
        "$found is a wide form of a sign that Python knows",
        "Switch the keyboard to English (half-width) input, and type the sign again.",
        {
            "[！-／：-＠［-＾｀｛-～]": lambda place: unicodedata.normalize("NFKC", place.text()),
            **{"。": ".", "、": ",", "【": "[", "】": "]"},
        },
        is_certain=True,
    ),
]
NO_CODE = "If it is a note of yours, put # in front of it. Otherwise delete it."
TEXT = [
    LINE_NUMBERS,
    Fix(
        "text that is not code",
        "this line reads as ordinary text",
        NO_CODE,
        {r"^(?:[-*] |\*\*|\d+[.)] )?\**[^\W\d](?:[\w'’ ,.:;!?*`@/-]|(?<= )\([\w ,.]*\))*$": "pass"},
        in_strings=True,
        when=_is_prose,
    ),
    Fix(
        "text that is not code",
        "this line is only a row of signs",
        NO_CODE,
        {rf"^([-=*])\1\1+{END}": "pass"},
    ),
]
STRAY = Fix(
    "stray character",
    "$found means nothing to Python",
    "If it is text, it belongs between quotes. Otherwise delete it.",
    {r"[$?`!](?!=)|!(?===)|[^\x00-\x7f]": ""},
    when=lambda place: not f"a{place.text()}".isidentifier(),
    is_certain=True,
)
