"""Plain exact cover on the graph of frontiers, against brute force and known counts."""

import collections
import functools
import itertools
import math
import os
import random

import numpy as np
import pytest
from frontier.test_graph import graph_of, paths_from

import packer
from packer import ExactCover
from packer.errors import TimeLimit
from packer.frontier import orders, sweep
from packer.frontier.cover_tiling import NO_ORIGIN, CoverTiling
from packer.frontier.tables import TableSearch, TooLarge
from packer.runs.units import Control
from packer.workers import graph as graph_worker

SEEDS = range(int(os.environ.get("PACKER_SEEDS", 60)))
BOUNDS = [(1, 1)] * 6 + [(0, 1), (2, 2), (1, 2), (0, 3), (1, 99), (2, 99), (0, 99), (0, 0)]


@functools.cache
def random_problem(seed):
    """A problem with items of every kind, and its solutions by trying all sets of options."""
    dice = random.Random(seed)
    bounds = {item: dice.choice(BOUNDS) for item in range(dice.randint(1, 6))}
    colours = {name: [None, *range(dice.choice([0, 1, 2, 7]))] for name in "wxyz"}
    options = []
    for _ in range(dice.randint(0, 11)):
        primary = dice.sample(sorted(bounds), min(dice.choice([1, 1, 2, 3]), len(bounds)))
        names = dice.sample(sorted(colours), dice.randint(0, 2))
        options.append((primary, [(name, dice.choice(colours[name])) for name in names]))

    def is_solution(chosen):
        times = collections.Counter(item for n in chosen for item in options[n][0])
        painted = [entry for n in chosen for entry in options[n][1]]
        pairs = itertools.combinations(painted, 2)
        clash = any(a[0] == b[0] and (a[1] is None or a[1] != b[1]) for a, b in pairs)
        return not clash and all(low <= times[item] <= high for item, (low, high) in bounds.items())

    numbers = range(len(options))
    subsets = (s for size in range(len(options) + 1) for s in itertools.combinations(numbers, size))
    lists = [
        primary + [name if colour is None else (name, colour) for name, colour in secondary]
        for primary, secondary in options
    ]
    return ExactCover(lists, list(colours), list(bounds), bounds), list(
        filter(is_solution, subsets)
    )


def grid_edges(rows, columns, wraps=False):
    cells = list(itertools.product(range(rows), range(columns)))
    pairs = [((r, c), other) for r, c in cells for other in [(r + 1, c), (r, c + 1)]]
    if wraps:
        pairs = [(cell, (r % rows, c % columns)) for cell, (r, c) in pairs]
    return [(one, other) for one, other in pairs if other in cells]


def shuffled(options):
    options = list(options)
    random.Random(0).shuffle(options)
    return options


@pytest.mark.parametrize("seed", SEEDS)
def test_counts_agree_with_brute_force(seed):
    problem, solutions = random_problem(seed)
    assert packer.count(problem, solver="frontier").raw == len(solutions)


@pytest.mark.parametrize("window_bits", [0, 40, 100])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_paths_are_the_solutions_wherever_the_fields_lie(seed, window_bits, monkeypatch):
    """A window that seems longer moves the fields to a second word, or puts the cells in fields."""
    real_init = sweep._Options.__init__

    def longer(self, tiling):
        real_init(self, tiling)
        self.window_bits += window_bits

    monkeypatch.setattr(sweep._Options, "__init__", longer)
    problem, solutions = random_problem(seed)
    source = CoverTiling(problem.matrix)
    cells = np.flatnonzero((source.matrix.low == 1) & (source.matrix.high == 1))
    tiling = source.tiling(np.random.default_rng(seed).permutation(cells), cells[:0])
    if tiling.hopeless:
        assert not solutions
        return
    graph = graph_of(tiling)
    paths = [] if graph.empty else paths_from(graph, graph.root)
    found = [tuple(sorted(set(tiling.origin[list(path)]) - {NO_ORIGIN})) for path in paths]
    assert sorted(found) == sorted(solutions)


@pytest.mark.parametrize("seed", SEEDS[:20])
def test_draws_are_uniform(seed):
    problem, solutions = random_problem(seed)
    draws = packer.solve(problem, random=True, limit=600, seed=seed, solver="frontier")
    seen = collections.Counter(tuple(sorted(choice)) for choice in draws)
    assert seen.keys() <= set(solutions) and bool(seen) == bool(solutions)
    chi_squared = sum((seen[each] * len(solutions) - 600) ** 2 for each in solutions)
    chi_squared /= 600 * max(len(solutions), 1)
    assert chi_squared <= len(solutions) + 5 * math.sqrt(2 * len(solutions))


def test_huge_counts_need_no_option_and_no_order():
    """The domino tilings of 12x12 are Kasteleyn's number."""
    dominoes = ExactCover(shuffled(grid_edges(12, 12)))
    assert packer.count(dominoes).raw == 53060477521960000
    (drawn,) = packer.solve(dominoes, random=True, limit=1)
    assert (dominoes.matrix.usage(np.array(drawn)) == 1).all()
    assert packer.count(ExactCover(shuffled(grid_edges(8, 8, wraps=True)))).raw == 311853312


def test_a_shuffled_strip_is_swept_along_its_length():
    source = CoverTiling(ExactCover(shuffled(grid_edges(6, 60))).matrix)
    graph = graph_of(source.tiling(*source.roles(math.inf, Control())))
    assert np.bincount(graph.places).max() <= math.comb(6, 3)


def test_items_that_occur_everywhere_go_into_tables():
    """Langford pairs of 8 (OEIS A014552, and their mirror images)."""
    pairs = ExactCover([[f"d{k}", at, at + k + 1] for k in range(1, 9) for at in range(15 - k)])
    _, pieces = CoverTiling(pairs.matrix).roles(math.inf, Control())
    assert len(pieces)
    assert packer.count(pairs, solver="frontier").raw == 300
    for choice in packer.solve(pairs, random=True, limit=5, solver="frontier"):
        assert (pairs.matrix.usage(np.array(choice)) == 1).all()


def pentominoes_as_a_cover(tmp_path):
    packer.export(packer.Puzzle(frame="4x15", pieces="pentominoes"), out=tmp_path / "p.dlx")
    return packer.load(tmp_path / "p.dlx")


def test_the_pieces_of_an_exported_puzzle_are_recognised(tmp_path):
    problem = pentominoes_as_a_cover(tmp_path)
    _, pieces = CoverTiling(problem.matrix).roles(math.inf, Control())
    assert sorted(problem.items[item] for item in pieces) == sorted("FILNPTUVWXYZ")


@pytest.mark.parametrize("pieces_at_first", [False, True])
def test_a_second_order_may_have_other_pieces(pieces_at_first, monkeypatch):
    """Langford pairs of 7. One of the two orders keeps the pairs in its frontiers."""
    real_roles = CoverTiling.roles
    piece_counts = []

    def roles(source, effort, control, with_tables):
        is_first = effort < math.inf
        cells, pieces = real_roles(source, effort, control, is_first == pieces_at_first)
        piece_counts.append(len(pieces))
        return cells, pieces

    monkeypatch.setattr(CoverTiling, "roles", roles)
    monkeypatch.setattr(orders, "_THOROUGHNESS", 1e4)
    monkeypatch.setattr(orders, "_LEAST_GAIN_OF_A_MATRIX", -math.inf)
    monkeypatch.setattr(graph_worker, "_WORK_BEFORE_ANOTHER_ORDER", 0)
    pairs = ExactCover([[f"d{k}", at, at + k + 1] for k in range(1, 8) for at in range(13 - k)])
    assert packer.count(pairs, solver="frontier").raw == 52
    assert [count > 0 for count in piece_counts] == [pieces_at_first, not pieces_at_first]
    for wanted in ({}, {"limit": 60}, {"random": True, "limit": 2000}):
        choices = {tuple(sorted(each)) for each in packer.solve(pairs, solver="frontier", **wanted)}
        assert len(choices) == 52
        assert all((pairs.matrix.usage(np.array(choice)) == 1).all() for choice in choices)


def test_a_count_with_tables_goes_on_in_its_stored_order(tmp_path, monkeypatch):
    problem = pentominoes_as_a_cover(tmp_path)
    real_advance = TableSearch.advance
    units = []

    def one_node_and_stop(search, unit, budget, control):
        units.append(unit)
        if len(units) == 3:
            raise TimeLimit
        return real_advance(search, unit, 1 if len(units) < 3 else budget, control)

    monkeypatch.setattr(TableSearch, "advance", one_node_and_stop)
    options = {"solver": "frontier", "run": tmp_path / "run", "jobs": 1}
    assert not packer.count(problem, **options).complete
    monkeypatch.delattr(CoverTiling, "roles")
    assert packer.count(problem, **options).raw == 1472
    assert units[3] == units[2] != []


def test_algorithm_x_takes_over_from_tables_that_do_not_fit(tmp_path, monkeypatch):
    tries = []

    def too_large(*arguments):
        tries.append(arguments)
        raise TooLarge

    monkeypatch.setattr(TableSearch, "advance", too_large)
    monkeypatch.setattr(graph_worker, "_STAKE_AGAINST_LONG_SEARCH", 100)
    assert packer.count(pentominoes_as_a_cover(tmp_path), jobs=1).raw == 1472
    assert tries


def test_draws_go_without_tables_whose_counts_would_overflow():
    """Each of 40 places takes one of four paints, and each paint is taken at least once."""
    options = list(itertools.product(range(40), "abcd"))
    problem = ExactCover(options, multiplicities=dict.fromkeys("abcd", (1, 40)))
    assert packer.count(problem).raw == 4**40 - 4 * 3**40 + 6 * 2**40 - 4
    (drawn,) = packer.solve(problem, random=True, limit=1)
    assert sorted(options[option][0] for option in drawn) == list(range(40))
