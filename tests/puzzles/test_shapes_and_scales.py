"""The keys `scale` and `dissection`, `copies`, shapes as arrays, and the pentacubes' letters."""

import numpy as np
import pytest

import packer
from packer import InputError, Puzzle
from packer.geometry.piece_sets import piece_set

DOMINOES = {"set": "dominoes", "count": "any"}
DIAMONDS = {"set": "diamonds", "count": "any"}


@pytest.mark.parametrize(
    ("small", "scale", "large", "more"),
    [
        ("#./#?", 2, "##../##../##??/##??", {}),
        ("AB", 2, "AABB/AABB", {}),
        ("1x2x1", 2, "####/####|####/####", {"grid": "cube"}),
        ("^v", 2, ".^v^v/^v^v.", {"grid": "triangle", "pieces": DIAMONDS}),
        ("v", 3, "v^v^v/.v^v./..v..", {"grid": "triangle", "pieces": DIAMONDS}),
        ("1x2", 2, "2x4", {"start": ".aa.", "colours": "chequered"}),
    ],
)
def test_a_scaled_frame_is_the_one_that_could_be_drawn(small, scale, large, more):
    keys = {"pieces": DOMINOES, **more}
    enlarged = Puzzle(frame=small, scale=scale, **keys)
    assert enlarged.identity() == Puzzle(frame=large, **keys).identity()


def test_a_dissection_gives_its_letters_as_pieces():
    shapes = {"A": "##/#.", "B": "##/.#/.#", "C": "##", "D": "###"}
    drawn = [{"name": name, "shape": shape} for name, shape in shapes.items()]
    dissected = Puzzle(frame="3x4", pieces={"dissection": "AABB/ACCB/DDDB"})
    assert dissected.identity() == Puzzle(frame="3x4", pieces=drawn).identity()
    (copies,) = Puzzle(frame="2x2", pieces={"dissection": "12/12", "count": [0, 1]}).pieces
    assert (copies.names, copies.count) == (["1", "2"], (0, 2))


def test_dissected_triangles_point_so_that_the_pieces_hold_together():
    hexagon = {"frame": "hexagon 1", "grid": "triangle"}
    for drawing in ("ABB/ACC", ".ABB/.ACC"):
        assert packer.count(Puzzle(**hexagon, pieces={"dissection": drawing})).raw == 2


def test_copies_are_the_count_of_the_pieces():
    assert packer.count("4x4", pieces="dominoes", copies="any").raw == 36
    assert packer.count("2x2", pieces=["dominoes"], copies="8", scale=2).raw == 36


@pytest.mark.parametrize(
    ("given", "drawing", "grid"),
    [
        ([(0, 1), (1, 1)], ".#/.#", None),
        ([[0, 0], [0, 1]], "##", None),
        ({(-1, 0), (0, 0), (0, 1)}, "#./##", None),
        (np.array([[0, 0], [2, 1]]), "#./../.#", None),
        (np.array([[True, False], [True, True]]), "#./##", None),
        (np.ones((2, 3)), "2x3", None),
        ([[1, 1, 0, 1]], "##.#", None),
        (np.ones((1, 3, 2), bool), "###|###", None),
        ([(0, 0, 0), (0, 1, 0), (0, 1, 1)], "##|.#", None),
        ([(0, 0), (0, 2), (1, 1)], "#.#/.#", "hex"),
        ([(0, -1), (0, 0)], "v^", "triangle"),
    ],
)
def test_arrays_are_the_drawings_that_they_stand_for(given, drawing, grid):
    from_array = Puzzle(frame=given, pieces=[given], grid=grid)
    assert (
        from_array.identity()
        == Puzzle(frame=drawing, pieces={"shape": drawing}, grid=grid).identity()
    )
    assert (
        packer.count(
            Puzzle(frames=[given, given], pieces={"shape": given, "count": 2}, grid=grid)
        ).raw
        == 1
    )


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"scale": 0}, "scale must be"),
        ({"scale": 10**6}, "too large"),
        ({"scale": 2, "grid": "hex", "pieces": "dihexes"}, "scale has no meaning"),
        ({"pieces": {"dissection": "AA/##"}}, "a letter on each cell"),
        ({"pieces": {"dissection": "01/01"}}, "`0` may be"),
        ({"pieces": {"dissection": "AAB"}, "grid": "triangle"}, "which way"),
        ({"pieces": "dominoes", "copies": "many"}, "copies=? must be"),
        ({"pieces": DOMINOES, "copies": 2}, "`count` already"),
        ({"copies": 2}, "count of pieces="),
        ({"frame": np.array([[1, 0], [1, 1]])}, "may be coordinates or a picture"),
        ({"frame": [(0, 0), (0, 0)]}, "a cell twice"),
        ({"frame": [(0, 0), (1,)]}, "differ in length"),
        ({"frame": [(0.5, 0)]}, "whole numbers"),
        ({"frame": [(10**9, 0)]}, "too large"),
        ({"frame": []}, "needs cells"),
        ({"frame": np.zeros((2, 2), bool)}, "needs cells"),
        ({"pieces": {"set": "pentacubes", "only": ["I", "P01"]}, "grid": "cube"}, "twice"),
    ],
)
def test_refusals(keys, words):
    with pytest.raises(InputError, match=words):
        packer.load(Puzzle(frame="2x2", pieces=DOMINOES), **keys)


def test_each_pentacube_has_one_usual_letter():
    letters = piece_set("pentacubes").letters()
    assert len(letters) == len(set(letters.values())) == 29
    mirrored = {letters[name] + letters[name[:-1]] for name in letters if name.endswith("'")}
    pairs = ["J1L1", "J2L2", "J4L4", "N1S1", "N2S2", "V1V2"]
    assert sorted("".join(sorted([both[:2], both[2:]])) for both in mirrored) == pairs


def test_pentacubes_keep_their_numbers_unless_their_letters_are_asked_for():
    def names(**entry):
        puzzle = Puzzle(frame="2x2x5", pieces={"set": "pentacubes", **entry})
        return [piece.name for piece in puzzle.pieces]

    assert sorted(names(only=["x", "L3", "P01"])) == ["L3", "P01", "X"]
    assert names(without="I") == names()[1:]
