"""Every method against brute force, on seeded random puzzles."""

import functools
import importlib.util
import os

import pytest
import reference

import packer

SEEDS = range(int(os.environ.get("PACKER_SEEDS", 120)))
SOLVERS = ["auto", "dlx", "frontier", "sat", *["exact-cover"] * bool(importlib.util.find_spec("exact_cover"))]
random_puzzle = functools.cache(reference.random_puzzle)


@pytest.mark.parametrize("seed", SEEDS)
def test_counts(seed):
    keys, symmetry, expected = random_puzzle(seed)
    for solver in SOLVERS:
        found = packer.count(packer.Puzzle(**keys), symmetry=symmetry, solver=solver, jobs=1 + seed % 2)
        assert (found.raw, found.distinct, found.partitions) == expected, (solver, keys)


@pytest.mark.parametrize("seed", SEEDS)
def test_listings_hold_each_class_once(seed):
    keys, symmetry, (raw, distinct, _) = random_puzzle(seed)
    puzzle, solver = packer.Puzzle(**keys), SOLVERS[seed % len(SOLVERS)]
    for name, every_image in (("classes.txt", False), ("classes.jsonl", False), ("raw.jsonl", True)):
        written = packer.solve(puzzle, out=name, raw=every_image, symmetry=symmetry, solver=solver)
        assert written == (raw if every_image else distinct), keys
        if written:
            report = packer.verify(puzzle, name, symmetry=symmetry)
            assert (report.faults, report.solutions, report.distinct) == ([], written, distinct), keys


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_beam_draws_and_estimates(seed):
    keys, _, (raw, _, _) = random_puzzle(seed)
    puzzle = packer.Puzzle(**keys)
    assert packer.solve(puzzle, out="beam.jsonl", solver="beam", limit=1) == min(raw, 1), keys
    assert packer.solve(puzzle, out="draws.jsonl", random=True, limit=5, seed=seed) == min(raw, 1) * 5, keys
    if raw:
        assert packer.verify(puzzle, "beam.jsonl").ok
        assert not packer.verify(puzzle, "draws.jsonl").invalid
    assert packer.estimate(puzzle).raw == raw, keys


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_lists_then_combine(seed):
    keys, symmetry, (_, _, partitions) = random_puzzle(seed)
    by_graph = packer.lists(packer.Puzzle(**keys), out="graph", symmetry=symmetry, solver="frontier")
    by_dlx = packer.lists(packer.Puzzle(**keys), out="dlx", symmetry=symmetry, solver="dlx")
    for one, other in zip(by_graph, by_dlx, strict=True):
        with open(one.file) as first, open(other.file) as second:
            assert (one.raw, first.read()) == (other.raw, second.read())
    if partitions is not None:
        assert packer.combine("graph").partitions == partitions, keys
