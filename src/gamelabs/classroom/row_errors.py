"""Saying which row of a sheet an error is about."""

from collections.abc import Iterator
from contextlib import contextmanager

from gamelabs.classroom.schema import Decision, Sheet
from gamelabs.classroom.tables import advice_on
from gamelabs.errors import UsageError


@contextmanager
def at_row(sheet: Sheet, row: Decision) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        message = f"{sheet.name}{f', row {row.row}' if row.row else ''}: {error}"
        if sheet.guessed_encoding and not str(error).isascii():
            message += advice_on(sheet.guessed_encoding)
        if not sheet.is_new:
            message += (
                f" That sheet is from an earlier run. Correct it and give it with --{sheet.kind}, "
                f'or remove it with --drop-sheet "{sheet.name}".'
            )
        raise UsageError(message) from None
