"""What an earlier table has counted, so that rows without figures do not take its place."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from packer.errors import printable
from packer.features.families.run import OK
from packer.files.writing import is_stream


def has_counted_any(path: Path, rows: Iterable[object], columns: Sequence[str]) -> bool:
    """Whether a .csv, .jsonl or .json file has the figures of one of some rows.

    `columns` are those that tell one row from another.
    """
    wanted = {tuple(_plain(getattr(row, column)) for column in columns) for row in rows}
    return bool(wanted) and any(
        row.get("status") == OK and tuple(_plain(row.get(column)) for column in columns) in wanted
        for row in rows_in(path)
    )


def _plain(value: object) -> str:
    """A text as it is in all formats: a table may put an apostrophe before it."""
    return printable(str(value)).lstrip("'")


def rows_in(path: Path) -> Iterator[Mapping[str, object]]:
    """The rows up to the first line that is none. In JSON, each has a line of its own."""
    if not path.is_file() or is_stream(path):
        return
    with open(path, encoding="utf-8-sig", newline="") as lines:
        try:
            if path.suffix.lower() == ".csv":
                yield from csv.DictReader(lines)
            else:
                yield from (json.loads(line.rstrip(",\r\n")) for line in lines if line[0] == "{")
        except (ValueError, csv.Error):
            return
