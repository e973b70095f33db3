"""The kernels of the shape beam: listing a population's offspring, and making candidates of some.

A *candidate* is a partial packing, and an *offspring* is a candidate with one more piece. All
candidates agree on the canvas outside a short run of its words, so each keeps only that run: its
*band*.
"""

from typing import NamedTuple

from packer.canvas.patches import (
    BIT_IN_WORD,
    PATCH_BITS,
    WORD_SHIFT,
    Geometry,
    filled_neighbours,
    has_bad_pocket,
    patch_at,
)
from packer.native.arrays import Floats, Int32s, Int64s, WidePlanes
from packer.native.compile import inline, kernel
from packer.native.packs import member, planes
from packer.native.pointers import Pointer, bare
from packer.native.vectors import sift
from packer.native.wide import WORD_BITS, low_bits, lowest, narrow, ones, scramble, widen

FREE_SLOT = 0


class Shapes(NamedTuple):
    """Each array has a row for each orientation of each piece.

    A candidate's *stock* has a bit for each copy that it has yet to lay. A piece's copies are a run
    of bits, and are taken from the first on.
    """

    first_copies: Int64s
    last_copies: Int64s
    sizes: Int64s
    # [orientation, view, n]: the bits of the canvas from the first empty cell to its nth cell.
    steps: Int64s


class Route(NamedTuple):
    """The order of the sweep. A cell's *place* is its number in it."""

    cells: Int64s  # The bit of the canvas at each place.
    views: Int64s


class ShapeCandidates(NamedTuple):
    """Each array has a row for each candidate."""

    places: Int32s  # Of its first empty cell.
    scores: Floats
    states: Int64s  # The words of its stock, and then those of its band.


class ShapeOffspring(NamedTuple):
    """Each array has a row for each offspring."""

    parents: Int32s
    orientations: Int32s
    scores: Floats


class Offer(NamedTuple):
    """The orientations that some candidate can still lay."""

    forms: WidePlanes  # First those of one view, and then those of the other.
    number: int  # Of those in one view.
    worth: Floats  # What each orientation adds to a score, by its number among all.


@inline
def _has(words: Pointer[int], bit: int) -> int:
    return (words[bit >> WORD_SHIFT] >> (bit & BIT_IN_WORD)) & 1


@inline
def _flip(words: Pointer[int], bit: int) -> None:
    words[bit >> WORD_SHIFT] ^= 1 << (bit & BIT_IN_WORD)


@inline
def _next_set_bit(words: Pointer[int], bit: int) -> int:
    """The first from this one on. There must be one."""
    while not words[bit >> WORD_SHIFT] >> (bit & BIT_IN_WORD):
        bit = (bit | BIT_IN_WORD) + 1
    return bit + lowest(words[bit >> WORD_SHIFT] >> (bit & BIT_IN_WORD))


@kernel
def list_shape_offspring(
    geometry: Geometry,
    route: Route,
    shapes: Shapes,
    offer: Offer,
    candidates: ShapeCandidates,
    shift: int,
    parents: tuple[int, int],
    cutoff: float,
    fitting: WidePlanes,
    out: ShapeOffspring,
    filled: int,
) -> tuple[int, int]:
    """Add to the `filled` rows of `out` the offspring of a range of `parents` that beat `cutoff`.

    It stops before a candidate whose offspring might not fit, and returns that candidate and the
    rows now filled. No row leaves a bad pocket. Bit n of the canvas is bit n + `shift` of a state.
    `fitting` has room for the forms of one view.
    """
    forms = planes(offer.forms, geometry.like)
    fitting_forms = planes(fitting, geometry.like)
    inside = low_bits(PATCH_BITS, geometry.like)
    for parent in range(parents[0], parents[1]):
        if filled + offer.number > len(out.scores):
            return parent, filled
        state = bare(candidates.states) + parent * candidates.states.shape[1]
        place = bare(candidates.places)[parent]
        view = bare(route.views)[place]
        patch = patch_at(geometry, state, bare(route.cells)[place] + shift, view)
        units, twos, fours = filled_neighbours(geometry, patch, view)
        units, twos, fours = units & inside, twos & inside, fours & inside

        for index in range(sift(forms + view * offer.number, offer.number, patch, fitting_forms)):
            form = member(fitting_forms, index)
            orientation = narrow(form >> PATCH_BITS)
            contacts = ones(form & units) + 2 * ones(form & twos)
            if geometry.slanted:  # A square with four filled neighbours would be a pocket.
                contacts += 4 * ones(form & fours)
            # Each contact takes a side from the empty region's outline, and spares it a new one.
            score = bare(candidates.scores)[parent] + bare(offer.worth)[orientation] + 2 * contacts
            in_stock = _has(state, bare(shapes.last_copies)[orientation])
            if (score > cutoff) & (in_stock != 0):
                bare(out.parents)[filled] = parent
                bare(out.orientations)[filled] = orientation
                bare(out.scores)[filled] = score
                filled += not has_bad_pocket(geometry, view, inside & ~(patch | form))
    return parents[1], filled


@kernel
def make_shape_candidates(
    geometry: Geometry,
    route: Route,
    shapes: Shapes,
    old: ShapeCandidates,
    shift: int,
    chosen: ShapeOffspring,
    rows: tuple[int, int],
    slots: Int64s,
    new: ShapeCandidates,
    made: int,
) -> int:
    """Add to the `made` candidates of `new` a range of `rows` of `chosen`, and return their number.

    An offspring whose state has the hash of an earlier one is dropped, and `chosen` closes ranks
    over it. `slots` is a table of those hashes, with linear probing. Its length is a power of two.
    """
    words = old.states.shape[1]
    most_cells = shapes.steps.shape[2]
    for row in range(rows[0], rows[1]):
        parent = bare(chosen.parents)[row]
        orientation = bare(chosen.orientations)[row]
        state = bare(new.states) + made * words
        for word in range(words):
            state[word] = bare(old.states)[parent * words + word]

        # Take a copy from the stock, fill its cells, and find the next empty one.
        _flip(state, _next_set_bit(state, bare(shapes.first_copies)[orientation]))
        place = bare(old.places)[parent]
        steps = bare(shapes.steps) + (2 * orientation + bare(route.views)[place]) * most_cells
        for cell in range(bare(shapes.sizes)[orientation]):
            _flip(state, bare(route.cells)[place] + steps[cell] + shift)
        while place < len(route.cells):
            bit = bare(route.cells)[place] + shift
            if bit >= WORD_BITS * words or not _has(state, bit):  # All past the band is empty.
                break
            place += 1

        # A hash is never negative, so its complement is never FREE_SLOT.
        mixed = 0
        for word in range(words):
            mixed = scramble(widen(state[word], geometry.pair), mixed, WORD_BITS - 1)
            mixed ^= mixed >> (WORD_BITS // 2)
        slot = mixed & (len(slots) - 1)
        while bare(slots)[slot] != FREE_SLOT and bare(slots)[slot] != ~mixed:
            slot = (slot + 1) & (len(slots) - 1)
        if bare(slots)[slot] == FREE_SLOT:
            bare(slots)[slot] = ~mixed
            bare(new.places)[made] = place
            bare(new.scores)[made] = bare(chosen.scores)[row]
            bare(chosen.parents)[made] = parent
            bare(chosen.orientations)[made] = orientation
            made += 1
    return made
