"""`where=`, for `count` and `solve`."""

import pytest
from solving.test_random_puzzles import random_puzzle

import packer

DOMINOES = {"pieces": "dominoes", "copies": "any"}


def starts_upright(packing):
    """This tells a packing from its mirror image."""
    return [(0, 0), (1, 0)] in [piece.cells for piece in packing.pieces]


def test_a_class_counts_if_any_of_its_packings_passes():
    """Of |||, |= and =|, the first two pass."""
    found = packer.count("2x3", where=starts_upright, **DOMINOES)
    assert (found.raw, found.distinct) == (2, 2)
    found = packer.count("2x3", where=lambda packing: not starts_upright(packing), **DOMINOES)
    assert (found.raw, found.distinct) == (1, 1)


def test_solutions_pass_the_test():
    for options, expected in (({}, 3), ({"raw": True}, 3), ({"random": True, "limit": 9}, 9)):
        found = list(packer.solve("2x4", where=starts_upright, **DOMINOES, **options))
        assert len(found) == expected
        assert all(map(starts_upright, found))
    assert packer.solve("4x4", where=starts_upright, out="half.txt", raw=True, **DOMINOES) == 18
    assert packer.solve("4x4", where=starts_upright, out="two.svg", limit=2, **DOMINOES) == 2


@pytest.mark.parametrize("seed", range(20))
def test_a_test_that_all_pass_changes_no_figure(seed):
    keys, symmetry, expected = random_puzzle(seed)
    found = packer.count(packer.Puzzle(**keys), symmetry=symmetry, where=lambda packing: True)
    assert (found.raw, found.distinct, found.partitions) == expected


def test_a_count_stops_at_its_bound():
    found = packer.count("6x6", where=starts_upright, at_most=2, **DOMINOES)
    assert (found.distinct, found.at_least) == (2, True)


def test_the_solutions_of_an_exact_cover_problem(write):
    problem = write("p.dlx", "a b\na\nb\na b\n")
    assert packer.count(problem, where=lambda choice: len(choice) == 2).raw == 1
    assert [list(each) for each in packer.solve(problem, where=lambda c: len(c) == 1)] == [[2]]


def test_refusals():
    with pytest.raises(packer.InputError, match="cannot be stored"):
        packer.count("2x2", where=starts_upright, run="folder", **DOMINOES)
    with pytest.raises(packer.InputError, match="must be a function"):
        packer.solve("2x2", where="upright", **DOMINOES)
