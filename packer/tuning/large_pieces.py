"""Large pieces: when a skyline or a reduced matrix is tried, and how the time left is forecast.

Work is in nanoseconds on one core, as in choice.py.
"""

from packer.tuning.runs import SLICE

# --- The skyline ---

# Numbers in a skyline's table of options, or in its ledges of all levels: some 30 MB for each.
MOST_SKYLINE_NUMBERS = 1 << 22

# Work of a node, and of each ledge and kind of rectangle that it looks at.
SKYLINE_NODE_WORK = 50
SKYLINE_STEP_WORK = 2

# --- Reducing the matrix ---

# Entries in the mean option of a puzzle, from which on its matrix is reduced. Smaller pieces leave
# next to nothing to drop or to merge.
ENTRIES_FOR_A_REDUCTION = 11

# Words in the table of each item's options: 32 MB.
MOST_REDUCTION_WORDS = 1 << 22

# The most work of a whole reduction, which nothing interrupts. What it has found by then is kept.
MOST_REDUCTION_WORK = 12 * SLICE

# Work of testing one item against one option. Mostly the first word that is looked at settles it.
REDUCTION_TEST_WORK = 4

# Words of the table that are joined in one unit of work.
REDUCTION_WORDS_PER_WORK = 4

# --- The time left ---

# The part of a stage's time that may go into forecasting, and the seconds between two forecasts.
FORECAST_SHARE = 0.03
FORECAST_SECONDS = 0.5

# In a long stage, forecasts are this part of its time so far apart, and so cost next to nothing.
FORECAST_INTERVAL_SHARE = 0.01

# Seconds after which one forecast makes do with the tours that it has, so that Ctrl-C is answered.
LONGEST_FORECAST_SECONDS = 0.05

# The part of the work left that the next forecast keeps, even if its own tours show less.
FORECAST_MEMORY = 0.85

# The most that one step takes off the work left, as a part of it, so that it never runs out.
MOST_COUNTDOWN = 0.03

# Levels of a path whose untouched children are forecast. Deeper ones are taken as next to nothing.
FORECAST_LEVELS = 256

# Work of one survey of a sheaf. A new sheaf gets one, of at most so many tours. Then a forecast
# makes so many more surveys, mostly of the largest sheaves.
SHEAF_SURVEY = SLICE // 25
FIRST_SHEAF_TOURS = 256
SHEAF_SURVEYS = 24
