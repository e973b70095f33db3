"""A puzzle, or a part of one, as an exact-cover problem for other programs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from packer.cover.matrix import Matrix
from packer.cover.problem import Choice, ExactCover
from packer.errors import InputError
from packer.formats.list_files import word_for
from packer.formats.loading import Loaded
from packer.model.arrangement import start_of
from packer.model.model import Model
from packer.puzzles.packing import Packing
from packer.puzzles.values import known
from packer.runs.run import Run
from packer.subframes.lists import Lists
from packer.tiling.board import NO_PIECE
from packer.tiling.items import ItemRanges
from packer.tiling.layout import Layout
from packer.tiling.tiling import Tiling
from packer.workers.algorithm_x import algorithm_x, make_plan

_COMBINATION = "combination"


@dataclass
class ExportedPart:
    matrix: Matrix
    names: list[str]  # of the items
    primary: list[bool]  # the items that stay primary even where they need not be covered
    solution: Callable[[list[int]], Packing | Choice]  # what some options stand for


def part_of(problem: Loaded, part: str | None, run: Run, ordered: bool = False) -> ExportedPart:
    """`part` is a sub-frame's name, "combination", or None for the whole.

    With `ordered`, congruent sub-frames get a list each, since a 0/1 matrix cannot use one twice.
    """
    if isinstance(problem, ExactCover):
        if part is not None:
            raise InputError("an exact-cover problem has no parts")
        return _of_exact_cover(problem)
    frame_names = [frame.name for frame in problem.frames]
    if part is not None:
        known([part], [*frame_names, _COMBINATION], "part")
    symmetry = "all" if part == _COMBINATION and not ordered else "none"
    layout = Layout(problem, symmetry, run.control, every_set=part is not None, memory=run.memory)
    if part is None:
        return _of_tiling(layout.whole, list(range(len(frame_names))), layout)
    if part == _COMBINATION:
        return _of_combination(layout, run)
    frame = frame_names.index(part)
    return _of_tiling(layout.board_of(frame).tiling, [frame], layout)


def _of_exact_cover(problem: ExactCover) -> ExportedPart:
    names = [word_for(str(item)) for item in problem.items]
    if len(set(names)) < len(names) or not all(names):
        names = [f"i{number}" for number in range(len(names))]

    def solution(options: list[int]) -> Choice:
        return Choice(problem.origin[options].tolist())

    return ExportedPart(problem.matrix, names, problem.is_primary.tolist(), solution)


def _of_tiling(swept: Tiling, frames: list[int], layout: Layout) -> ExportedPart:
    """`frames` are the consecutive sub-frames that the tiling fills."""
    model, tiling = layout.model, swept.loose()
    names = []
    for number in frames:
        frame = model.frames[number]
        prefix = f"@{frame.name}." if model.separate else "@"
        spots = frame.spots[layout.board_of(number).order, : model.grid.dimensions]
        names += [prefix + "-".join(map(str, spot)) for spot in spots.tolist()]
    names += _names_past_the_cells(model, tiling.ranges)

    # Every option must have a primary item. Where cells may stay empty, the pieces are that.
    primary = np.zeros(tiling.ranges.total, bool)
    if not tiling.matrix.low[tiling.ranges.cells].all():
        primary[tiling.cells :] = tiling.matrix.high[tiling.cells :] > 0
        primary[tiling.ranges.conditions] = False

    def solution(options: list[int]) -> Packing:
        return _packing(layout.firsts[frames[0]] + tiling.origin[options], frames, layout)

    return ExportedPart(tiling.matrix, names, primary.tolist(), solution)


def _of_combination(layout: Layout, run: Run) -> ExportedPart:
    model, lists = layout.model, Lists(layout, run, classes=False)
    frames = [frame for kind in layout.kinds for frame in kind]  # in the order of rising rows

    def solution(rows: list[int]) -> Packing:
        placements = []
        for frame, row in zip(frames, rows):
            tiling = lists.tiling_of(row)
            tree = algorithm_x(tiling.matrix, make_plan(tiling.matrix), batch=1)
            options = next(run.outputs(f"sub-frame {frame}", tree))[0]
            placements.append(layout.firsts[frame] + tiling.origin[options[options >= 0]])
        return _packing(np.concatenate(placements), frames, layout)

    names = _names_past_the_cells(model, lists.ranges)
    names += [f"@list{model.frames[kind[0]].name}" for kind in layout.kinds]
    return ExportedPart(lists.rows.matrix, names, [False] * len(names), solution)


def _names_past_the_cells(model: Model, ranges: ItemRanges) -> list[str]:
    """The pieces keep their names. All other items begin with @."""
    pieces = [word_for(piece.name).replace("@", "%40") for piece in model.pieces]
    *extras, gap = [f"@limit{number}" for number in range(ranges.extra_count + 1)]
    conditions = [f"@r{number}" for number in range(ranges.condition_count)]
    return [*pieces, "@use", *extras, *conditions, gap]


def _packing(placements: np.ndarray, frames: list[int], layout: Layout) -> Packing:
    """With the pieces that lie in these sub-frames from the start."""
    numbers = np.sort(placements[layout.pieces[placements] != NO_PIECE])
    chosen = [layout.placement(number) for number in numbers.tolist()]
    start = [
        (piece, frame, cells) for piece, frame, cells in start_of(layout.model) if frame in frames
    ]
    return Packing(layout.model, (*chosen, *start))
