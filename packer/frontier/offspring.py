"""The kernels of the beam: listing a population's offspring, and making candidates of some.

A *candidate* is a partial packing. An *offspring* is a candidate with one more option, and is only
a pair of numbers until it is chosen, since most are not.
"""

from typing import NamedTuple

from packer.frontier.keys import Bounds, clash, lack
from packer.frontier.windows import Sweep, forced_gaps, pairs_ended
from packer.native.arrays import Floats, Int32s, WidePlanes, WideRows, Words
from packer.native.compile import kernel
from packer.native.packs import member, planes
from packer.native.pointers import bare
from packer.native.vectors import sift
from packer.native.wide import WORD_BITS, low_bits, lowest, narrow, scramble, wides

# A row of `pairs`.
PARENT, OPTION = range(2)
PAIR_FIELDS = 2

FREE_SLOT = -1


class BeamCandidates(NamedTuple):
    """Each array has a row for each candidate. The first three are its frontier."""

    places: Int32s
    gaps: Int32s
    windows: WideRows
    keys: WideRows  # Of the pieces that it has used.
    scores: Floats
    ways: Floats  # How many partial packings it stands for.
    parents: Int32s  # Its row among the candidates one step earlier,
    options: Int32s  # and the option that was added to that.


class Scoring(NamedTuple):
    """What limits and what rates the candidates, during one pass."""

    keys: WideRows  # Of the options.
    like: Words  # It has the width of the keys.
    bounds: Bounds
    worth: Floats  # What each option adds to a score.
    snugness: float  # What each pair of empty neighbours that it ends takes away.


@kernel
def list_offspring(
    sweep: Sweep,
    scoring: Scoring,
    candidates: BeamCandidates,
    first: int,
    fitting: WidePlanes,
    pairs: Int32s,
    scores: Floats,
) -> tuple[int, int]:
    """Fill `pairs` and `scores` with the offspring of the candidates from `first` on.

    It stops before a candidate whose offspring might not fit, and returns that candidate and the
    rows filled. Those rows break no bound, and are not known to be hopeless. `fitting` has room for
    the forms that start at any one cell.
    """
    cells = len(sweep.firsts) - 1
    forms = planes(sweep.forms, sweep.like)
    fitting_forms = planes(fitting, sweep.like)
    keys = wides(scoring.keys, scoring.like)
    out = bare(pairs)
    filled = 0
    for parent in range(first, len(candidates.places)):
        if filled + fitting.shape[1] > len(scores):
            return parent, filled
        place = candidates.places[parent]
        window = wides(candidates.windows, sweep.like)[parent]
        key = wides(candidates.keys, scoring.like)[parent]

        # List the options that fit the window, and whose piece is still to be had.
        start = bare(sweep.firsts)[place]
        count = sift(forms + start, bare(sweep.firsts)[place + 1] - start, window, fitting_forms)
        end = filled
        for index in range(count):
            option = start + narrow(member(fitting_forms, index) >> sweep.shift)
            out[end * PAIR_FIELDS + OPTION] = option
            end += not clash(scoring.bounds, key, keys[option])

        # Score them, and close the ranks over those that are hopeless.
        for row in range(filled, end):
            option = out[row * PAIR_FIELDS + OPTION]
            form = member(forms, option) & low_bits(sweep.shift, window)
            step = lowest(~(window | form))
            gaps = candidates.gaps[parent] + bare(sweep.gaps)[option]
            pieces_missing = False
            if place + step == cells:
                pieces_missing = bool(lack(scoring.bounds, key + keys[option]))
            elif len(sweep.waste):
                gaps += forced_gaps(sweep, place + step, (window | form) >> step)
            penalty = scoring.snugness * pairs_ended(sweep, place, window, form)
            out[filled * PAIR_FIELDS + PARENT] = parent
            out[filled * PAIR_FIELDS + OPTION] = option
            bare(scores)[filled] = candidates.scores[parent] + bare(scoring.worth)[option] - penalty
            filled += (gaps <= sweep.most_gaps) & (not pieces_missing)
    return len(candidates.places), filled


@kernel
def make_candidates(
    sweep: Sweep,
    scoring: Scoring,
    old: BeamCandidates,
    pairs: Int32s,
    scores: Floats,
    ways: Floats,
    slots: Int32s,
    new: BeamCandidates,
) -> int:
    """Fill `new` with candidates made of some offspring of `old`, and return their number.

    Offspring with the same frontier and key become one candidate, with the sum of their ways.
    `slots` is a hash table of the new candidates, with linear probing. Its length is a power of
    two.
    """
    forms = planes(sweep.forms, sweep.like)
    option_keys = wides(scoring.keys, scoring.like)
    new_windows = wides(new.windows, sweep.like)
    new_keys = wides(new.keys, scoring.like)
    count = 0
    for row in range(len(scores)):
        parent = pairs[row, PARENT]
        option = pairs[row, OPTION]
        form = member(forms, option) & low_bits(sweep.shift, sweep.like)
        filled = wides(old.windows, sweep.like)[parent] | form
        step = lowest(~filled)
        place = old.places[parent] + step
        window = filled >> step
        gaps = old.gaps[parent] + sweep.gaps[option]
        key = wides(old.keys, scoring.like)[parent] + option_keys[option]

        slot = scramble(window, scramble(key, place, WORD_BITS - 1), lowest(len(slots)))
        other = slots[slot]
        while other != FREE_SLOT:
            same_bits = new_windows[other] == window and new_keys[other] == key
            if same_bits and new.places[other] == place and new.gaps[other] == gaps:
                break
            slot = (slot + 1) & (len(slots) - 1)
            other = slots[slot]
        if other != FREE_SLOT:
            new.ways[other] += ways[row]
            continue

        slots[slot] = count
        new.places[count] = place
        new.gaps[count] = gaps
        new_windows[count] = window
        new_keys[count] = key
        new.scores[count] = scores[row]
        new.ways[count] = ways[row]
        new.parents[count] = parent
        new.options[count] = option
        count += 1
    return count
