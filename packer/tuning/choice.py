"""Choosing among the methods, and carrying the choice out.

*Work* is in nanoseconds on one core, as the kernels reckon it from what they do. It does not depend
on the machine, so the same input leads to the same choice.
"""


# --- How much work is little, and how much is too much ---

# Items up to which one pass over a matrix for each is quicker than a look-up for each entry.
ITEMS_SOUGHT_ONE_BY_ONE = 3

# --- Counting with tables ---

# The part of the tables' memory that the piece sets of one slice may fill. Merging them takes
# several times as much, and each thread has some slices under way.
LISTED_MEMORY_SHARE = 1 / 32
