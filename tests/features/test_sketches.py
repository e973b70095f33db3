"""Drawings as cells and back, on every grid."""

import itertools
import random

import pytest

import packer
from packer import Sketch

GRIDS = packer.grids()


def random_sketch(grid, chance):
    layers = range(-1, 2) if grid["dimensions"] == 3 else [0]
    spots = [
        spot
        for spot in itertools.product(range(-2, 2), range(-3, 3), layers)
        if ",".join(str(number % 2) for number in spot) in grid["outlines"]
    ]
    spots = chance.sample(spots, chance.choice([1, 2, 3, len(spots) // 2]))
    marks = chance.choice(["#", "#?", "Ab"] if grid["letters"] else ["#", "#?"])
    cells = {spot: marks[number % len(marks)] for number, spot in enumerate(spots)}
    if len(spots) == 1:
        cells[spots[0]] = "#"
    start = {spot: chance.choice("FX") for spot in spots if chance.random() < 0.4}
    return Sketch(grid["name"], cells, {"start": start})


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
def test_a_sketch_reads_back_the_same(grid):
    chance = random.Random(1)
    for _ in range(150):
        sketch = random_sketch(grid, chance)
        read = Sketch.read(sketch.text(), sketch.grid, start=sketch.overlay_text("start"))
        shift = [new - old for new, old in zip(min(read.cells), min(sketch.cells))]
        for old, new in (
            (sketch.cells, read.cells),
            (sketch.overlays["start"], read.overlays["start"]),
        ):
            assert {tuple(map(sum, zip(spot, shift))): mark for spot, mark in old.items()} == new
        if grid["name"] in ("hex", "triangle"):  # an odd step would turn the triangles over
            assert (shift[0] + shift[1]) % 2 == 0


def test_a_margin_of_dots_is_kept():
    assert Sketch.read("..../.##.", "square").text() == "....\n.##.\n"


def test_the_pieces_of_a_set():
    assert list(Sketch.of_set("tetrominoes", without=["o"])) == ["I", "L", "S", "T"]
    assert Sketch.of_set("pentominoes")["U"].text() == "#.#\n###\n"


def test_each_grid_has_its_sets_and_rules():
    assert GRIDS["cube"]["sets"]["pentominoes"] == "square"
    assert "pentominoes" not in GRIDS["hex"]["sets"]
    assert [name for name, grid in GRIDS.items() if "fault-free" in grid["rules"]] == ["square"]
