"""Every method against brute force, on seeded random puzzles of all five grids."""

import functools
import importlib.util
import os
import random
from pathlib import Path

import pytest
import reference
from reference_grids import GRIDS

import packer

_COUNT = int(os.environ.get("PACKER_SEEDS", 133))
SEEDS = range(-_COUNT // 7, _COUNT)  # those below 0 are for spheres
SOLVERS = ["auto", "dlx", "frontier", "sat"]
if importlib.util.find_spec("exact_cover"):
    SOLVERS.append("exact-cover")

# Seven is prime to every other step through the seeds here, so each grid meets each solver.
GRID_CYCLE = ["square", "cube", "square", "hex", "square", "triangle", "square"]


@functools.cache
def random_puzzle(seed):
    grid = "sphere" if seed < 0 else GRID_CYCLE[seed % len(GRID_CYCLE)]
    return reference.random_puzzle(seed, grid)


def is_coloured(keys):
    return bool({"B", "W"} & set("".join(keys["colours"])))


@pytest.mark.parametrize(
    ("name", "frame", "shape", "figures"),
    [
        ("square", "####/####/####/####", "##", (36, 9, None)),
        ("cube", "##/##|##/##", "##", (9, 2, None)),
        ("sphere", "../.#|##/##|#", "##", (8, 1, None)),
        ("hex", "..#.#/.#...#/..#.#", "#.#", (2, 1, None)),
        ("triangle", "..^v^v^/.^v^v^v^/.v^v^v^v/..v^v^v", "^v", (20, 6, None)),
    ],
)
def test_the_brute_force_finds_known_counts(name, frame, shape, figures):
    """Dominoes in 4x4, a cube, an octahedron and a ring; and lozenges in a hexagon of side 2."""
    grid = GRIDS[name]
    colours = dict.fromkeys(grid.cells_in(shape), reference.NO_COLOUR)
    piece = reference.Piece(colours, True, True, reference.ANY_NUMBER, None)
    cells = dict.fromkeys(grid.cells_in(frame), reference.Ground(False, reference.NO_COLOUR))
    assert reference.Puzzle(grid, [piece], [cells]).figures() == figures


@pytest.mark.parametrize("grid", GRIDS)
def test_each_grid_has_coloured_and_divided_puzzles(grid):
    puzzles = map(random_puzzle, range(-19, 70))
    packable = [keys for keys, _, (raw, _, _) in puzzles if raw and keys["grid"] == grid]
    assert any(map(is_coloured, packable))
    assert any(len(keys["frames"]) > 1 for keys in packable)


@pytest.mark.parametrize("seed", SEEDS)
def test_counts(seed):
    keys, symmetry, expected = random_puzzle(seed)
    jobs = 1 + seed % 2
    for solver in SOLVERS:
        found = packer.count(packer.Puzzle(**keys), symmetry=symmetry, solver=solver, jobs=jobs)
        assert (found.raw, found.distinct, found.partitions) == expected, (solver, keys)


@pytest.mark.parametrize("seed", SEEDS)
def test_listings_hold_each_class_once(seed):
    assert_listings_hold_each_class_once(seed, *random_puzzle(seed))


def assert_listings_hold_each_class_once(seed, keys, symmetry, figures):
    raw, distinct, _ = figures
    puzzle = packer.Puzzle(**keys)
    solver = SOLVERS[seed % len(SOLVERS)]
    for name in ("classes.txt", "classes.jsonl", "raw.jsonl"):
        is_raw = name.startswith("raw")
        written = packer.solve(puzzle, out=name, raw=is_raw, symmetry=symmetry, solver=solver)
        assert written == (raw if is_raw else distinct), keys
        if written:
            report = packer.verify(puzzle, name, symmetry=symmetry)
            assert report.faults == [], keys
            assert (report.solutions, report.distinct) == (written, distinct), keys


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_beam_draws_and_estimates(seed):
    keys, _, (raw, _, _) = random_puzzle(seed)
    puzzle = packer.Puzzle(**keys)
    by_beam = packer.solve(puzzle, out="beam.jsonl", solver="beam", limit=1)
    drawn = packer.solve(puzzle, out="draws.jsonl", random=True, limit=5, seed=abs(seed))
    assert (by_beam, drawn) == ((1, 5) if raw else (0, 0)), keys
    if raw:
        assert packer.verify(puzzle, "beam.jsonl").ok
        assert not packer.verify(puzzle, "draws.jsonl").invalid
    assert packer.estimate(puzzle).raw == raw, keys


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_lists_then_combine(seed):
    keys, symmetry, (_, _, partitions) = random_puzzle(seed)
    puzzle = packer.Puzzle(**keys)
    by_graph = packer.lists(puzzle, out="graph", symmetry=symmetry, solver="frontier")
    by_dlx = packer.lists(puzzle, out="dlx", symmetry=symmetry, solver="dlx")
    for one, other in zip(by_graph, by_dlx, strict=True):
        assert one.raw == other.raw
        assert Path(one.file).read_text("utf-8") == Path(other.file).read_text("utf-8")
    if partitions is not None:
        assert packer.combine("graph").partitions == partitions, keys


def holed_frame(dice, grid, rows, columns, layers):
    """A box in which some cells are missing, and some may stay empty."""
    weights = {"#": 12, ".": 1 + rows // 3, "?": dice.choice([0, 0, 1])}

    def line(row):
        marks = dice.choices(list(weights), list(weights.values()), k=columns)
        return "." * row + ".".join(marks) if grid == "hex" else "".join(marks)

    return "|".join("/".join(map(line, range(rows))) for _ in range(layers))


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_dropping_options_that_cut_off_cells_loses_no_packing(seed):
    """Frames too large for the brute force, against the bare matrix, which knows no neighbours."""
    dice = random.Random(seed)
    grid, size, sets = dice.choice(
        [
            ("square", (6, 7, 1), ["trominoes"]),
            ("square", (8, 8, 1), ["tetrominoes"]),
            ("square", (5, 6, 1), ["trominoes", "pentominoes"]),
            ("cube", (3, 3, 3), ["tetracubes", "tricubes"]),
            ("sphere", (3, 3, 2), ["trispheres", "tetraspheres"]),
            ("hex", (5, 6, 1), ["trihexes", "tetrahexes"]),
        ]
    )
    for _ in range(200):
        frame = holed_frame(dice, grid, *size)
        pieces = [
            {
                "set": name,
                "only": dice.sample(list(packer.pieces(name)), 2),
                "count": dice.choice(["any", [1, 8]]),
            }
            for name in sets
        ]
        puzzle = packer.Puzzle(frame=frame, pieces=pieces, grid=grid)
        raw = packer.count(puzzle, solver="frontier").raw
        if 0 < raw < 10**5:
            break
    assert raw > 0
    packer.export(puzzle, out="bare.dlx")
    assert packer.count(puzzle, solver="dlx").raw == packer.count("bare.dlx").raw == raw, puzzle


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_two_anchors_keep_the_count(seed):
    """Small pieces in odd frames often lie where a symmetry leaves them in place."""
    dice = random.Random(seed)
    frame, grid, family, filler = dice.choice(
        [
            ("5x5", "square", dice.choice(["pentominoes", "one-sided tetrominoes"]), "trominoes"),
            ("?##?/####/####/?##?", "square", "tetrominoes", "trominoes"),
            ("3x3x2", "cube", "tetracubes", "dicubes"),
            ("octahedron 3", "sphere", "tetraspheres", "trispheres"),
            ("hexagon 3", "hex", "tetrahexes", "trihexes"),
            ("hexagon 2", "triangle", "pentiamonds", "diamonds"),
        ]
    )
    for _ in range(100):
        singles = dice.sample(list(packer.pieces(family)), dice.choice([2, 3, 4]))
        pieces = [{"set": family, "only": singles}, {"set": filler, "count": "any"}]
        puzzle = packer.Puzzle(frame=frame, grid=grid, pieces=pieces)
        packer.export(puzzle, out="bare.dlx")
        raw = packer.count("bare.dlx").raw
        if raw > 0:
            break
    assert raw > 0
    assert packer.count(puzzle, solver="dlx").raw == raw, puzzle
