"""`count` with `at_most`."""

import pytest

import packer


def figures(result):
    return result.raw, result.distinct, result.at_least


def test_a_count_stops_at_its_bound():
    assert figures(packer.count("tenyo", at_most=2)) == (2, 2, True)
    assert figures(packer.count("pentominoes-3x20", at_most=2)) == (2, 2, True)


def test_below_the_bound_all_figures_are_exact():
    assert figures(packer.count("pentominoes-3x20", at_most=3)) == (8, 2, False)
    assert figures(packer.count("2x30", pieces="pentominoes", at_most=2)) == (0, 0, False)


def test_the_bound_goes_by_the_symmetry_asked_for():
    assert packer.count("pentominoes-3x20", at_most=3, symmetry="rotations").at_least


def test_a_divided_frame_keeps_its_partitions():
    puzzle = packer.Puzzle(frames=["2x2", "2x3"], pieces={"set": "dominoes", "count": 5})
    whole, bounded = packer.count(puzzle), packer.count(puzzle, at_most=3)
    assert bounded.figures == whole.figures == {"raw": 6, "distinct": 2, "partitions": 1}
    assert packer.count(puzzle, at_most=2).at_least


def test_an_exact_cover_has_only_raw():
    problem = packer.ExactCover([["a"], ["b"], ["a", "b"]])
    assert figures(packer.count(problem, at_most=2)) == (2, None, True)
    assert figures(packer.count(problem, at_most=3)) == (2, None, False)


def test_a_bound_below_one_is_refused():
    with pytest.raises(packer.InputError, match="at least 1"):
        packer.count("soma", at_most=0)
