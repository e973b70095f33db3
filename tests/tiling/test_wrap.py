"""Cylinders and tori. test_random_rules.py compares them with brute force."""

import numpy as np
import pytest

import packer
from packer import InputError, Puzzle
from packer.geometry.wrapping import standard
from packer.pictures.top_view import TopView

DOMINOES = {"set": "dominoes", "count": "any"}


def test_published_counts():
    for frame, wrap in (("4x5", "columns"), ("5x4", "rows")):
        found = packer.count(frame, pieces="tetrominoes", wrap=wrap)
        assert (found.raw, found.distinct) == (140, 7)
    assert packer.count("6x6", pieces=DOMINOES, wrap="both", jobs=1).raw == 90_176


def test_a_long_ring_is_swept_from_both_ends():
    """Dominoes round a band of two rows: the Lucas number, and two ways that never cross it."""
    lucas = [2, 1]
    while len(lucas) <= 60:
        lucas.append(lucas[-1] + lucas[-2])
    found = packer.count("2x60", pieces=DOMINOES, wrap="columns", solver="frontier", jobs=1)
    assert found.raw == lucas[60] + 2


def test_a_placement_is_a_set_of_cells_and_never_overlaps_itself():
    assert packer.count("1x4", pieces={"shape": "####"}, wrap="columns").raw == 1
    assert packer.count("2x3", pieces={"shape": "####"}, wrap="columns", gaps=True).raw == 0


def test_a_colouring_that_the_seam_breaks_proves_nothing():
    assert packer.count(Puzzle(frame="#.#", pieces=DOMINOES)).raw == 0
    assert packer.count(Puzzle(frame="#.#", pieces=DOMINOES, wrap="columns")).raw == 1


def test_equal_tori_have_equal_periods():
    one = standard(np.array([[4, -2, 0], [0, 6, 0]]))
    assert one == standard(np.array([[-4, -4, 0], [8, 2, 0]])) == ((4, 4, 0), (0, 6, 0))


def test_pieces_that_cover_the_same_cells_are_named():
    pieces = [{"name": "ell", "shape": "###/#.."}, {"name": "tee", "shape": "###/.#."}]
    puzzle = Puzzle(frame="###/#..", pieces=pieces, subset=True, wrap="columns")
    assert sorted(map(repr, packer.solve(puzzle))) == ["AAA\nA..\nA: ell", "AAA\nA..\nA: tee"]


def test_a_piece_that_crosses_the_seam_reaches_out_of_the_open_frame():
    view = TopView(Puzzle(frame="1x4", pieces=DOMINOES, wrap="columns"))

    def ends(patch):
        across = [x for loop in patch.loops for x, _ in loop]
        return min(across), max(across)

    assert ends(view.shape(0, (0, 1))) == (0, 2)
    assert ends(view.shape(0, (0, 3))) == (-0.3, 4.3)
    (border,) = view.borders
    assert len(border.loops) == 8
    assert all(start[1] == end[1] for start, end in border.loops)


def test_verify_knows_where_the_seam_is():
    packer.solve("3x4", pieces=DOMINOES, wrap="columns", raw=True, out="round.txt")
    flat = packer.verify("3x4", "round.txt", pieces=DOMINOES)
    assert flat.solutions - flat.invalid == 11 < flat.solutions


def test_removing_cells_keeps_the_shifts():
    rows = packer.batch(Puzzle(frame="3x3", pieces=DOMINOES, wrap="both"), remove=1)
    one = packer.count(Puzzle(frame=".##/###/###", pieces=DOMINOES, wrap="both"))
    assert [(row.raw, row.distinct) for row in rows] == 9 * [(one.raw, one.distinct)]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"wrap": True}, "wrap must be"),
        ({"frame": "AABB"}, "not divided by letters"),
        ({"frame": "40x40"}, "too large"),
        ({"frame": "hexagon 2", "grid": "hex", "pieces": "dihexes"}, "rows of one length"),
        ({"frame": "^v^", "grid": "triangle", "pieces": "diamonds"}, "as many"),
        ({"frame": "#.#/.#.#/#.#", "grid": "hex", "pieces": "dihexes"}, "even number of rows"),
        ({"pieces": {"shape": "##", "colours": "RG"}, "tell_apart": True}, "tell_apart"),
    ],
)
def test_refusals(keys, words):
    with pytest.raises(InputError, match=words):
        Puzzle(**{"frame": "2x2", "pieces": DOMINOES, "wrap": "both", **keys})
