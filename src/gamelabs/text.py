"""Reading text that anyone may have saved, and showing text that anyone may have written."""

import io
import re
import tokenize
import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

# Windows names the files of a zip in its older code pages.
NAME_ENCODINGS = ("ascii", "utf-8", "cp850", "cp866", "cp932", "cp949", "gb18030")
TERMINAL_CODES = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|c)")
# Controls but tab and newline, line separators, lone surrogates, and marks that reorder text.
UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# The invisible characters that are part of an emoji: one asks for colour, and one joins two.
EMOJI_MARKS = "\ufe0f\u200d"
# The card suits are left out. They are typed as plain text, so a mark on one is a mistake.
_SYMBOL = "(?![♠♥♦♣])[©®‼⁉\u2122-\u2bff〰〽㊗㊙\U0001f000-\U0001faff]\ufe0f?"
_PICTURE = f"(?:{_SYMBOL}|[0-9#*]\ufe0f?\u20e3)"
EMOJI = re.compile(f"({_PICTURE}(?:\u200d?{_PICTURE})*)")  # One or more, side by side.


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str
    binary: str  # The media type if the data is not text, or else empty.

    @property
    def is_guess(self) -> bool:
        """Whether the text is neither ASCII nor in a Unicode encoding, and so may be misread."""
        return not (self.text.isascii() or self.encoding.lower().startswith("utf-"))

    @property
    def source(self) -> str:
        """The text with `\\n` line ends, and without the marks that editors put round it."""
        return re.sub(r"\r\r\n|\r\n?", "\n", self.text.lstrip("\ufeff").rstrip("\x00\x1a"))


def decode(data: bytes, encodings: tuple[str, ...] | None = None) -> Decoded:
    """Decode a file's bytes, guessing the encoding. `encodings` limits the guesses."""
    import chardet  # Slow to import, and `--help` has no need of it.

    # With the Mac's old encodings among its guesses, chardet reads a curly apostrophe as "í".
    era = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
    if encodings or _names_a_code_page(data):
        era = chardet.EncodingEra.ALL
    found = chardet.detect(
        data, encoding_era=era, include_encodings=encodings, max_bytes=len(data) + 1
    )
    encoding = found["encoding"] or "utf-8"
    binary = "" if found["encoding"] else found["mime_type"] or ""
    return Decoded(data.decode(encoding, "replace"), encoding, binary)


def _names_a_code_page(data: bytes) -> bool:
    """Whether a `coding:` line names an encoding other than UTF-8.

    chardet obeys that line only if the encoding is among its candidates.
    """
    with suppress(SyntaxError):
        return not tokenize.detect_encoding(io.BytesIO(data).readline)[0].startswith("utf-8")
    return False


def decode_source(data: bytes) -> str:
    """Return a Python file's text, whatever encoding and line ends it was saved with."""
    return decode(data).source


def printable(text: str) -> str:
    """Return `text` with control characters escaped, so that it is safe in a terminal or file."""
    return UNSAFE.sub(lambda found: _spell(found[0]), text)


def reveal(text: str) -> str:
    """Return `text` with its invisible characters escaped, except spaces and parts of emoji."""
    parts = EMOJI.split(text)
    parts[::2] = map(_spell_invisible, parts[::2])
    return "".join(parts)


def tell_emoji_apart(message: str) -> str:
    """Escape the invisible parts of emoji that look like others in `message`, but differ."""
    without_marks = str.maketrans("", "", EMOJI_MARKS)
    forms = Counter(each.translate(without_marks) for each in set(EMOJI.findall(message)))

    def shown(found: re.Match[str]) -> str:
        has_twin = forms[found[0].translate(without_marks)] > 1
        return _spell_invisible(found[0]) if has_twin else found[0]

    return EMOJI.sub(shown, message)


def _spell_invisible(text: str) -> str:
    return "".join(_spell(c) if c != " " and is_invisible(c) else c for c in text)


def is_invisible(character: str) -> bool:
    return unicodedata.category(character)[0] in "CZ" or "\ufe00" <= character <= "\ufe0f"


def shorten(text: str, most: int) -> str:
    """Return `text`, or only its start and end if it has over `most` characters."""
    start, end = text[: most * 2 // 3].rstrip("\u200d"), text[-(most // 3) :].lstrip(EMOJI_MARKS)
    return text if len(text) <= most else f"{start} ... {end}"


def _spell(character: str) -> str:
    return ascii(character)[1:-1]


def some(names: Iterable[str], most: int = 5) -> str:
    """List the first `most` names and count the rest, as in "a, b and 3 more"."""
    names = list(names)
    separator = "; " if any("," in name for name in names[:most]) else ", "
    return separator.join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


def counted(number: float, noun: str) -> str:
    """Return a number with its noun, such as "1 file" or "2 files"."""
    return f"{number:.10g} {noun}{'' if number == 1 else 's'}"
