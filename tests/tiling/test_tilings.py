"""Placements, the ranges of items, and the guards against a symmetry that is none."""

import dataclasses
import itertools
import random

import pytest

import packer
from packer import Puzzle
from packer.model.model import Model
from packer.runs.units import Control
from packer.tiling import constraints, placements
from packer.tiling.items import ItemRanges, numbers_in
from packer.tiling.layout import Layout
from packer.tiling.reachable import Summand, reachable

DOMINOES = {"set": "dominoes", "count": "any"}


def test_the_ranges_name_each_item_once():
    ranges = ItemRanges(cell_count=3, piece_count=2, extra_count=2)
    assert ranges.values(cells=1, pieces=2, use=3, extras=4, gap=5).tolist() == [
        1,
        1,
        1,
        2,
        2,
        3,
        4,
        4,
        5,
    ]
    assert numbers_in(ranges.counters).tolist() == [3, 4, 5, 6, 7]


def test_a_new_field_of_the_model_must_say_which_symmetries_it_keeps():
    extended = dataclasses.make_dataclass(
        "Model", [("new_rule", bool, False)], bases=(Model,), frozen=True
    )
    assert constraints.unclaimed_fields(extended) == {"Model.new_rule"}


@pytest.mark.parametrize(
    ("field", "keys"),
    [
        ("SubFrame.optional", {"frame": "?##/###", "pieces": ["dominoes", {"shape": "###"}]}),
        (
            "SubFrame.colours",
            {
                "frame": "2x2",
                "colours": "RG/GG",
                "pieces": [DOMINOES, {"shape": "#", "colours": "G", "count": 2}],
            },
        ),
        (
            "Entry.count",
            {
                "frame": "4x4",
                "pieces": [
                    {"set": "one-sided tetrominoes", "only": "L", "count": [0, 4]},
                    {"set": "one-sided tetrominoes", "only": "L'", "count": [0, 2]},
                ],
            },
        ),
    ],
)
def test_a_constraint_that_claims_too_much_symmetry_stops_the_count(monkeypatch, field, keys):
    assert packer.count(Puzzle(**keys)).raw
    others = [each for each in constraints.CONSTRAINTS if field not in each.fields]
    monkeypatch.setattr(constraints, "CONSTRAINTS", others)
    with pytest.raises(AssertionError, match="no symmetry"):
        packer.count(Puzzle(**keys))


@pytest.mark.parametrize(
    "keys",
    [
        {"frame": "#####/##.##/#####/.###.", "pieces": "pentominoes"},
        {"frame": "2x3x3", "pieces": "tetracubes"},
        {"frame": "hexagon 3", "grid": "hex", "pieces": "tetrahexes"},
        {"frame": "hexagon 2", "grid": "triangle", "pieces": "pentiamonds"},
    ],
)
def test_large_pieces_are_placed_as_small_ones_are(monkeypatch, keys):
    def fingerprint():
        return Layout(Puzzle(**keys, subset=True), "all", Control()).whole.matrix.fingerprint()

    at_once = fingerprint()
    monkeypatch.setattr(placements, "_CELLS_AT_ONCE", 16)
    assert fingerprint() == at_once


@pytest.mark.parametrize(
    "keys",
    [
        {"frame": "#####./######/##.###/######/.#####", "pieces": {"shape": "####/#.##/####/#..."}},
        {"frame": "3x3x4", "pieces": {"shape": "###/##.|###/###|#../..."}},
        {"frame": "hexagon 3", "grid": "triangle", "pieces": {"shape": "triangle 4"}},
    ],
)
def test_every_way_to_look_up_cells_finds_the_same_placements(monkeypatch, keys):
    def matrix_with(**numbers):
        for name, value in numbers.items():
            monkeypatch.setattr(placements, name, value)
        return Layout(Puzzle(**keys, gaps=True), "all", Control()).whole.loose().matrix

    by_position = matrix_with(_FEW_POSITIONS=2)
    assert len(by_position) > 1
    for numbers in (
        {"_FEW_POSITIONS": 0, "_FEW_LOOK_UPS": 0},
        {"_CELLS_FOR_A_BOX_TEST": 100},
        {"_FEW_LOOK_UPS": 10**6},
    ):
        assert matrix_with(**numbers).fingerprint() == by_position.fingerprint()


@pytest.mark.parametrize("values", [[0, 2], [1, 2, 3], [2, 5, 8], [1, 2, 4]])
def test_totals_of_a_fixed_number_of_copies(values):
    totals = {sum(chosen) for chosen in itertools.product(values, repeat=5)}
    expected = sum(1 << total for total in totals if total <= 17)
    assert reachable([Summand(values, 5, 5)], 17) == expected


def test_pieces_of_many_thousand_cells():
    found = packer.count(Puzzle(frame="180x180", pieces={"shape": "60x180", "count": 3}))
    assert (found.raw, found.distinct) == (2, 1)


@pytest.mark.parametrize("solver", ["auto", "dlx", "frontier"])
def test_a_sub_frame_with_room_for_copies_that_do_not_fit_in_it(solver):
    """The strip has the area of six L trominoes, and the box can hold only two."""
    puzzle = Puzzle(frames=["1x18", "2x3"], pieces={"set": "trominoes", "count": "any"})
    found = packer.count(puzzle, solver=solver)
    assert (found.raw, found.distinct, found.partitions) == (3, 2, 2)


@pytest.mark.parametrize("seed", range(30))
def test_reachable_totals(seed):
    dice, limit = random.Random(seed), 25
    summands = []
    for _ in range(dice.randint(1, 3)):
        fewest = dice.randint(0, 2)
        summands.append(
            Summand(dice.sample(range(7), dice.randint(1, 2)), fewest, fewest + dice.randint(0, 5))
        )
    totals = {0}
    for values, fewest, most in summands:
        choices = (
            itertools.combinations_with_replacement(values, n) for n in range(fewest, most + 1)
        )
        sums = {sum(choice) for choice in itertools.chain(*choices)}
        totals = {old + new for old in totals for new in sums}
    assert reachable(summands, limit) == sum(1 << total for total in totals if total <= limit)


def test_a_count_of_nothing_says_what_may_have_been_misread():
    found = packer.count(Puzzle(frame="xxx/xox/xxx", pieces=DOMINOES))
    assert found.raw == 0
    assert "the letters o and x were read as 2 sub-frames" in found.reason
    assert "write a hole as `.`" in found.reason
    assert packer.count(Puzzle(frame="xxx/x.x/xxx", pieces=DOMINOES)).raw == 2
