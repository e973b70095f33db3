"""The recipe for a new rule in docs/contributing.md, tried on one that a quarter turn breaks."""

import numpy as np
import pytest
import reference_rules
from solving.test_random_puzzles import SOLVERS

import packer
from packer.checking import rules as checking
from packer.model import rules
from packer.tiling import rule_items

NAME = "no-one-row"  # No piece lies wholly in one row.


def in_one_row(placements):
    rows = placements.frame.cells[placements.cells, 0]
    owners = np.unique(placements.owners)
    return owners[[np.ptp(rows[placements.owners == owner]) == 0 for owner in owners]]


def breach(checker, owners):
    rows = checker._frame.cells[:, 0]
    is_flat = (np.ptp(rows[owners[:-1] == owner]) == 0 for owner in set(owners) - {-1})
    return "a piece lies in one row" if any(is_flat) else None


def obeys(puzzle, frame, owners):
    return all(len({row for row, _, _ in each.cells}) > 1 for each in owners.values())


@pytest.fixture(autouse=True)
def new_rule(monkeypatch):
    monkeypatch.setitem(rules.RULES, NAME, lambda matrix: matrix[0][0] != 0)
    monkeypatch.setitem(rule_items._FILTERS, NAME, in_one_row)
    monkeypatch.setitem(checking._BREACHES, NAME, breach)
    of_brute_force = reference_rules.Rule(True, keeps=lambda move: move(1, 0, 0)[0] != 0)
    monkeypatch.setitem(reference_rules.RULES, NAME, of_brute_force)
    monkeypatch.setattr(reference_rules.Puzzle, "_no_one_row", obeys, raising=False)
    monkeypatch.setattr(reference_rules, "ON_SQUARES", [NAME])
    monkeypatch.setattr(reference_rules, "EVERYWHERE", [NAME])


@pytest.mark.parametrize("seed", range(10))
def test_random_puzzles(seed):
    keys, symmetry, expected = reference_rules.random_puzzle(seed, "square", False, True)
    puzzle = packer.Puzzle(**keys)
    found = packer.count(puzzle, symmetry=symmetry, solver=SOLVERS[seed % len(SOLVERS)], jobs=1)
    assert (found.raw, found.distinct, found.partitions) == expected, keys
    if packer.solve(puzzle, out="all.jsonl", raw=True, symmetry=symmetry):
        report = packer.verify(puzzle, "all.jsonl", symmetry=symmetry)
        assert (report.faults, report.distinct) == ([], found.distinct), keys


def test_sub_frames_that_differ_by_a_quarter_turn_are_not_swapped():
    """Upright dominoes fill 2x3 in one way, and cannot fill 3x2."""

    def raw(*frames):
        dominoes = {"set": "dominoes", "count": "any"}
        return packer.count(packer.Puzzle(frames=frames, pieces=dominoes, rules=[NAME])).raw

    assert (raw("2x3", "2x3"), raw("2x3", "3x2"), raw("3x2", "2x3")) == (1, 0, 0)


def test_the_brute_force_notices_a_move_that_is_wrongly_kept(monkeypatch):
    monkeypatch.setitem(reference_rules.RULES, NAME, reference_rules.Rule(True))
    with pytest.raises(AssertionError, match="a symmetry takes a packing to"):
        for seed in range(20):
            reference_rules.random_puzzle(seed, "square", False, True)
