"""Exact-cover problems as text: Knuth's DLX format, and the dialect with `//` comments, `\\` and `A[1:2]`."""

import re
from collections.abc import Hashable, Iterator, Sequence

from packer.cover.matrix import Matrix
from packer.cover.problem import ExactCover, OptionError
from packer.errors import InputError

_COUNTED = re.compile(r"(?:(\d{1,9}):)?(\d{1,9})\|(.+)|(.+)\[(?:(\d{1,9}):)?(\d{1,9})\]")


def _lines(text: str) -> tuple[Sequence[int], list[list[str]]]:
    """The words of each line that is no comment, and its number."""
    rows = (re.sub(r"(?:^|(?<=\s))//.*", "", text) if "//" in text else text).split("\n")
    if "\\" in text:
        for n in reversed(range(len(rows) - 1)):
            if rows[n].rstrip().endswith("\\"):
                rows[n], rows[n + 1] = f"{rows[n].rstrip()[:-1]} {rows[n + 1]}", ""
    words = list(map(str.split, rows))
    if all(words[:-1]) and not rows[0].lstrip().startswith("|") and "|" not in text[len(rows[0]) :]:
        return range(1, len(words) + 1), words if words[-1] else words[:-1]
    numbers = [n for n, row in enumerate(words, 1) if row and row[0][0] != "|"]
    return numbers, [words[n - 1] for n in numbers]


def parse_dlx(text: str) -> ExactCover:
    numbers, rows = _lines(text)
    if not rows:
        raise InputError("there is no line of items")
    header = rows[0]
    bar = header.index("|") if "|" in header else len(header)
    primary, secondary, multiplicities = header[:bar], header[bar + 1 :], dict[Hashable, int | tuple[int, int]]()
    for place, word in enumerate(primary if re.search(r"[|\]]", "".join(primary)) else ()):
        if found := _COUNTED.fullmatch(word):
            name, low, high = found.group(3, 1, 2) if found[3] else found.group(4, 5, 6)
            if found[3] or not any(word in row for row in rows[1:]):
                primary[place], multiplicities[name] = name, (int(low or high), int(high))
    names = primary + secondary
    if len(set(names)) < len(names) or re.search("[|:]", "".join(names)):
        seen: set[str] = set()
        for name in names:
            if name in seen or "|" in name or ":" in name:
                cause = "is listed twice" if name in seen else "cannot be an item: names hold no `:`, and one `|` stands alone"
                raise InputError(f"{name!r} {cause}", numbers[0])
            seen.add(name)
    try:
        return ExactCover(rows[1:], secondary, primary, multiplicities)
    except InputError as error:
        error.line = numbers[error.option + 1 if isinstance(error, OptionError) else 0]
        raise


def dlx_lines(matrix: Matrix, names: Sequence[str], primary: Sequence[bool]) -> Iterator[str]:
    """`primary` marks the items that stay primary although they need not be covered."""
    if (matrix.marks > 1).any() or (matrix.repeat and not _chosen_once(matrix)):
        raise InputError("the DLX format cannot say that a row holds two copies or is used twice: export .cnf or .smt2")
    first, second = [], []
    for name, low, high, kept in zip(names, matrix.low.tolist(), matrix.high.tolist(), primary):
        if low or kept or high > 1:
            first.append(name if low == high == 1 else f"{high}|{name}" if low == high else f"{low}:{high}|{name}")
        elif high:
            second.append(name)
    yield " ".join([*first, *(["|", *second] if second else [])])
    words = [names[item] + (f":{-mark}" if mark < 0 else "") for item, mark in zip(matrix.items.tolist(), matrix.marks.tolist())]
    starts = matrix.starts.tolist()
    yield from (" ".join(words[start:end]) for start, end in zip(starts, starts[1:]))


def _chosen_once(matrix: Matrix) -> bool:
    return len(set(matrix.owners[matrix.high[matrix.items] == 1].tolist())) == len(matrix)
