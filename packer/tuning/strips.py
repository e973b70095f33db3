"""Strips, and the commands `sequence` and `smallest`. A unit of work is about a nanosecond."""

# Work of looking at one state or one of its successors. Most of it is the wait for the hash table.
STEP_WORK = 60
# Steps that one call of the kernel makes at least, so that Python's share stays small.
FEWEST_STEPS = 1024
# The hash table is doubled when this share of it is taken. Strips are bound by memory, not by time.
FULLEST = 0.7
# The factor by which the arrays of states and of edges grow.
GROWTH = 1.5

# Work of adding one digit of a value, and of Python's part in a round.
DIGIT_WORK = 1
ROUND_WORK = 10_000

# The share of the memory for finding states. `sequence` needs the rest to sort their edges, and
# `smallest` to search a member that no strip refutes.
STATES_MEMORY_SHARE = 0.3
# The share of one strip of `smallest`, once all others have made way. A strip that runs out of
# memory leaves every length to a search of its own, which takes far longer.
LONE_STRIP_MEMORY_SHARE = 0.9

# Work that may go into what was not asked for: states past the last term, and further terms, which
# prove a recurrence. It keeps a short command short.
WORK_FOR_A_PROOF = 500_000_000
# The most terms that are counted for that. Looking for a recurrence in so many takes a second.
TERMS_FOR_A_PROOF = 4000
# Any 2d terms have a recurrence of order d, so one is shown only if this many more obey it.
SPARE_TERMS = 2

# The members that `sequence` draws. Each needs a search of its own, and the later ones are long.
MEMBERS_DRAWN = 24

# Cells of the largest sample. A strip that needs more is too wide for a window anyway.
CELLS_OF_A_SAMPLE = 20_000

# Work of a strip before the member in hand gets its first turn to be searched by itself. Nearly all
# strips need less.
FIRST_TURN = 400_000_000
