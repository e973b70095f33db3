"""Features that meet, and the values that scripts pass."""

import numpy as np
import pytest

import packer
from packer import ExactCover, InputError, Puzzle
from packer.frontier.cover_tiling import CoverTiling

DOMINOES = {"set": "dominoes", "count": "any"}


def has_no_crossroads(packing):
    owners = {cell: number for number, piece in enumerate(packing.pieces) for cell in piece.cells}
    blocks = [[(r, c), (r + 1, c), (r, c + 1), (r + 1, c + 1)] for r, c in owners]
    return all(len({owners.get(cell) for cell in block} - {None}) < 4 for block in blocks)


@pytest.mark.parametrize("start", ["..../.AA./.AA.", ".AA./..../..../.BB.", "A..B/..../..../C..D"])
def test_no_crossroads_around_a_symmetric_start(start):
    pieces = [{"shape": shape, "count": "any"} for shape in ("##/##", "##")]
    pieces.append({"shape": "#", "count": [0, 4]})
    puzzle = Puzzle(frame="4x4", pieces=pieces, start=start)
    expected = packer.count(puzzle, where=has_no_crossroads).figures
    assert expected["raw"] > 0
    assert packer.count(puzzle, rules=["no-crossroads"]).figures == expected


def test_a_set_without_the_piece_that_tells_sub_frames_apart():
    bar = {"name": "bar", "shape": "###", "count": [0, 2], "in": [0]}
    frames = ["2x3", "2x3"]
    by_set = {
        each.set.count("bar"): each
        for each in packer.sets(Puzzle(frames=frames, pieces=[DOMINOES, bar]))
    }
    # Each frame has 2 distinct packings of dominoes, and without bars the frames are in no order.
    assert (by_set[0].raw, by_set[0].distinct) == (9, 3)
    assert (by_set[2].raw, by_set[2].distinct) == (3, 2)


def test_numpy_numbers_serve_as_numbers():
    two, eight = np.arange(2, 9, 6)
    puzzle = Puzzle(frame="2x2", scale=two, use=[two, eight], pieces={**DOMINOES, "count": eight})
    assert packer.count(puzzle, gaps=np.False_).raw == 36
    assert packer.count("4x4", pieces="dominoes", copies=eight).raw == 36
    assert packer.count(puzzle, at_most=two, run="run").distinct == 2
    assert len(packer.clues(puzzle, limit=two, run="cards")) == 2
    assert len(packer.cuts(puzzle, parts=two, run="cuts")) == 2


@pytest.mark.parametrize("value", [0, 2.5, "2", True])
def test_other_values_are_refused_by_name(value):
    puzzle = Puzzle(frame="4x4", pieces=DOMINOES)
    with pytest.raises(InputError, match="at_most must be"):
        packer.count(puzzle, at_most=value, where=lambda _: True)
    with pytest.raises(InputError, match="limit must be"):
        packer.clues(puzzle, limit=value)
    with pytest.raises(InputError, match="parts must be"):
        packer.cuts(puzzle, parts=value)


@pytest.mark.parametrize(("copies", "raw"), [("[0, 1]", 5), ("1..2", 6), ("2..any", 2)])
def test_a_range_of_copies(cli, copies, raw):
    result = cli("count", "2x2", "--pieces", "dominoes", "--gaps", "--copies", copies, "--json")
    assert result.json()["raw"] == raw


@pytest.mark.parametrize(
    ("rows", "raw"),
    [([[0, 1, 0], [1, 1, 1]], 8), ([[1, 1, 0], [0, 1, 1]], 8), ([[1, 1, 1], [1, 0, 0]], 16)],
)
def test_a_small_picture_in_0_and_1(rows, raw):
    assert packer.count("3x3", pieces=[np.array(rows)], gaps=True).raw == raw


def test_a_wrap_that_joins_nothing_is_not_silent(cli, write):
    from_one = [(row, column + 1) for row in range(4) for column in range(4)]
    assert packer.count(Puzzle(frame=from_one, pieces=DOMINOES, wrap="rows")).raw == 121
    with pytest.raises(InputError, match="count from 0"):
        Puzzle(frame=from_one, pieces=DOMINOES, wrap="both")
    options = "--pieces", "dominoes", "--wrap", "columns"
    assert "wrap joins no cells" in cli("count", write("dots.txt", "##.\n##.\n"), *options).err
    assert "wrap joins no cells" not in cli("count", "2x2", *options).err


def test_best_without_captions(cli, tmp_path):
    command = "best", "3x3", "--pieces", "dominoes"
    cli(*command, "--out", "with.svg")
    cli(*command, "--out", "without.svg", "--no-captions")
    assert "<text" in (tmp_path / "with.svg").read_text("utf-8")
    assert "<text" not in (tmp_path / "without.svg").read_text("utf-8")
    assert "is for pictures" in cli(*command, "--no-captions").err


def test_an_estimate_of_fault_free_packings(only_sampling):
    puzzle = Puzzle(frame="8x12", pieces=DOMINOES, rules=["fault-free"])
    estimate = packer.estimate(puzzle, jobs=1)
    assert estimate.low < estimate.high
    assert estimate.raw == pytest.approx(packer.count(puzzle).raw, rel=0.1)


@pytest.mark.parametrize("most", [29, 30])
def test_limits_that_the_cells_leave_no_room_to_pass(most):
    """Strips of one and two cells along a row. Only one packing has 30 short ones."""
    options = [[cell, "short"] for cell in range(30)]
    options += [[cell, cell + 1, "long"] for cell in range(29)]
    problem = ExactCover(options, multiplicities={"short": (0, most), "long": (0, 15)})
    assert len(CoverTiling(problem.matrix).matrix.low) == 30 + (most == 29)
    fibonacci = 1_346_269
    assert packer.count(problem, solver="frontier").raw == fibonacci - (most == 29)
