"""CSV files as spreadsheets save them: any separator, decimal mark and encoding."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gamelabs.errors import UsageError
from gamelabs.text import decode

# Where the list separator is a semicolon, Excel starts a new cell after each one.
FORMULA = re.compile(r"(?:^|(?<=[;\t\n]))(?=[\s\"]*[-=+@＝＋－＠])")


@dataclass
class CsvTable:
    name: str
    rows: list[list[str]]
    top: int  # The position of the header among the rows.
    separator: str
    encoding: str
    is_guess: bool  # Whether the encoding is a guess.
    preamble: str  # Excel's "sep=" line, and any surplus byte-order mark.
    newline: str

    @cached_property
    def header(self) -> list[str]:
        return [fold(title) for title in self.rows[self.top]]

    @property
    def body(self) -> list[int]:
        """Return the positions of the rows below the header that are not blank."""
        return [r for r in range(self.top + 1, len(self.rows)) if "".join(self.rows[r]).strip()]

    def cell(self, row: int, column: int) -> str:
        return self.rows[row][column].strip() if column < len(self.rows[row]) else ""

    def column(self, title: str) -> int | None:
        return self.header.index(title) if title in self.header else None

    def columns(self, titles: Iterable[str]) -> list[int]:
        """Return the positions of those `titles` that the sheet has."""
        return [self.header.index(title) for title in titles if title in self.header]

    def get(self, row: int, title: str) -> str:
        """Return a row's cell under `title`, or "" if there is no such column."""
        return self.cell(row, self.header.index(title)) if title in self.header else ""

    def put(self, row: int, column: int, cell: str) -> None:
        self.rows[row] += [""] * (column + 1 - len(self.rows[row]))
        self.rows[row][column] = cell

    @property
    def encoding_advice(self) -> str:
        """Return advice to add when a name is not found, or "" unless the encoding was guessed."""
        return advice_on(self.encoding) if self.is_guess else ""

    def error(self, message: str, row: int | None = None) -> UsageError:
        return UsageError(f"{self.name}{'' if row is None else f', row {row + 1}'}: {message}")

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        for row in self.rows:  # csv quotes a cell's line breaks only if rows end in the same.
            line = io.StringIO()
            csv.writer(line, delimiter=self.separator).writerow(row)
            text.write(line.getvalue().removesuffix("\r\n") + self.newline)
        return (self.preamble + text.getvalue()).encode(self.encoding, "replace")


def as_csv(rows: Iterable[Sequence[str]]) -> bytes:
    """Return the rows as CSV with commas and in UTF-8, which every platform reads."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def advice_on(guessed_encoding: str) -> str:
    return f" The sheet was read as {guessed_encoding}. If names look wrong, save it as CSV UTF-8."


def read_file(path: Path) -> bytes:
    if not path.is_file():
        raise UsageError(f"There is no file at {path}.")
    return path.read_bytes()


def parse_table(name: str, data: bytes, titles: Sequence[str] = ()) -> CsvTable:
    """Read a CSV file, which must have these columns, in any order and among any others."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{name} is a workbook or a zip. Save the sheet as CSV.")
    decoded = decode(data)
    text, encoding = decoded.text, decoded.encoding
    preamble = "".join(re.findall(r'\A\ufeff*(?:"?sep=."?[,;]*(?:\r\n|\n|\r))?', text)[:1])
    text = text[len(preamble) :]
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    if not (headers := [found for mark in ",;\t|" for found in _headers(text, mark, titles)]):
        example = f", such as {','.join(titles)}" if titles else ""
        raise UsageError(f"{name} has no header row{example}. Is it a CSV file?")
    _, top, _, separator = min(headers)
    newline = [*re.findall(r"\r\n|\n|\r", text)[:1], "\r\n"][0]
    table = CsvTable(name, [], top, separator, encoding, decoded.is_guess, preamble, newline)
    try:
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True):
            table.rows.append(row)
    except csv.Error:
        raise table.error("a quotation mark is out of place.", len(table.rows)) from None
    for r in table.body:
        if "".join(table.rows[r][len(table.header) :]).strip():
            advice = f'Put quotes around any cell that contains a "{separator}".'
            raise table.error(f"this row has too many cells. {advice}", r)
    if unclear := [title for title in titles if table.header.count(title) != 1]:
        raise table.error(
            f'the header needs exactly one column called "{unclear[0]}", as in {",".join(titles)}.'
        )
    return table


def _headers(
    text: str, separator: str, titles: Sequence[str]
) -> Iterator[tuple[int, int, int, str]]:
    """Yield each row that could be the header, as a tuple that is smallest for the best.

    The best has the most `titles`, then is earliest, then is widest.
    """
    for position, row in enumerate(csv.reader(io.StringIO(text, newline=""), delimiter=separator)):
        filled, known = sum(bool(cell.strip()) for cell in row), len({*map(fold, row)} & {*titles})
        if filled >= min(3, len(titles) or 3):
            yield -known, position, -filled, separator
            if known == len(titles):
                return


def decimal(cell: str) -> float | None:
    """Return the value of a cell such as 2.5 or 2,5, or None. Any mark is taken as decimal."""
    cell = fold(cell)
    return float(cell.replace(",", ".")) if re.fullmatch(r"\d+|\d*[.,]\d+", cell) else None


def number(cell: str) -> float | None:
    """Return the value of a cell such as 2.5 or 2,5, or None. 1,000 and 1.000 are ambiguous."""
    return None if re.fullmatch(r"[1-9]\d*[.,]000", fold(cell)) else decimal(cell)


def figure(value: float) -> str:
    """Format a number with at most two decimals, and no trailing zeros."""
    return f"{value:.2f}".rstrip("0").rstrip(".")


def fold(text: str) -> str:
    """Return `text` normalised for comparison: in case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def inert(cell: str) -> str:
    """Return `cell` escaped so that no spreadsheet takes it for a formula."""
    return FORMULA.sub("'", cell)


def without_guard(cell: str) -> str:
    """Undo `inert` at the start of a cell."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell[1:]) else cell
