"""The CSV file that holds the rows of a family. A row is an object with a value for each column."""

import codecs
import csv
import functools
import io
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from packer.errors import InputError, printable
from packer.features.count import digits
from packer.features.families.run import OK
from packer.files import writing
from packer.files.reading import PathLike, reading

# The beginnings of the texts that a spreadsheet would not show as they are.
_NOT_PLAIN_TEXT = re.compile(
    r"""\s*(
        [=+\-@＝＋－＠]                 # a formula
      | [\d.,:/\seE%+-]+$(?<=\d|%)     # a number, a date or a time
      | (?i:true|false)$
    )""",
    re.VERBOSE,
)
_COUNTS = ("raw", "distinct", "partitions")  # the columns that can hold long numbers
_LEAST_ROUNDED = 10**15  # a spreadsheet keeps 15 digits


def _counts_among(columns: Sequence[str]) -> list[str]:
    return [column for column in columns if column in _COUNTS]


def _header(columns: Sequence[str], as_text: Sequence[str], last: Sequence[str]) -> list[str]:
    """The counts `as_text` are repeated in further columns, where no spreadsheet rounds them."""
    return [*columns, *(f"{column}_exact" for column in as_text), *last]


def is_table(path: Path, columns: Sequence[str], last: Sequence[str] = ()) -> bool:
    """Whether a file has the first line of a table with these columns. It may lack the `last`."""
    headers = [
        ",".join(_header(columns, as_text, ending)).encode()
        for as_text in ([], _counts_among(columns))
        for ending in ([], last)
    ]
    if path.suffix.lower() != ".csv" or not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as file:
            first_line = file.readline(len(codecs.BOM_UTF8 + max(headers, key=len) + b"\r\n"))
    except OSError:
        return False
    return first_line.removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n") in headers


def _has_contents(path: Path) -> bool:
    return path.is_file() and not writing.is_stream(path) and path.stat().st_size > 0


class CsvTable:
    """The output file. Making one checks that the file may be written; then use it as a context.

    While the search runs, each finished row is added to NAME.partial, which is only for looking at.
    The file itself is replaced by `write`, when all rows are there.

    The `last` columns are newer than the others. They follow even the repeated counts, so that
    every other column keeps its place.
    """

    def __init__(
        self,
        out: PathLike,
        inputs: Iterable[PathLike | None],
        command: str,
        columns: Sequence[str],
        last: Sequence[str] = (),
    ) -> None:
        self.columns = columns
        self.last = last
        self._counts = _counts_among(columns)
        self.path = writing.writable(out, (".csv",), inputs)
        if _has_contents(self.path) and not is_table(self.path, columns, last):
            cause = f"this file is not a table that `{command}` wrote; name another for the output"
            raise InputError(cause, file=out)
        target = writing.destination(self.path)
        self.partial = target.with_name(f"{target.name}.partial")
        self._partial_is_needed = False

    def __enter__(self) -> Self:
        self._lock = writing.lock_output(self.path)
        try:
            writing.start_draft(self.partial, self.path)
            self._file = open(self.partial, "w", encoding="utf-8-sig", newline="")
        except BaseException:
            self._lock.release()
            raise
        self._writer = csv.writer(self._file)
        # Whether a long count will come is not known yet.
        self._writer.writerow(_header(self.columns, self._counts, self.last))
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            self._file.close()
            if not self._partial_is_needed:
                self.partial.unlink(missing_ok=True)
        finally:
            self._lock.release()

    def show(self, rows: Sequence[object]) -> None:
        """Add finished rows to the partial file."""
        if rows:
            self._writer.writerows(self._fields(row, self._counts) for row in rows)
            self._file.flush()
            self._partial_is_needed = True

    def holds_counts(self) -> bool:
        """Whether the file has earlier rows that were counted."""
        if not _has_contents(self.path):
            return False
        with reading(self.path):
            return f",{OK},".encode() in self.path.read_bytes()

    def write(self, rows: Sequence[object]) -> None:
        buffer = io.StringIO(newline="")
        counts = (getattr(row, column) or 0 for row in rows for column in self._counts)
        as_text = self._counts if any(count >= _LEAST_ROUNDED for count in counts) else []
        writer = csv.writer(buffer)
        writer.writerow(_header(self.columns, as_text, self.last))
        writer.writerows(self._fields(row, as_text) for row in rows)
        text = buffer.getvalue()
        # Spreadsheets need the byte order mark to read UTF-8. Plain ASCII goes without it.
        encoding = "ascii" if text.isascii() else "utf-8-sig"
        with writing.replacing(self.path) as draft:
            draft.write_bytes(text.encode(encoding))
        self._partial_is_needed = False

    def _fields(self, row: object, as_text: Sequence[str]) -> list[object]:
        fields = {column: _field(getattr(row, column)) for column in self.columns}
        repeated = (fields[column] for column in as_text)
        last = (_field(getattr(row, column)) for column in self.last)
        return [*fields.values(), *(count and f"'{count}" for count in repeated), *last]


def _field(value: object) -> object:
    if isinstance(value, list) and value and isinstance(value[0], list):
        return _as_text(", ".join(map(" ".join, value)))
    if isinstance(value, list):
        return _as_text(" ".join(value))
    if isinstance(value, str):
        return _as_text(value)
    if isinstance(value, int):
        return digits(value)
    return value


@functools.lru_cache
def _as_text(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would take for a formula, a number or a date."""
    text = printable(text)
    return f"'{text}" if _NOT_PLAIN_TEXT.match(text) else text
