"""Hunting for a few solutions: the two beams, and the turns that the methods take.

Work is in about nanoseconds, as the kernels reckon it.
"""

# --- The beam over placements (frontier/beam.py, queries/beam_rounds.py) ---

# What a gap takes from a score, if gaps are limited. Otherwise the beam would spend them early.
GAP_PENALTY = 3.0

# Work of a step, which is mostly Python's; and of a member, besides 1 for each option tried on it.
BEAM_STEP_WORK = 80_000
BEAM_MEMBER_WORK = 200

# --- The shape beam (canvas/, queries/shape_hunt.py) ---

# How much the perimeters of the pieces laid count against that of the empty region. Without them,
# ragged pieces are left over.
PERIMETER_WEIGHT = 2

# Each pass adds random weights up to these to each piece and orientation, so that passes differ.
# Both are below the 2 that one side of contact is worth.
PIECE_NOISE = 1.0
ORIENTATION_NOISE = 0.05

# The population grows as (all pieces / pieces left) ** GROWTH_POWER, up to MOST_GROWTH times. The
# late steps are the ones that fail, and they are cheap, since few forms are left to try.
GROWTH_POWER = 1.5
MOST_GROWTH = 200

# Bytes of one population with its offspring. NumPy sorts or copies so many in a fifth of a second,
# during which Ctrl-C must wait.
MOST_POPULATION_BYTES = 1 << 29

# Bits of the largest canvas. Only frames that are mostly holes have more.
MOST_CANVAS_BITS = 1 << 21

# Words that the sweep may have left behind before the bands are copied to drop them.
BAND_SLACK_WORDS = 4

# Work of a step, which is mostly Python's; of a member; and of each word of a member's state.
SHAPE_STEP_WORK = 60_000
SHAPE_MEMBER_WORK = 350
STATE_WORD_WORK = 4
