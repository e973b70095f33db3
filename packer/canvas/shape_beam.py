"""The passes of the shape beam.

Each step lays one more piece on every candidate, and keeps the offspring of the highest scores. A
score is twice the perimeters of the pieces laid, less the perimeter of the empty region. So ragged
pieces go first and lie snugly, and the compact ones, which fit together in most ways, are left for
the end. The population grows as the pieces run out.
"""

from typing import NamedTuple

import numpy as np

from packer.canvas.canvas import Canvas, as_words
from packer.canvas.holes import LaidPieces, homes_of_holed_pieces, lay_holed_pieces
from packer.canvas.patches import LONG_SIDE, MIDDLE, PATCH_WORDS
from packer.canvas.steps import (
    FREE_SLOT,
    Offer,
    Route,
    ShapeCandidates,
    ShapeOffspring,
    list_shape_offspring,
    make_shape_candidates,
)
from packer.cover.matrix import offsets
from packer.model.model import Placement
from packer.native.arrays import Floats, Int32s, Int64s
from packer.native.packs import SPARE
from packer.native.wide import WORD_BITS, WORD_BYTES
from packer.runs.units import Control
from packer.runs.work import SLICE

# How much the perimeters of the pieces laid count against that of the empty region. Without them,
# ragged pieces are left over.
_PERIMETER_WEIGHT = 2

# Each pass adds random weights up to these to each piece and orientation, so that passes differ.
# Both are below the 2 that one side of contact is worth.
_PIECE_NOISE = 1.0
_ORIENTATION_NOISE = 0.05

# The population grows as (all pieces / pieces left) ** _GROWTH_POWER, up to _MOST_GROWTH times. The
# late steps are the ones that fail, and they are cheap, since few forms are left to try.
_GROWTH_POWER = 1.5
_MOST_GROWTH = 200

# Bytes of one population with its offspring. NumPy sorts or copies so many in a fifth of a second,
# during which Ctrl-C must wait.
_MOST_POPULATION_BYTES = 1 << 29

# Words that the sweep may have left behind before the bands are copied to drop them.
_BAND_SLACK_WORDS = 4

# Work of a step, which is mostly Python's; of a candidate; and of each word of a candidate's state.
_SHAPE_STEP_WORK = 60_000
_SHAPE_CANDIDATE_WORK = 350
_STATE_WORD_WORK = 4


class PassResult(NamedTuple):
    """What one pass has come to."""

    placements: list[Placement]  # Of a packing, or else of a candidate of the last population.
    is_packing: bool
    held_all: bool  # No offspring was left out, so a wider pass would do no better.
    work: int


class _Ancestry(NamedTuple):
    """Where the candidates of one step came from."""

    parents: Int32s
    orientations: Int32s


class ShapeBeam:
    """What all passes over one canvas share."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.geometry = canvas.geometry()
        self.forms = canvas.forms()
        self.perimeters = canvas.perimeters()
        self.homes = homes_of_holed_pieces(canvas)
        self.piece_count = int(canvas.copies.sum())
        # With few different pieces, the last steps have hardly less choice than the first.
        self._most_growth = min(int(np.count_nonzero(canvas.copies)), _MOST_GROWTH)

    @property
    def has_enough_homes(self) -> bool:
        """False if some piece with a hole cannot be laid, so that every pass would fail."""
        copies = self.canvas.copies
        return all(len(homes) >= copies[piece] for piece, homes in self.homes.items())

    def growth(self, pieces_left: int | Int64s) -> float | Floats:
        """How many times as large as at the start the population may be."""
        growth = (self.piece_count / pieces_left) ** _GROWTH_POWER
        return np.minimum(growth, self._most_growth)

    def widest(self, memory: int) -> int:
        """The greatest width with which a pass keeps within so many bytes."""
        growths = np.asarray(self.growth(np.arange(1, self.piece_count + 1)))
        pitch = self.canvas.pitch
        state_bits = self.piece_count + pitch * (pitch + 2 * LONG_SIDE)
        # The old candidates twice while their band moves, the new ones, their offspring and hashes.
        per_candidate = 3 * (state_bits // 8) + 24 * WORD_BYTES
        per_width = WORD_BYTES * growths.sum() + per_candidate * growths.max()
        most_candidates = _MOST_POPULATION_BYTES / per_candidate
        return max(int(min(memory / per_width, most_candidates / growths.max())), 1)

    def one_pass(self, width: int, random: np.random.Generator, control: Control) -> PassResult:
        """One pass, which starts with room for `width` candidates."""
        laid = lay_holed_pieces(self.canvas, self.homes, random)
        if laid is None:
            return PassResult([], is_packing=False, held_all=False, work=_SHAPE_STEP_WORK)
        noise = _PIECE_NOISE * random.random(len(self.canvas.copies))[self.canvas.pieces]
        noise += _ORIENTATION_NOISE * random.random(len(noise))
        # A piece adds its own perimeter to that of the empty region, but for its contacts.
        worth = (_PERIMETER_WEIGHT - 1) * self.perimeters + noise
        sweep = _Pass(self, laid, worth, control)
        pieces_left = self.piece_count - len(laid)
        while pieces_left and sweep.step(int(width * self.growth(pieces_left))):
            pieces_left -= 1
        placements = [self.canvas.placement(*each) for each in laid + sweep.best_candidate()]
        return PassResult(placements, not pieces_left, sweep.held_all, sweep.work)


class _Pass:
    """A population, with the best candidate first. The bands are some words of `blank`."""

    def __init__(
        self, beam: ShapeBeam, laid: list[LaidPieces], worth: Floats, control: Control
    ) -> None:
        canvas = beam.canvas
        self.beam = beam
        self.shapes = canvas.shapes
        self.worth = worth
        self.control = control
        self.ancestry: list[_Ancestry] = []
        self.held_all = True
        self.work = 0

        self.filled = canvas.filled.copy()
        in_stock = np.ones(beam.piece_count, bool)
        next_copies = offsets(canvas.copies)
        for orientation, bits in laid:
            self.filled[bits] = True
            in_stock[next_copies[canvas.pieces[orientation]]] = False
            next_copies[canvas.pieces[orientation]] += 1
        self.blank = as_words(self.filled)
        self.route = Route._make(array[~self.filled[canvas.route.cells]] for array in canvas.route)
        stock = as_words(in_stock)
        self.stock_words = len(stock)
        self.candidates = ShapeCandidates(np.zeros(1, np.int32), np.zeros(1), stock[None])

        # For each place, the words that patches need from there on, and have needed so far.
        lowest_ahead = np.minimum.accumulate(self.route.cells[::-1])[::-1]
        highest_so_far = np.maximum.accumulate(self.route.cells)
        self.band_starts = (lowest_ahead - MIDDLE * (canvas.pitch + 1)) // WORD_BITS
        self.band_stops = (highest_so_far + (MIDDLE + 1) * canvas.pitch) // WORD_BITS + 2
        self.band = range(0)

    @property
    def _shift(self) -> int:
        """What is added to a bit of the canvas to get that of a state."""
        return WORD_BITS * (self.stock_words - self.band.start)

    @property
    def _work_of_a_candidate(self) -> int:
        """Besides trying the forms on it, which takes about 1 for each."""
        return _SHAPE_CANDIDATE_WORK + _STATE_WORD_WORK * self.candidates.states.shape[1]

    def step(self, room: int) -> bool:
        """Lay one more piece, and keep up to `room` candidates. False if none can take one."""
        self._move_band()
        chosen = self._best_offspring(room)
        if len(chosen.scores):
            self._replace_candidates(chosen)
        return len(chosen.scores) > 0

    def _move_band(self) -> None:
        places, _, states = self.candidates
        start = int(self.band_starts[places.min()])
        stop = max(int(self.band_stops[places.max()]), self.band.stop)
        if stop == self.band.stop and start < self.band.start + _BAND_SLACK_WORDS:
            return
        kept = states[:, self.stock_words + start - self.band.start :]
        added = self.blank[max(start, self.band.stop) : stop]
        parts = [states[:, : self.stock_words], kept, np.tile(added, (len(states), 1))]
        self.candidates = self.candidates._replace(states=np.concatenate(parts, axis=1))
        self.band = range(start, stop)

    def _offer(self) -> Offer:
        stocks = np.bitwise_or.reduce(self.candidates.states[:, : self.stock_words])
        in_some_stock = np.unpackbits(stocks.view(np.uint8), bitorder="little")
        offered = np.flatnonzero(in_some_stock[self.shapes.last_copies])
        forms = np.zeros((PATCH_WORDS, 2 * len(offered) + SPARE), np.uint64)
        forms[:, :-SPARE] = self.beam.forms.take(offered, axis=2).reshape(PATCH_WORDS, -1)
        return Offer(forms, len(offered), self.worth)

    def _best_offspring(self, room: int) -> ShapeOffspring:
        """Whenever the list is full, the best are kept, and the worst of those is the cutoff."""
        offer = self._offer()
        rows = 2 * room + offer.number
        found = ShapeOffspring(np.empty(rows, np.int32), np.empty(rows, np.int32), np.empty(rows))
        fitting = np.empty((PATCH_WORDS, offer.number + SPARE), np.uint64)
        count = len(self.candidates.places)
        work_of_one = self._work_of_a_candidate + offer.number
        self.work += _SHAPE_STEP_WORK + count * work_of_one
        at_once = SLICE // work_of_one + 1
        cutoff = -np.inf
        done = filled = 0
        while done < count:
            self.control.check()
            parents = done, min(done + at_once, count)
            done, filled = list_shape_offspring(
                self.beam.geometry,
                self.route,
                self.shapes,
                offer,
                self.candidates,
                self._shift,
                parents,
                cutoff,
                fitting,
                found,
                filled,
            )
            if filled > 2 * room:
                best = np.argpartition(found.scores[:filled], -room)[-room:]
                for array in found:
                    array[:room] = array[best]
                cutoff, filled = float(found.scores[0]), room
        self.held_all &= filled < room
        best = np.argsort(-found.scores[:filled])[:room]
        return ShapeOffspring._make(array[best] for array in found)

    def _replace_candidates(self, chosen: ShapeOffspring) -> None:
        count = len(chosen.scores)
        old = self.candidates
        states = np.empty((count, old.states.shape[1]), np.int64)
        new = ShapeCandidates(np.empty(count, np.int32), np.empty(count), states)
        slots = np.full(2 << count.bit_length(), FREE_SLOT, np.int64)
        at_once = SLICE // self._work_of_a_candidate + 1
        tables = self.beam.geometry, self.route, self.shapes
        made = 0
        for first in range(0, count, at_once):
            self.control.check()
            rows = first, min(first + at_once, count)
            made = make_shape_candidates(*tables, old, self._shift, chosen, rows, slots, new, made)
        self.candidates = ShapeCandidates._make(array[:made] for array in new)
        self.ancestry.append(_Ancestry(chosen.parents[:made], chosen.orientations[:made]))

    def best_candidate(self) -> list[LaidPieces]:
        """Its pieces. Each was laid on the first cell that was then empty."""
        orientations = []
        row = 0
        for step in reversed(self.ancestry):
            orientations.append(int(step.orientations[row]))
            row = step.parents[row]
        filled = self.filled.copy()
        empty = ((cell, view) for cell, view in zip(*self.route) if not filled[cell])
        laid = []
        for orientation, (cell, view) in zip(reversed(orientations), empty):
            bits = self.beam.canvas.cells_of(orientation, cell, view)
            assert not filled[bits].any(), "a candidate's pieces lie on empty cells"
            filled[bits] = True
            laid.append(LaidPieces(orientation, bits))
        return laid
