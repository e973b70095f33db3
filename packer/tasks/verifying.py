"""`verify`: checking solutions against the puzzle's own words. It shares no code with the searches."""

import collections
import functools
import hashlib
import json
import marshal
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from packer.cover.problem import ExactCover
from packer.errors import InputError
from packer.formats.files import PathLike, reading
from packer.formats.loading import load
from packer.geometry.arrangement import Placement, start_of
from packer.geometry.model import Model
from packer.geometry.shapes import moved
from packer.pictures.letters import GAP, Letters
from packer.tasks.common import Source, split_keywords

_MOST_FAULTS = 100


class Fault(Exception):
    """What is wrong with one solution."""


@dataclass
class Report:
    """`distinct` is the number of classes among the valid solutions. `faults` has the first hundred: (line, cause)."""

    solutions: int = 0
    invalid: int = 0
    duplicates: int = 0
    distinct: int = 0
    faults: list[tuple[int, str]] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.invalid and not self.duplicates


def verify(puzzle: Source, file: PathLike, *, symmetry: str = "all", **options: Any) -> Report:
    """Check each solution of a .jsonl or .txt file, and find those that occur twice."""
    problem, report = load(puzzle, **split_keywords(options)[0]), Report()
    checker = _Covers(problem) if isinstance(problem, ExactCover) else _Packings(problem, symmetry)
    seen: dict[bytes, int] = {}
    classes: set[bytes] = set()
    with reading(file), open(file, encoding="utf-8-sig") as text:
        for line, record in _records(text, Path(file).suffix.lower() == ".txt"):
            report.solutions += 1
            try:
                own, least = map(_digest, checker.check(record))
            except (Fault, KeyError, TypeError, IndexError, ValueError) as error:
                report.invalid += 1
                cause = str(error) if isinstance(error, Fault) else f"this is not in the form of a solution ({error!r})"
            else:
                classes.add(least)
                if seen.setdefault(own, line) == line:
                    continue
                report.duplicates += 1
                cause = f"a duplicate of the solution on line {seen[own]}"
            report.faults += [(line, cause)][: _MOST_FAULTS - len(report.faults)]
        if not report.solutions:
            raise InputError("there is no solution in this file")
    report.distinct = len(classes)
    return report


def _digest(form: Any) -> bytes:
    """Version 2 of marshal ignores which objects are shared."""
    return hashlib.blake2b(marshal.dumps(form, 2), digest_size=16).digest()


def _records(text: TextIO, drawn: bool) -> Iterator[tuple[int, Any]]:
    """Each solution with its first line: what its JSON holds, or the lines of its drawing."""
    block: list[str] = []
    number = 0
    for number, line in enumerate(text, 1):
        if drawn and line.strip():
            block.append(line.rstrip())
        elif block:
            yield number - len(block), block
            block = []
        elif line.strip():
            try:
                yield number, {**json.loads(line)}
            except (ValueError, TypeError, RecursionError) as error:
                raise InputError(f"not a line of JSON ({getattr(error, 'msg', error)})", number) from None
    if block:
        yield number + 1 - len(block), block


class _Covers:
    def __init__(self, problem: ExactCover) -> None:
        self.problem, matrix = problem, problem.matrix
        entries, starts = list(zip(matrix.items.tolist(), matrix.marks.tolist())), matrix.starts.tolist()
        self.options = {option: entries[a:b] for option, a, b in zip(problem.origin.tolist(), starts, starts[1:])}
        self.bounds = list(zip(matrix.low.tolist(), matrix.high.tolist()))

    def check(self, record: Any) -> tuple[object, object]:
        if isinstance(record, dict):
            chosen = sorted(record["options"])
        elif symbols := getattr(self.problem, "symbols", None):
            chosen = [cell * len(symbols) + symbols.index(digit) for cell, digit in enumerate("".join(record))]
        else:
            chosen = sorted(int(line.split(":")[0]) for line in record if line != "(no options)")
        if len(set(chosen)) < len(chosen) or not self.options.keys() >= set(chosen):
            raise Fault("it has an option twice, or one that cannot be chosen")
        entries = [entry for option in chosen for entry in self.options[option]]
        times = collections.Counter(item for item, mark in entries if mark > 0)
        times.update(item for item, _ in {entry for entry in entries if entry[1] < 0})
        for item, (low, high) in enumerate(self.bounds):
            if not low <= times[item] <= high:
                raise Fault(f"item {self.problem.items[item]!r} is covered {times[item]} times")
        return chosen, chosen


class _Packings:
    def __init__(self, model: Model, symmetry: str) -> None:
        self.model, grid = model, model.grid
        self.cells = {
            (number * model.apart, *spot[: grid.dimensions]): (number, cell)
            for number, frame in enumerate(model.frames)
            for cell, spot in enumerate(frame.spots.tolist())
        }
        self.named = {entry.name: number for number, piece in enumerate(model.pieces) for entry in piece.entries}
        self.needed = {
            (n, cell) for n, frame in enumerate(model.frames) for cell in np.flatnonzero(~frame.optional).tolist()
        }
        self.start = {(piece, frame, tuple(sorted(cells))) for piece, frame, cells in start_of(model)}
        self.confined = [n for n, piece in enumerate(model.pieces) if any(entry.frames for entry in piece.entries)]
        # The moves that take each piece to one like it, grouped by which that is.
        self.turns: dict[tuple[int, ...], list[int]] = {}
        owners = {form: n for n, piece in enumerate(model.pieces) for form in piece.orientations}
        likeness = [(piece.count, len(piece.orientations)) for piece in model.pieces] + [None]
        for move in grid.turns if symmetry == "rotations" else range(len(grid.moves)):
            others = tuple(owners.get(piece.images[move], -1) for piece in model.pieces)
            if [likeness[other] for other in others] == likeness[:-1]:
                self.turns.setdefault(others, []).append(move)
        self.codes = [
            (moved(grid, frame.cells) + 2 * frame.colours + frame.optional).tolist() for frame in model.frames
        ]
        self.fitting = functools.lru_cache(1 << 18)(self._fitting)
        self.piece = functools.lru_cache(1 << 18)(self._piece)
        self.images = functools.lru_cache(1 << 18)(self._images)
        self.numbers: dict[tuple[int, ...], int] = {}
        self.forms = functools.lru_cache(1 << 16)(self._forms)
        self.outline = functools.cache(self._outline)

    @functools.cached_property
    def letters(self) -> Letters:
        return Letters(self.model)

    def _fitting(self, piece: int, frame: int, cells: tuple[int, ...]) -> bool:
        model = self.model
        return model.pieces[piece].lies_on(model.frames[frame], np.array(cells), model.fits, model.grid)

    def _placement(self, label: str, places: list[tuple[int, int]], candidates: list[int]) -> Placement:
        frames, cells = zip(*sorted(places))
        if len(set(frames)) > 1:
            raise Fault(f"{label} lies in more than one sub-frame")
        for piece in candidates:
            if self.fitting(piece, frames[0], cells):
                return piece, frames[0], cells
        raise Fault(
            f"the cells of {label} are not a way in which {'it' if len(candidates) == 1 else 'any piece'} may lie"
        )

    def _from_json(self, record: dict[str, Any]) -> list[Placement]:
        return [
            self.piece(piece["name"], piece["frame"] if self.model.apart else 0, *map(tuple, piece["cells"]))
            for piece in record["pieces"]
        ]

    def _piece(self, name: str, drawing: int, *spots: tuple[int, ...]) -> Placement:
        if name not in self.named:
            raise Fault(f"there is no piece {name!r}")
        for spot in (spot for spot in spots if (drawing, *spot) not in self.cells):
            raise Fault(f"{name} covers {list(spot)}, which is no cell of the frame")
        return self._placement(name, [self.cells[drawing, *spot] for spot in spots], [self.named[name]])

    def _from_text(self, lines: list[str]) -> list[Placement]:
        letters = self.letters
        rows = [line.split() if len(line) > letters.width else list(line.ljust(letters.width)) for line in lines]
        if len(rows) != letters.height or any(len(row) != letters.width for row in rows):
            raise Fault(f"a drawing here has {letters.height} rows of {letters.width}")
        marks, groups = [mark for row in rows for mark in row], collections.defaultdict(list)
        for frame, places in enumerate(letters.places):
            for cell, place in enumerate(places):
                groups[marks[place]].append((frame, cell))
                marks[place] = "."
        if set(marks) - set(" .|"):
            raise Fault("a piece lies outside the frame")
        placements: list[Placement] = []
        for label in sorted(groups.keys() - {GAP, ".", " "}):
            # Pieces that differ only in colour may both fit: prefer the one named, and then one that is still missing.
            used = collections.Counter(piece for piece, _, _ in placements)
            ranks = {n: (piece.name != label, used[n] >= piece.count[0]) for n, piece in enumerate(self.model.pieces)}
            placements.append(self._placement(label, groups[label], sorted(ranks, key=ranks.__getitem__)))
        return placements

    def check(self, record: Any) -> tuple[object, object]:
        """The solution in a form of its own, and in one that its whole class shares."""
        model = self.model
        placements = sorted(self._from_json(record) if isinstance(record, dict) else self._from_text(record))
        covered = [(frame, cell) for _, frame, cells in placements for cell in cells]
        if len(once := set(covered)) < len(covered):
            raise Fault(f"two pieces cover {self._spot(*collections.Counter(covered).most_common(1)[0][0])}")
        for frame, cell in sorted(self.needed - once):
            raise Fault(f"the cell {self._spot(frame, cell)} is empty")
        if not self.start <= set(placements):
            raise Fault("a piece of `start` is not in its place")
        copies = collections.Counter(piece for piece, _, _ in placements)
        for number, piece in enumerate(model.pieces):
            if not piece.count[0] <= copies[number] <= piece.count[1]:
                raise Fault(f"{piece.name} is used {copies[number]} times")
        parts = [tuple(each for each in placements if each[1] == frame) for frame in range(len(model.frames))]
        for number, (frame, part) in ((n, pair) for n in self.confined for pair in enumerate(parts)):
            low, high = model.pieces[number].count_in(frame)
            if not low <= (here := sum(piece == number for piece, _, _ in part)) <= high:
                raise Fault(f"{model.pieces[number].name} is used {here} times in sub-frame {model.frames[frame].name}")
        if model.use and not model.use[0] <= len(placements) <= model.use[1]:
            raise Fault(f"it has {len(placements)} pieces")
        if model.max_gaps is not None and len(self.cells) - len(covered) > model.max_gaps:
            raise Fault("too many cells are empty")
        return placements, min(sorted(forms) for forms in zip(*(self.forms(*pair) for pair in enumerate(parts))))

    def _spot(self, frame: int, cell: int) -> list[int]:
        return self.model.frames[frame].spots[cell, : self.model.grid.dimensions].tolist()

    def _outline(self, frame: int) -> list[tuple[bytes, list[int]]]:
        """For each turn: the least picture of the empty sub-frame with what it may hold, and the moves that give it."""
        found = []
        for others, moves in self.turns.items():
            limits = sorted((other, piece.count_in(frame)) for other, piece in zip(others, self.model.pieces))
            pictures = {move: sorted(self.codes[frame][move]) for move in moves}
            least = min(pictures.values())
            found.append((_digest((least, limits)), [move for move in moves if pictures[move] == least]))
        return found

    def _images(self, placement: Placement) -> dict[int, int]:
        """A number for the placement after each move, the same for equal pictures."""
        piece, frame, cells = placement
        return {
            move: self.numbers.setdefault(
                (others[piece], placement in self.start, *sorted(self.codes[frame][move][cell] for cell in cells)),
                len(self.numbers),
            )
            for others, moves in self.turns.items()
            for move in moves
        }

    def _forms(self, frame: int, part: tuple[Placement, ...]) -> list[tuple[bytes, list[int]]]:
        """For each turn, the least picture of a filled sub-frame."""
        images = list(map(self.images, part))
        return [
            (outline, min(sorted([each[move] for each in images]) for move in moves))
            for outline, moves in self.outline(frame)
        ]
