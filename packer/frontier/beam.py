"""Sweeping with a bounded population of partial packings, for puzzles whose graph is out of reach.

Each step lays one more option in every way on every candidate, and keeps some of these offspring
(see offspring.py). A candidate's *score* is high if it has used hard pieces, and if the outline of
its empty region is short. Keeping the offspring of the highest scores finds a packing: that is the
beam. Keeping random ones, each weighted by the inverse of its chance, estimates the number of
packings without bias.
"""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from packer.frontier.counters import Counters
from packer.frontier.deadlines import Deadlines
from packer.frontier.offspring import (
    FREE_SLOT,
    PAIR_FIELDS,
    PARENT,
    BeamCandidates,
    Scoring,
    list_offspring,
    make_candidates,
)
from packer.frontier.windows import Sweep
from packer.native.arrays import Floats, Int32s, Int64s
from packer.native.packs import SPARE
from packer.native.wide import WORD_BYTES, words
from packer.runs.units import Control
from packer.tiling.tiling import Tiling

# What a gap takes from a score, if gaps are limited. Otherwise the beam would spend them early.
_GAP_PENALTY = 3.0

# Work of a step, which is mostly Python's; of a candidate, besides 1 for each option tried on it;
# and of an offspring.
_BEAM_STEP_WORK = 80_000
_BEAM_CANDIDATE_WORK = 150
_OFFSPRING_WORK = 70

# Offspring that one call of the kernel lists: a few megabytes.
_OFFSPRING_ROWS = 1 << 18

# When the offspring listed so far pass the first multiple of the population, they are thinned to
# the second. That bounds the memory, and still leaves the final choice a margin.
_THIN_OUT_AT = 8
_THIN_OUT_TO = 3

# The population grows as the empty share of the frame shrinks, until that share is this small.
_LEAST_EMPTY_SHARE = 0.1

# The standard deviation of the noise on each option's score, which makes the passes differ.
_SCORE_NOISE = 0.05

# BeamCandidates whose pieces are looked at after each step: enough for a rough mean.
_INSPECTED_CANDIDATES = 64

_LEAST_LOG_CHANCE = -200  # No chance may round to 0, or the estimate would have a bias.
_TINY = 1e-300  # In place of a divisor of 0.


@dataclass
class Outcome:
    """What one pass has found."""

    packing: list[int] | None = None  # Its options.
    partial: list[int] = field(
        default_factory=list
    )  # Failing that, those of its best last candidate.
    work: int = 0
    log_count: float = -math.inf  # The logarithm of an unbiased estimate of the packings.
    whole: bool = True  # No offspring was left out, so the count is exact.
    # For each counter, the share of its copies that were unused: in the mean over all steps, and at
    # the last. They are None if the pass ended at once, or with a packing.
    lateness: Floats | None = None
    leftover: Floats | None = None


class _Offspring(NamedTuple):
    """Each array has a row for each offspring."""

    pairs: Int32s
    scores: Floats
    ways: Floats


class _Ancestry(NamedTuple):
    """Where the candidates of one step came from."""

    parents: Int32s
    options: Int32s


class Population:
    """The passes over one tiling.

    `hardness` is what each counter adds to a score. It affects how well a pass does, and never
    whether it is right.
    """

    def __init__(
        self, tiling: Tiling, sweep: Sweep, counters: Counters, conditions: int = 0
    ) -> None:
        """The last `conditions` counters stand for conditions, and not for pieces."""
        matrix = tiling.matrix
        self.tiling = tiling
        self.sweep = sweep
        self.counters = counters
        self.keys = counters.pack(matrix, tiling.cells)
        self.low = matrix.low[tiling.counters]
        self.bounds = counters.bounds(self.low, matrix.high[tiling.counters])
        owed = np.flatnonzero((self.low > 0) & (counters.most > 0))
        is_piece = owed < len(self.low) - conditions
        self.needed = owed[is_piece]  # The pieces to be used.
        # A condition is late by its place, so there is nothing to learn of it.
        self._deadlines = None
        if not is_piece.all():
            self._deadlines = Deadlines(tiling, counters, owed[~is_piece].tolist())
        self.hardness = np.zeros(len(counters.most))
        # A larger option ends more pairs of neighbours. To make up for that, each cell is worth
        # half the pairs that an inner cell is in.
        self.cell_worth = 0.0
        if tiling.neighbours is not None:
            self.cell_worth = (tiling.neighbours >= 0).sum(axis=1).max(initial=0) / 2

    def bytes_needed(self, size: int) -> int:
        """About the most memory that one pass of this size takes."""
        tiling, matrix = self.tiling, self.tiling.matrix
        most_candidates = int(size / _LEAST_EMPTY_SHARE)
        per_candidate = WORD_BYTES * (len(self.sweep.like) + self.counters.width + 6)
        most_offspring = _THIN_OUT_AT * most_candidates + 2 * _OFFSPRING_ROWS
        per_offspring = 3 * (3 * WORD_BYTES)  # As listed, as joined, and while some are chosen.
        mean_candidates = size * (1 - math.log(_LEAST_EMPTY_SHARE))
        ancestry = int(WORD_BYTES * mean_candidates * min(matrix.depth, tiling.cells))
        worth = WORD_BYTES * (2 * len(matrix.items) + 2 * len(matrix))
        return (
            2 * per_candidate * most_candidates + per_offspring * most_offspring + ancestry + worth
        )

    def widest(self, memory: int) -> int:
        """The greatest size at which a pass takes so many bytes more than the smallest does."""
        return 1 + memory // (self.bytes_needed(1) - self.bytes_needed(0))

    def run(
        self,
        size: int,
        snugness: float,
        random: np.random.Generator,
        sample: bool,
        control: Control,
    ) -> Outcome:
        """One pass, which starts with room for `size` candidates.

        With `sample` it estimates the packings, and else it ends at the first that it finds.
        """
        scoring = self._scoring(snugness, None if sample else random)
        outcome = Outcome()
        candidates = self._blank_candidates(1)
        log_scale = 0.0  # The candidates' ways are in units of its exponential.
        ancestry: list[_Ancestry] = []
        best_candidate = 0
        unused: list[Floats] = []
        work_of_a_candidate = _BEAM_CANDIDATE_WORK + len(self.tiling.matrix) // self.tiling.cells
        while True:
            control.check()
            room = self._room(size, candidates)
            chosen, offspring_count = self._choose(
                scoring, candidates, room, random if sample else None, control
            )
            outcome.whole &= len(chosen.scores) == offspring_count
            outcome.work += offspring_count * _OFFSPRING_WORK
            outcome.work += _BEAM_STEP_WORK + len(candidates.places) * work_of_a_candidate
            candidates = self._as_candidates(scoring, candidates, chosen)
            if not sample and len(candidates.places):
                ancestry.append(_Ancestry(candidates.parents.copy(), candidates.options.copy()))
                best_candidate = int(candidates.scores.argmax())

            complete = candidates.places == self.tiling.cells
            if complete.any():
                if not sample:
                    outcome.packing = _trace(ancestry, int(complete.argmax()))
                    outcome.log_count = 0.0
                    return outcome
                log_count = math.log(candidates.ways[complete].sum()) + log_scale
                outcome.log_count = float(np.logaddexp(outcome.log_count, log_count))
                candidates = _rows(candidates, ~complete)
            if not len(candidates.places):
                break

            # Keep the numbers near 1, however long the pass is.
            most_ways = candidates.ways.max()
            log_scale += math.log(most_ways)
            candidates.ways[:] = candidates.ways / most_ways if sample else 1
            candidates.scores[:] -= candidates.scores.max()
            unused.append(self._unused(candidates))
        outcome.partial = _trace(ancestry, best_candidate)
        if unused:
            outcome.lateness = np.mean(unused, axis=0)
            outcome.leftover = unused[-1]
        return outcome

    def favour_large_pieces(self, rate: float) -> None:
        """Shift the mean hardness of the needed pieces of each size to `rate` x its square root.

        Small pieces are rightly used late, so learning alone would put them first.
        """
        for size in set(self._needed_sizes.tolist()):
            of_size = self.needed[self._needed_sizes == size]
            head_start = math.sqrt(size) - math.sqrt(self._needed_sizes.min())
            self.hardness[of_size] += rate * head_start - self.hardness[of_size].mean()

    @cached_property
    def _needed_sizes(self) -> Int64s:
        """For each needed piece, the most cells of an option with it."""
        matrix = self.tiling.matrix
        is_cell = matrix.items < self.tiling.cells
        areas = np.add.reduceat(is_cell, matrix.starts[:-1], dtype=np.int64)
        sizes = np.zeros(len(matrix.low), np.int64)
        np.maximum.at(sizes, matrix.items[~is_cell], areas[matrix.owners[~is_cell]])
        return sizes[self.tiling.counters][self.needed]

    def learn(self, lateness: Floats | None, rate: float) -> None:
        """Make the pieces harder that were used later than the others."""
        if lateness is not None and len(self.needed):
            of_needed = lateness[self.needed]
            self.hardness[self.needed] += rate * (of_needed - of_needed.mean())

    def _scoring(self, snugness: float, noise: np.random.Generator | None) -> Scoring:
        matrix = self.tiling.matrix
        values = np.zeros(len(matrix.low))
        values[: self.tiling.cells] = self.cell_worth * snugness
        values[self.tiling.counters] = self.hardness
        worth = np.add.reduceat(values[matrix.items], matrix.starts[:-1])
        if noise is not None:
            worth += noise.normal(0, _SCORE_NOISE, len(worth))
            worth -= _GAP_PENALTY * self.sweep.gaps
        return Scoring(self.keys, words(0, self.counters.width), self.bounds, worth, snugness)

    def _blank_candidates(self, count: int) -> BeamCandidates:
        """So many copies of the empty frame."""
        places, gaps, parents, options = np.zeros((4, count), np.int32)
        windows = np.zeros((count, len(self.sweep.like)), np.uint64)
        keys = np.zeros((count, self.counters.width), np.uint64)
        scores = np.zeros(count)
        ways = np.ones(count)
        return BeamCandidates(places, gaps, windows, keys, scores, ways, parents, options)

    def _room(self, size: int, candidates: BeamCandidates) -> int:
        """The population grows as the pieces run out, as a candidate then has fewer offspring."""
        if len(self.needed) <= 1:
            return size
        empty_share = 1 - candidates.places[0] / self.tiling.cells
        return int(size / max(empty_share, _LEAST_EMPTY_SHARE))

    def _choose(
        self,
        scoring: Scoring,
        candidates: BeamCandidates,
        room: int,
        random: np.random.Generator | None,
        control: Control,
    ) -> tuple[_Offspring, int]:
        """About `room` of the candidates' offspring, and how many there are in all.

        They are the best ones or, with `random`, a sample.
        """
        count = len(candidates.places)
        most_of_one = int(np.diff(self.sweep.firsts).max()) + SPARE
        fitting = np.empty((len(self.sweep.like), most_of_one), np.uint64)
        rows = min(_OFFSPRING_ROWS, most_of_one * count) + most_of_one
        parts: list[_Offspring] = []
        offspring_count = 0
        done = 0
        while done < count:
            control.check()
            pairs = np.empty((rows, PAIR_FIELDS), np.int32)
            scores = np.empty(rows)
            done, filled = list_offspring(
                self.sweep, scoring, candidates, done, fitting, pairs, scores
            )
            offspring_count += filled
            ways = candidates.ways[pairs[:filled, PARENT]]
            parts.append(_Offspring(pairs[:filled], scores[:filled], ways))
            held = sum(len(part.scores) for part in parts)
            if done == count or held > _THIN_OUT_AT * room + _OFFSPRING_ROWS:
                wanted = room if done == count else _THIN_OUT_TO * room
                parts = [_joined(parts)]
                if held > wanted:
                    parts = [_thinned(parts[0], wanted, random)]
        return parts[0], offspring_count

    def _as_candidates(
        self, scoring: Scoring, old: BeamCandidates, chosen: _Offspring
    ) -> BeamCandidates:
        new = self._blank_candidates(len(chosen.scores))
        slot_bits = (2 * len(chosen.scores) + 1).bit_length()
        slots = np.full(1 << slot_bits, FREE_SLOT, np.int32)
        count = make_candidates(self.sweep, scoring, old, *chosen, slots, new)
        new = _rows(new, slice(count))
        if self._deadlines is None:
            return new
        return _rows(new, self._deadlines.are_met(new.places, new.keys))

    def _unused(self, candidates: BeamCandidates) -> Floats:
        """For each needed piece, about the share of its copies that the candidates have left."""
        some_keys = candidates.keys[:: len(candidates.keys) // _INSPECTED_CANDIDATES + 1]
        used = self.counters.unpack(some_keys, self.counters.most, self.counters.most)
        mean_used = np.bincount(used.items, used.marks, len(self.hardness)) / len(some_keys)
        unused = np.zeros(len(self.hardness))
        unused[self.needed] = 1 - mean_used[self.needed] / self.low[self.needed]
        return unused


def _rows(candidates: BeamCandidates, which: slice | np.ndarray) -> BeamCandidates:
    return BeamCandidates._make([array[which] for array in candidates])


def _joined(parts: list[_Offspring]) -> _Offspring:
    if len(parts) == 1:
        return parts[0]
    return _Offspring._make([np.concatenate(arrays) for arrays in zip(*parts)])


def _thinned(offspring: _Offspring, size: int, random: np.random.Generator | None) -> _Offspring:
    """The best `size` of some offspring or, with `random`, a sample of about that size."""
    if random is None:
        kept = np.sort(np.argpartition(offspring.scores, -size)[-size:])
        ways = np.ones(size)
    else:
        kept, ways = _sample(offspring, size, random)
    return _Offspring(offspring.pairs.take(kept, axis=0), offspring.scores[kept], ways)


def _sample(offspring: _Offspring, size: int, random: np.random.Generator) -> tuple[Int64s, Floats]:
    """The rows of a sample, and their ways, each divided by its chance of being in the sample.

    The chances are in proportion to ways * exp(score), but at most 1.
    """
    log_factors = np.maximum(offspring.scores - offspring.scores.max(), _LEAST_LOG_CHANCE)
    weights = offspring.ways * np.exp(log_factors)
    scale = size / weights.sum()
    for _ in range(2):
        # What the sure ones cannot use goes to the others. Two rounds come near enough to `size`.
        sure = weights * scale >= 1
        scale = max(size - sure.sum(), 1) / max(weights[~sure].sum(), _TINY)
    chances = np.minimum(weights * scale, 1)
    # Lay the chances end to end, from a random start, and keep those that pass a whole number.
    wholes_passed = np.floor(np.cumsum(chances) + random.random())
    kept = np.flatnonzero(np.diff(wholes_passed, prepend=0))
    return kept, offspring.ways[kept] / chances[kept]


def _trace(ancestry: list[_Ancestry], candidate: int) -> list[int]:
    """The options of a candidate of the last step, from the last to the first."""
    options = []
    for step in reversed(ancestry):
        options.append(int(step.options[candidate]))
        candidate = step.parents[candidate]
    return options
