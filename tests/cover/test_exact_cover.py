"""The general core: both kernels and both outside solvers, and the inputs that trip solvers."""

import importlib.util
import itertools
import math
import os
import random

import numpy as np
import pytest
import reference

import packer
from packer import ExactCover
from packer.cover.mask_layout import _MOST_MASK_WORDS, MaskLayout
from packer.cover.sparse import SparseSearch
from packer.runs.units import Control, split
from packer.tiling.regions import NO_REGIONS, RegionSearch

SEEDS = range(int(os.environ.get("PACKER_SEEDS", 150)))
PACKAGE = bool(importlib.util.find_spec("exact_cover"))
SOLVERS = ["dlx", "sat"]
if PACKAGE:
    SOLVERS.append("exact-cover")


def random_problem(seed):
    dice = random.Random(seed)
    primary, secondary = "abcd"[: dice.randint(1, 4)], "xy"[: dice.randint(0, 2)]
    bounds = {
        item: dice.choice([(1, 1), (1, 1), (1, 1), (0, 1), (2, 2), (1, 3), (0, 2)])
        for item in primary
    }
    options = [
        [(item, None) for item in dice.sample(primary, dice.randint(1, min(2, len(primary))))]
        + [(item, dice.choice([None, "red", "blue"])) for item in secondary if dice.random() < 0.5]
        for _ in range(dice.randint(0, 10))
    ]
    low, high = (
        {item: bounds.get(item, (0, 1))[end] for item in primary + secondary} for end in (0, 1)
    )
    written = [
        [(item, colour) if colour else item for item, colour in option] for option in options
    ]
    return ExactCover(written, secondary, primary, bounds), sorted(
        reference.covers(options, low, high)
    )


def search_by(kernel, matrix):
    if kernel == "masks":
        return RegionSearch(matrix, matrix.fitting(), NO_REGIONS)
    return SparseSearch(matrix, matrix.fitting())


@pytest.mark.parametrize("seed", SEEDS)
def test_against_brute_force(seed):
    problem, expected = random_problem(seed)
    for solver in SOLVERS:
        if solver == "exact-cover" and problem.colours:
            continue
        assert packer.count(problem, solver=solver).raw == len(expected)
        assert sorted(packer.solve(problem, solver=solver)) == expected


@pytest.mark.parametrize("kernel", ["masks", "sparse"])
@pytest.mark.parametrize("seed", SEEDS[:100])
def test_stopping_and_splitting_at_every_node(seed, kernel):
    problem, expected = random_problem(seed)
    search = search_by(kernel, problem.matrix)
    search.batch = 2
    units, found = [[]], []
    while units:
        step = search.advance(units.pop(), 1, Control())
        units += [part for unit in step.rest for part in split(unit)]
        if step.output is not None:
            found += [sorted(row[row >= 0].tolist()) for row in step.output]
    assert sorted(found) == expected


@pytest.mark.parametrize("unused", [0, 20, 26, 50, 100, 140, 300, 460, 600])
def test_every_width_of_mask(unused):
    """Seven queens, behind items that push theirs across word borders, bit 63 among them."""
    options = [[r, 7 + c, 14 + r + c, 33 + r - c] for r in range(7) for c in range(7)]
    spare = {f"spare{n}": (0, 1) for n in range(unused)}
    matrix = ExactCover(options, range(14, 40), [*spare, *range(14)], spare).matrix
    kernel = "masks" if MaskLayout(matrix).width <= _MOST_MASK_WORDS else "sparse"
    search = search_by(kernel, matrix)
    assert search.advance([], 10**9, Control()).counts == [40]


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("matrix", "solutions"),
    [
        ([[1, 1], [1, 0]], [[0]]),
        (np.eye(3), [[0, 1, 2]]),
        ([[1]], [[0]]),
        ([[0, 0], [1, 1], [0, 0]], [[1]]),
        ([[1, 0], [1, 0], [0, 1]], [[0, 2], [1, 2]]),
        (np.asfortranarray([[1, 1, 0], [0, 0, 1], [0, 1, 1], [0, 1, 0]]), [[0, 1]]),
        (np.zeros((0, 0)), [[]]),
        (np.zeros((2, 0)), [[]]),
        (np.zeros((0, 2)), []),
        ([[1, 0]], []),
    ],
    ids=[
        "first-row",
        "identity",
        "one",
        "empty-rows",
        "duplicates",
        "fortran",
        "no-items",
        "no-columns",
        "no-rows",
        "uncovered",
    ],
)
def test_matrices_that_trip_solvers(matrix, solutions, solver):
    problem = ExactCover(np.asanyarray(matrix))
    assert sorted(packer.solve(problem, solver=solver)) == solutions
    assert packer.count(problem, solver=solver).raw == len(solutions)


def test_options_without_a_primary_item_are_ignored_with_a_note(cli, write):
    done = cli("count", write("p.dlx", "a | x\nx\na\n"), "--json")
    assert done.json()["raw"] == 1
    assert "without a primary item" in done.err


def test_counts_past_32_and_64_bits():
    assert packer.count(ExactCover([[item] for item in range(32)] * 2)).raw == 2**32
    assert packer.count(ExactCover([[item] for item in range(50)] * 3)).raw == 3**50


def test_a_multiplicity_past_one_byte():
    assert packer.count(ExactCover([["a"]] * 301, multiplicities={"a": 299})).raw == math.comb(
        301, 2
    )


def test_a_sparse_matrix_of_many_items():
    sparse = pytest.importorskip("scipy.sparse")
    assert list(packer.solve(ExactCover(sparse.eye(100_000, format="coo")))) == [
        list(range(100_000))
    ]
    assert packer.count(ExactCover(sparse.csc_array([[1, 1], [1, 0]]), secondary=[1])).raw == 2


def test_listing_is_lazy():
    problem = ExactCover([[item] for item in range(60)] * 2)
    assert len({tuple(choice) for choice in itertools.islice(packer.solve(problem), 50)}) == 50


def test_items_of_any_kind():
    options = [{(0, 1), None}, {frozenset("ab"), 2.5}, {(0, 1), None, frozenset("ab"), 2.5}]
    assert sorted(packer.solve(ExactCover(options))) == [[0, 1], [2]]
    assert (
        packer.count(ExactCover([["a", "x:1"], ["b", "x:1"], ["b", "x:2"]], secondary=["x"])).raw
        == 1
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([["a", "a"]],), "twice"),
        (([[1, 0, 1]],), "NumPy array"),
        (([[["a"]]],), "hashable"),
        ((np.array([[2]]),), "only 0 and 1"),
        (([["a", "b"]], (), ["a"]), "unknown item"),
        (([["a"]], (), None, {"a": (2, 1)}), "multiplicity"),
    ],
)
def test_refusals(arguments, cause):
    with pytest.raises(packer.InputError, match=cause):
        ExactCover(*arguments)


@pytest.mark.parametrize(
    ("name", "text", "count"),
    [
        ("p.dlx", "| a comment\n  | another\na b | x\n\na x:1\n| more\nb x:1\nb x:2\n", 1),
        ("p.dlx", "\ufeffa b\r\na\r\nb\r\na\tb", 2),
        ("p.mcc", "2:3|C\nC\nC\nC\n", 4),
        ("p.mcc", "2|C a\nC a\nC\nC\n", 2),
        ("p.mcc", "// note\nC[2:3] \\\n d // more\nC\nC\nC \\\n d\n", 3),
        ("p.xc", "v[1] v[2]\nv[1]\nv[2]\n", 1),
        ("p.csv", "1,0\n0,1\n1,1\n,\n", 2),
        ("p.csv", '"1";"0"\r\n"0";"1"\r\n', 1),
        ("p.tsv", "1\t0\n0\t1\n", 1),
        ("p.txt", " 1  0 \n0 1\n", 1),
        ("p.csv", "1.000000000000000000e+00,0.0\n0,1\n", 1),
    ],
)
def test_files(write, name, text, count):
    assert packer.count(write(name, text)).raw == count


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("p.dlx", "| c\na b\na\n\nb c\n", "line 5: unknown item: 'c'"),
        ("p.dlx", "a a\n", "line 1: 'a' is listed twice"),
        ("p.dlx", "a b\na:1\n", "line 2: only a secondary item"),
        ("p.dlx", "a b\nb\na b a\n", "line 3: option 1 has the item 'a' twice"),
        ("p.dlx", "3:2|a\na\n", "line 1: 'a' cannot have the multiplicity"),
        ("p.dlx", "a | b | c\n", "line 1: '|' cannot be an item"),
        ("p.dlx", "", "no line of items"),
        ("p.csv", "1,0\n1\n", "line 2: this row has 1 columns"),
        ("p.csv", "a,b\n1,0\n", "line 1: a matrix holds only 0 and 1"),
        ("p.csv", "1,0\n1,,0\n", "line 2: a matrix holds only 0 and 1"),
        ("p.csv", "#VALUE!,0\n1,0\n", "line 1: a matrix holds only 0 and 1"),
        ("p.npy", "text", "not a NumPy file"),
    ],
)
def test_malformed_files(cli, write, name, text, message):
    done = cli("count", write(name, text))
    assert (done.status, done.out) == (2, "")
    assert name in done.err
    assert message in done.err


def test_npy_in_fortran_order(cli):
    np.save("m.npy", np.asfortranarray([[1, 1, 0], [0, 0, 1], [0, 1, 1], [0, 1, 0]], dtype=bool))
    assert cli("solve", "m.npy", "--json", "--all").json() == {"options": [0, 1]}


def test_solvers_that_cannot_are_refused(cli, write):
    write("p.dlx", "a | x\na x:1\n")
    for solver in ("beam", "exact-cover"):
        assert cli("count", "p.dlx", "--solver", solver).status == 2
    assert cli("solve", "p.dlx", "--solver", "beam").status == 2


def test_the_empty_solution_is_listed_where_no_option_fits():
    problem = ExactCover([["a", "b"]], multiplicities={"a": (0, 1), "b": (0, 0)})
    assert list(packer.solve(problem, solver="dlx")) == [[]]
