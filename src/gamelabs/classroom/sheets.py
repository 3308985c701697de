"""CSV files as spreadsheets save them: any separator, decimal mark and encoding."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from gamelabs.errors import UsageError
from gamelabs.text import decode

# Where the list separator is a semicolon, Excel starts a new cell after each one.
FORMULA = re.compile(r"(?:^|(?<=[;\t\n]))(?=[\s\"]*[-=+@＝＋－＠])")


@dataclass
class Sheet:
    path: Path
    rows: list[list[str]]
    top: int  # The position of the header among the rows.
    separator: str
    encoding: str
    preamble: str  # Excel's "sep=" line, and any surplus byte-order mark.
    newline: str

    @property
    def header(self) -> list[str]:
        return [fold(title) for title in self.rows[self.top]]

    @property
    def body(self) -> list[int]:
        """The positions of the rows below the header that are not blank."""
        return [r for r in range(self.top + 1, len(self.rows)) if "".join(self.rows[r]).strip()]

    def cell(self, row: int, column: int) -> str:
        return self.rows[row][column].strip() if column < len(self.rows[row]) else ""

    @property
    def encoding_advice(self) -> str:
        """For when a name is not found, since an old code page can only be guessed."""
        if self.encoding.lower().startswith(("utf", "ascii")):
            return ""
        return f" The sheet was read as {self.encoding}. If names look wrong, save it as CSV UTF-8."

    def error(self, message: str, row: int | None = None) -> UsageError:
        return UsageError(f"{self.path}{'' if row is None else f', row {row + 1}'}: {message}")

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        for row in self.rows:  # csv quotes a cell's line breaks only if rows end in the same.
            line = io.StringIO()
            csv.writer(line, delimiter=self.separator).writerow(row)
            text.write(line.getvalue().removesuffix("\r\n") + self.newline)
        return (self.preamble + text.getvalue()).encode(self.encoding, "replace")


def read_sheet(path: Path) -> Sheet:
    if not path.is_file():
        raise UsageError(f"There is no file at {path}.")
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{path} is a workbook or a zip. Save the sheet as CSV.")
    decoded = decode(data)
    text, encoding = decoded.text, decoded.encoding
    preamble = "".join(re.findall(r'\A\ufeff*(?:"?sep=."?[,;]*(?:\r\n|\n|\r))?', text)[:1])
    text = text[len(preamble) :]
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    if not (headers := [found for mark in ",;\t|" if (found := _find_header(text, mark))]):
        raise UsageError(f"{path} has no header row. Is it a CSV file?")
    top, _, separator = min(headers)
    newline = [*re.findall(r"\r\n|\n|\r", text)[:1], "\r\n"][0]
    sheet = Sheet(path, [], top, separator, encoding, preamble, newline)
    try:
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True):
            sheet.rows.append(row)
    except csv.Error:
        raise sheet.error("a quotation mark is out of place.", len(sheet.rows)) from None
    for r in sheet.body:
        if "".join(sheet.rows[r][len(sheet.header) :]).strip():
            raise sheet.error(f'too many cells. Put quotes round any with a "{separator}".', r)
    return sheet


def _find_header(text: str, separator: str) -> tuple[int, int, str] | None:
    """The first row with three filled cells. The earliest sorts first, and then the widest."""
    for position, row in enumerate(csv.reader(io.StringIO(text, newline=""), delimiter=separator)):
        if (filled := sum(bool(cell.strip()) for cell in row)) >= 3:
            return position, -filled, separator
    return None


def number(cell: str) -> float | None:
    """The value of 2.5 or 2,5. Not of 1,000 or 1.000, where the mark could mean two things."""
    cell = fold(cell)
    plain = re.fullmatch(r"\d+|\d*[.,]\d+", cell) and not re.fullmatch(r"[1-9]\d*[.,]000", cell)
    return float(cell.replace(",", ".")) if plain else None


def figure(value: float) -> str:
    """At most two decimals, and none that are not needed."""
    return f"{value:.2f}".rstrip("0").rstrip(".")


def fold(text: str) -> str:
    """`text` as it is compared: whatever its case, spacing and way of writing accents."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def inert(cell: str) -> str:
    """`cell`, such that no spreadsheet takes it for a formula."""
    return FORMULA.sub("'", cell)
