"""Reading text that anyone may have saved, and showing text that anyone may have written."""

import codecs
import re
import unicodedata

BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
TERMINAL_CODES = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|c)")
# Controls but tab and newline, line separators, lone surrogates, and marks that reorder text.
UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def decode_source(data: bytes) -> str:
    """A Python file's text with `\\n` line ends, whichever way an editor saved it."""
    text = _decode(data).lstrip("\ufeff").rstrip("\x00\x1a")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    if data[:200].count(0) > len(data[:200]) // 4:  # UTF-16 without its mark
        little = data[1::2].count(0) > data[::2].count(0)
        return data.decode("utf-16-le" if little else "utf-16-be", errors="replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        pass
    if declared := re.match(rb"(?:.*\n)?[ \t]*#.*?coding[:=][ \t]*([-\w.]+)", data):
        try:
            return data.decode(declared[1].decode())
        except (LookupError, ValueError):
            pass
    # A UTF-8 file with one pasted cp1252 byte keeps its other characters.
    return re.sub(
        "[\udc80-\udcff]",
        lambda stray: bytes([ord(stray[0]) & 0xFF]).decode("cp1252", errors="replace"),
        data.decode(errors="surrogateescape"),
    )


def printable(text: str) -> str:
    """`text` with control characters spelt out, so that it is safe in a terminal or a file."""
    return UNSAFE.sub(lambda found: _spell(found[0]), text)


def reveal(text: str) -> str:
    """`text` with every character that cannot be seen spelt out, a space aside."""
    return "".join(_spell(c) if c != " " and is_invisible(c) else c for c in text)


def is_invisible(character: str) -> bool:
    return unicodedata.category(character)[0] in "CZ" or "\ufe00" <= character <= "\ufe0f"


def shorten(text: str, most: int) -> str:
    """`text`, or its two ends if it has over `most` characters."""
    return text if len(text) <= most else f"{text[: most * 2 // 3]} ... {text[-(most // 3) :]}"


def _spell(character: str) -> str:
    return ascii(character)[1:-1]
