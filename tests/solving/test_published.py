"""Counts that others have published. Each puzzle's file, or docs/counting.md, names the source."""

import pytest

import packer
from packer.geometry.grids import GRIDS

SETS = {
    "ominoes": (
        "mon d tr tetr pent hex hept oct non dec",
        [1, 1, 2, 5, 12, 35, 108, 369, 1285, 4655],
    ),  # OEIS A000105
    "cubes": ("mono di tri tetra penta hexa", [1, 1, 2, 8, 29, 166]),  # A000162
    "spheres": ("mono di tri tetra penta", [1, 1, 4, 25, 210]),  # A038174
    "hexes": ("mono di tri tetra penta hexa", [1, 1, 3, 7, 22, 82]),  # A000228
    "iamonds": ("mon d tr tetr pent hex hept oct", [1, 1, 1, 3, 4, 12, 24, 66]),  # A000577
}


@pytest.mark.parametrize("family", SETS)
def test_sizes_of_the_sets(family):
    prefixes, sizes = SETS[family]
    assert [len(packer.pieces(prefix + family)) for prefix in prefixes.split()] == sizes


def test_one_sided_and_fixed_sets():
    names = [
        "one-sided pentominoes",
        "one-sided hexominoes",
        "fixed pentominoes",
        "fixed hexominoes",
        "fixed trihexes",
    ]
    assert [len(packer.pieces(name)) for name in names] == [
        18,
        60,
        63,
        216,
        11,
    ]  # A000988, A001168, A001207


@pytest.mark.parametrize(
    ("name", "raw", "distinct"),
    [
        ("pentominoes-6x10", 9356, 2339),
        ("pentominoes-5x12", 4040, 1010),
        ("pentominoes-4x15", 1472, 368),
        ("pentominoes-3x20", 8, 2),
        ("pentominoes-8x8", 520, 65),
        ("kanoodle", 371020, 92755),
        ("kanoodle-pyramid", 2448, 306),
        ("soma", 11520, 240),
        ("hexiamonds-rhombus", 624, 156),
        ("tetrahexes-4x7", 18, 9),
        ("polyhexes-hexagon", 147480, 12290),
    ],
)
@pytest.mark.parametrize("solver", ["auto", "dlx"])
def test_built_in_puzzles(name, raw, distinct, solver):
    found = packer.count(name, solver=solver)
    assert (found.raw, found.distinct, found.partitions) == (raw, distinct, None)


@pytest.mark.parametrize(
    ("frame", "pieces", "raw", "distinct"),
    [
        ("3x30", "one-sided pentominoes", 184, 46),
        ("18x5", "one-sided pentominoes", 2746512, 686628),
        ("5x10", {"shape": "####/.#..", "count": 10}, 10, 4),
        (
            "14x14",
            {"set": "dominoes", "count": "any"},
            112202208776036178000000,
            14025276099356126574624,
        ),
        ("8x8", {"set": "dominoes", "count": 32}, 12988816, 1629189),
        ("8x8", {"set": "tetrominoes", "count": "any"}, 19077209438, 2384735766),
        ("6x6", {"set": "hexominoes", "count": [0, 1]}, 185192, 23149),
    ],
)
def test_rectangles(frame, pieces, raw, distinct):
    found = packer.count(frame, pieces=pieces)
    assert (found.raw, found.distinct) == (raw, distinct)


def test_two_boxes():
    found = packer.count(packer.Puzzle(frames=["5x6", "6x5"], pieces="pentominoes"))
    assert (found.raw, found.distinct, found.partitions) == (64, 2, 1)


def test_a_strip_of_thousands_of_cells_gives_a_fibonacci_number():
    before, last = 1, 1
    for _ in range(2999):
        before, last = last, before + last
    assert packer.count("2x3000", pieces={"set": "dominoes", "count": "any"}).raw == last


def test_every_built_in_puzzle_names_its_source():
    frames = packer.frames()
    assert {read["grid"] for read in frames.values()} == set(GRIDS)
    assert all(read["source"] and read["title"] for read in frames.values())
