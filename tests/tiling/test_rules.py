"""The rules: published counts, the checker, and refusals. See also test_random_rules.py."""

import pytest
import reference_rules
from solving.test_random_puzzles import GRID_CYCLE

import packer
from packer import InputError, Puzzle

DOMINOES = {"set": "dominoes", "count": "any"}
SQUARES = {"set": "monominoes", "count": "any"}


@pytest.mark.parametrize(
    ("frame", "rule", "distinct"),
    [
        ("6x10", "no-crossroads", 563),
        ("5x12", "no-crossroads", 325),
        ("3x20", "no-crossroads", 2),
        ("6x10", "touch-rim", 2),
    ],
)
@pytest.mark.parametrize("solver", ["dlx", "frontier"])
def test_pentominoes(frame, rule, distinct, solver):
    found = packer.count(frame, pieces="pentominoes", rules=rule, solver=solver, jobs=1)
    assert (found.raw, found.distinct) == (4 * distinct, distinct)


@pytest.mark.parametrize(("frame", "raw"), [("6x6", 0), ("8x8", 25_506), ("10x10", 1_759_280_998)])
def test_fault_free_dominoes(frame, raw):
    assert packer.count(frame, pieces=DOMINOES, rules="fault-free", jobs=1).raw == raw


@pytest.mark.parametrize(("rule", "raw"), [("no-shared-sides", 5_598_861), ("no-contact", 202_841)])
def test_single_squares_that_keep_apart(rule, raw):
    """The independent sets of the 6x6 grid (OEIS A006506), and of its kings (OEIS A063443)."""
    assert packer.count("6x6", pieces=SQUARES, gaps=True, rules=rule, jobs=1).raw == raw


def test_a_piece_on_one_diagonal_is_no_crossroads():
    """Only three pieces meet where a piece touches itself at a corner."""
    for hole in ("###/#.#/##.", "###/#.#/.##"):
        keys = {"frame": "3x3", "pieces": [{"shape": hole, "rotations": False}, SQUARES]}
        assert packer.count(Puzzle(**keys, rules="no-crossroads")).raw == 1


def test_the_middle_of_a_cube_and_the_edge_of_a_hole():
    single = {"pieces": {"shape": "#"}, "gaps": True, "rules": "touch-rim"}
    assert packer.count("3x3x3", **single).raw == 26
    assert packer.count(Puzzle(frame="#####/#####/##.##/#####/#####", **single)).raw == 16 + 4


@pytest.mark.parametrize(
    ("rule", "start"),
    [
        ("touch-rim", ".../.a./..."),
        ("no-shared-sides", "ab"),
        ("no-contact", "a./.b"),
        ("no-crossroads", "ab/cd"),
    ],
)
def test_a_start_that_breaks_a_rule_leaves_no_packing(rule, start):
    puzzle = Puzzle(frame="3x3", pieces=SQUARES, gaps=True, start=start, rules=rule)
    for solver in ("dlx", "frontier", "sat"):
        found = packer.count(puzzle, solver=solver)
        assert found.raw == 0
        assert rule in found.reason
    assert list(packer.solve(puzzle)) == []


@pytest.mark.parametrize("seed", range(100, 114))
def test_the_checker_passes_just_the_packings_that_obey(seed):
    grid = GRID_CYCLE[seed % len(GRID_CYCLE)]
    keys, symmetry, (raw, distinct, _) = reference_rules.random_puzzle(seed, grid, seed % 2, True)
    packer.solve(Puzzle(**{**keys, "rules": None}), raw=True, out="all.jsonl")
    report = packer.verify(Puzzle(**keys), "all.jsonl", symmetry=symmetry)
    assert (report.solutions - report.invalid, report.distinct) == (raw, distinct), keys
    assert all("breaks the rule" in cause for _, cause in report.faults)


def test_pieces_that_are_told_apart_by_their_colours():
    """Of the 36 packings of 4x4 by dominoes, 2 have no crossroads. Each domino can turn round."""
    piece = {"shape": "##", "colours": "RG", "count": 8}
    puzzle = Puzzle(frame="4x4", pieces=piece, tell_apart=True, rules="no-crossroads")
    assert packer.count(puzzle).raw == 2 * 2**8
    packer.solve(puzzle, out="turned.jsonl")
    assert packer.verify(puzzle, "turned.jsonl").distinct == packer.count(puzzle).distinct


def test_rules_and_wrap_are_part_of_a_puzzle_only_where_they_are_given():
    def identity(**keys):
        return Puzzle(frame="4x4", pieces=DOMINOES, **keys).identity()

    assert identity(rules=[]) == identity(scale=1) == identity()
    assert identity(rules=["touch-rim", "fault-free"]) == identity(
        rules=["fault-free", "touch-rim"]
    )
    assert len({identity(), identity(rules="touch-rim"), identity(wrap="rows")}) == 3


def test_sub_frames_that_do_not_touch_obey_by_themselves():
    assert packer.count(Puzzle(frame="AA.BB/AA.BB", pieces=SQUARES, rules="no-crossroads")).raw == 0
    assert packer.count(Puzzle(frame="AA.BB/AA.BB", pieces=DOMINOES, rules="touch-rim")).raw == 4


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"rules": "no-crossroad"}, "did you mean 'no-crossroads'"),
        ({"rules": "no-crossroads", "frame": "2x2x2"}, "not for the cube grid"),
        ({"rules": "fault-free", "grid": "hex", "pieces": "dihexes"}, "not for the hex grid"),
        ({"rules": "no-contact", "frame": "AA../..BB"}, "write the sub-frames as `frames`"),
        ({"rules": "fault-free", "frame": "AA.BB"}, "write the sub-frames as `frames`"),
        ({"rules": "fault-free", "pieces": {"shape": "#.#"}}, "which lines cut piece p1"),
        ({"rules": "touch-rim", "wrap": "both"}, "needs a rim"),
    ],
)
def test_refusals(keys, words):
    with pytest.raises(InputError, match=words):
        Puzzle(**{"frame": "2x2", "pieces": DOMINOES, **keys})


def test_the_pentominoes_fit_10x10_without_a_shared_side():
    puzzle = Puzzle(frame="10x10", pieces="pentominoes", gaps=True, rules="no-shared-sides")
    assert packer.solve(puzzle, out="apart.txt", limit=1, jobs=1) == 1
    assert packer.verify(puzzle, "apart.txt").ok
