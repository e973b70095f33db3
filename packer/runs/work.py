"""Amounts of work that all searches go by. Work is in about nanoseconds (see meter.py)."""

# Nanoseconds of work in one `advance`: long enough to hide Python's share, and short enough for
# Ctrl-C to answer at once.
SLICE = 25_000_000

# Work that is not worth weighing against another method's: the weighing would cost as much.
QUICK = 6 * SLICE

# Work from which a count is said to be out of reach: a month.
HOPELESS = 30 * 86_400e9

# Solutions in one step's output: enough to hide Python's share, and a few megabytes at most.
BATCH = 1 << 14
