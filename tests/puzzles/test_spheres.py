"""The sphere grid. The random puzzles compare it with brute force too."""

import itertools

import numpy as np
import pytest
from formats.test_burrtools import burrtools

import packer
from packer import InputError, Puzzle
from packer.geometry.grids import SPHERE

PAIRS = {"set": "dispheres", "count": "any"}


def figures(frame, **keys):
    found = packer.count(frame, **keys)
    return found.raw, found.distinct


def test_every_move_keeps_distances_and_each_ball_touches_twelve():
    axes = SPHERE.positions(np.eye(3, dtype=int))
    for move in SPHERE.moves:
        moved = SPHERE.positions(move.T)
        assert np.allclose(moved @ moved.T, axes @ axes.T)
    assert (len(SPHERE.moves), len(SPHERE.turns)) == (48, 24)
    assert np.linalg.norm(SPHERE.positions(SPHERE.steps), axis=1) == pytest.approx([1] * 12)


@pytest.mark.parametrize(
    ("size", "drawing", "symmetries"),
    [
        ("pyramid 3", "###/###/###|##/##|#", 8),
        ("tetrahedron 3", ".../.../###|../##/##|#/#/#", 24),
        ("octahedron 2", "../.#|##/##|#", 48),
    ],
)
def test_sizes_are_these_drawings(size, drawing, symmetries):
    pieces = [{"set": "monospheres", "count": "any"}]
    (packing,) = packer.solve(size, pieces=pieces)
    drawn = Puzzle(frame=drawing, grid="sphere", pieces=pieces)
    assert packing.model.identity() == drawn.identity()
    cells = drawn.frames[0].cells
    shapes = [
        np.unique(image - image.min(axis=0), axis=0)
        for image in cells @ SPHERE.moves.transpose(0, 2, 1)
    ]
    assert sum(np.array_equal(shape, shapes[0]) for shape in shapes) == symmetries


def test_flat_pieces_lie_in_every_plane_with_either_side_up():
    def orientations(pieces):
        puzzle = Puzzle(frame="pyramid 2", pieces=pieces)
        return sum(len(piece.orientations) for piece in puzzle.pieces)

    assert orientations("pentominoes") == 3 * 63  # the fixed ones, in three planes
    assert orientations("tetrahexes") == 4 * 44 - 6  # a bar lies in two of the four planes
    assert orientations("tetraspheres") == len(packer.pieces("fixed tetraspheres")) == 475
    assert orientations({"shape": "###|#"}) == 48


def test_a_slanting_plane_of_balls_is_the_hex_grid():
    leaning = {"frame": "1x4x7", "grid": "sphere", "pieces": "tetrahexes"}
    assert figures(Puzzle(**leaning)) == figures("tetrahexes-4x7")
    with pytest.raises(InputError, match='draw it with grid = "hex"'):
        packer.count(Puzzle(**leaning), symmetry="rotations")


def test_a_layer_of_balls_is_the_square_grid():
    assert figures("3x20", grid="sphere", pieces="pentominoes") == figures("pentominoes-3x20")


def spheres(*cubes):
    """A drawing for `burrtools` with a sphere at each (x, y, z)."""
    width, height, depth = np.max(cubes, axis=0) + 1

    def row(y, z):
        return "".join("#" if (x, y, z) in cubes else "." for x in range(width))

    return "|".join("/".join(row(y, z) for y in range(height)) for z in range(depth))


def test_burrtools_spheres_are_those_with_an_even_sum(write):
    """Three pairs fill an octahedron in 8 ways: a screw, its mirror image and their turns."""
    around = [cube for cube in itertools.product(range(3), repeat=3) if cube.count(1) == 2]
    frame = spheres(*around)
    pair = spheres((0, 0, 0), (1, 1, 0))
    file = write("p.xmpuzzle", burrtools(frame, pair, counts='count="3"', grid=2))
    assert figures(file) == figures("octahedron 2", pieces=PAIRS) == (8, 1)
    assert figures(file, symmetry="rotations") == (8, 2)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"wrap": "columns"}, "wrap is not supported on the sphere grid"),
        ({"scale": 2}, "scale has no meaning on the sphere grid"),
        ({"rules": ["fault-free"]}, "fault-free is for the square grid"),
        ({"rules": ["no-crossroads"]}, "no-crossroads is for the square grid"),
        ({"colours": "chequered"}, "sphere grid cannot be chequered"),
        ({"apart": True}, "apart=True is for the cube and square grids"),
        ({"pieces": "tetracubes"}, 'need grid="cube", not sphere'),
        ({"pieces": "one-sided tetrahexes"}, "can be turned over"),
        ({"pieces": {"shape": "#.#"}}, "do not all touch"),
        ({"grid": "cube"}, "no size on the cube grid"),
        ({"frame": "hexagon 3", "grid": "sphere"}, "no size on the sphere grid"),
        ({"frame": "pyramid 0"}, "has no cells"),
        ({"frame": "pyramid 100"}, "cells"),
    ],
)
def test_refusals(keys, message):
    keys = {"frame": "octahedron 2", "pieces": PAIRS, **keys}
    apart = keys.pop("apart", False)
    with pytest.raises(InputError, match=message):
        packer.count(Puzzle(**keys), apart=apart)
