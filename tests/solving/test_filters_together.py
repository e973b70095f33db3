"""Taking apart and `where=` with the other ways to count and to solve."""

import json
from collections import Counter

import pytest
from filtered import CAGED, comes_apart, is_lopsided, passing_packings

import packer


def places_of(packing):
    return frozenset(tuple(piece.cells) for piece in packing.pieces)


def test_at_most_goes_by_the_packings_that_come_apart():
    apart = len(passing_packings(CAGED, apart=True, raw=False))
    distinct = packer.count(CAGED).distinct
    assert 1 < apart < distinct
    stopped = packer.count(CAGED, apart=True, at_most=apart)
    assert (stopped.apart, stopped.at_least) == (apart, True)
    whole = packer.count(CAGED, apart=True, at_most=apart + 1)
    assert (whole.apart, whole.distinct, whole.at_least) == (apart, distinct, False)


def test_a_function_with_taking_apart():
    passing = set(map(places_of, passing_packings(CAGED, is_lopsided, apart=True)))
    raw = list(packer.solve(CAGED, where=is_lopsided, apart=True, raw=True))
    assert Counter(map(places_of, raw)) == Counter(passing) and all(each.moves for each in raw)

    classes = packer.count(CAGED, where=lambda packing: places_of(packing) in passing).distinct
    assert len(list(packer.solve(CAGED, where=is_lopsided, apart=True))) == classes
    found = packer.count(CAGED, where=is_lopsided, apart=True)
    assert (found.raw, found.apart) == (len(passing_packings(CAGED, is_lopsided)), classes)
    assert packer.count(CAGED, where=is_lopsided, apart=True, at_most=1).apart == 1


def test_draws_that_come_apart():
    drawn = list(packer.solve(CAGED, apart=True, random=True, limit=100))
    assert set(map(places_of, drawn)) == set(map(places_of, passing_packings(CAGED, apart=True)))
    assert len(drawn) == 100 and all(each.moves for each in drawn)


def test_draws_end_where_nothing_passes(monkeypatch):
    monkeypatch.setattr("packer.solving.sources._DRAWS_BEFORE_DOUBT", 3)
    assert not list(packer.solve(CAGED, random=True, where=lambda packing: False))
    stuck = packer.solve(CAGED, random=True, apart=True, where=lambda each: not comes_apart(each))
    assert not list(stuck)
    cover = packer.ExactCover([["a"], ["a", "b"], ["b"]])
    assert not list(packer.solve(cover, random=True, where=lambda choice: False))


def test_the_partitions_of_one_frame_that_come_apart(write):
    sets = [["U", "U", "X"], ["O", "I", "I", "M"]]
    name = write("some.jsonl", "".join(json.dumps({"sets": [each]}) + "\n" for each in sets))
    found = list(packer.solve(CAGED, apart=True, partitions=name, raw=True))
    expected = [
        packing
        for packing in passing_packings(CAGED, apart=True)
        if sorted(piece.name for piece in packing.pieces) in map(sorted, sets)
    ]
    assert found and Counter(map(places_of, found)) == Counter(map(places_of, expected))


@pytest.mark.parametrize("solver", ["dlx", "frontier", "sat", "beam"])
def test_best_by_a_named_method(solver):
    puzzle = packer.Puzzle(frame="4x4", pieces={"shape": ".##/##.", "count": "any"})
    found = packer.best(puzzle, solver=solver, jobs=1)
    assert found.optimal and found.covered == packer.best(puzzle, jobs=1).covered
