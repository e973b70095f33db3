"""The numbers that steer the kernels of cover/ and frontier/, and the code that feeds them.

Kernels measure their *work* in about nanoseconds by counting, never by a clock. So a slice ends at
the same node on every machine, and a seed gives the same draws. Changing a number here compiles
the kernels again.
"""

# Walking a tree (cover/tree.py, cover/tree_search.py, cover/survey.py, cover/draws.py)

# Option numbers in the output of one slice: a megabyte, which stays in the processor's cache.
OUTPUT_NUMBERS = 1 << 18

# Work of a node in a random tour, beyond the search's own: its logarithms and its dice.
TOUR_NODE_WORK = 150

# Nodes after which a random tour is thinned out, so that no tour outlasts a slice by much.
LONG_TOUR_NODES = 20_000

# Tours for each level of a tree, from which on the deep levels are unlikely to have been missed.
SOUND_TOURS_PER_LEVEL = 3

# A sound survey ends when the search seems this many times as long as the survey has been.
SEARCH_PER_SURVEY = 40

# The least work of the tours between two looks at a survey. It takes about as much to begin them.
LEAST_SURVEY_STEP = 50_000

# Slices of a listing that are kept between draws. Each takes up to a few megabytes.
DRAWN_SLICES_KEPT = 64

# Algorithm X on masks (cover/masks.py, cover/mask_layout.py, tiling/regions.py)

# Words in the widest mask. A wider one does not fit in the vector registers.
MOST_MASK_WORDS = 8

# Words up to which masks beat the sparse kernel on every matrix.
ALWAYS_QUICKER_MASK_WORDS = 4

# Words in the lists of all levels, past which a deep search takes the sparse kernel: 256 MB.
MOST_POOL_WORDS = 1 << 25

# Levels up to which a search is not deep: its lists take a small multiple of the matrix at most.
SHALLOW_LEVELS = 16

# Options in a list for which items are counted in binary. In a shorter list, counting in bytes is
# quicker. In a longer one, hardly any item is so rare that three binary digits hold its count.
BINARY_COUNT_ABOVE = 8
BINARY_COUNT_BELOW = 2000

# Items with a reserve, from which on one count in bytes is quicker than a pass for each.
MANY_RESERVING_ITEMS = 6

# With weights, a node branches on its heavy options without looking for a scarce item if they are
# at most so many, or less than one in so many of its list. Looking would cost more than it saves.
FEW_HEAVY_OPTIONS = 4
HEAVY_OPTIONS_RARE_IN = 32

# Work of a node, besides the passes over its list; and the words that a pass takes in one unit.
MASK_NODE_WORK = 40
MASK_WORDS_PER_WORK = 4

# How many times as much work it is to measure a region as to find cells that are shut in.
REGION_SIZE_WORK_FACTOR = 6

# Algorithm X on a sparse matrix (cover/sparse.py)

# 2 ** this many items share a least score: so few that finding it again is a few vector steps.
SCORE_BLOCK_BITS = 6

# Work of a node, and of each entry of an option that it hides, which includes showing it again.
SPARSE_NODE_WORK = 50
SPARSE_ENTRY_WORK = 3

# The outside solvers (cover/outside.py, cover/by_sat.py, cover/by_package.py)

# Rows of a part for the exact-cover package, which takes a dense matrix.
PACKAGE_MOST_ROWS = 2000

# Sets of rows that the package might try. It cannot be interrupted, and its count has 31 bits.
PACKAGE_MOST_LEAVES = 10**7

# Solutions times rows, which is the size of the array in which the package returns them.
PACKAGE_MOST_OUTPUT = 1 << 22

# Work of an outside solver for each live option of a part. Starting it costs as much as
# OUTSIDE_START_OPTIONS more, and each OUTSIDE_SOLUTIONS_PER_CALL solutions as much as all that.
OUTSIDE_OPTION_WORK = 5000
OUTSIDE_START_OPTIONS = 10
OUTSIDE_SOLUTIONS_PER_CALL = 8

# Options whose entries are kept as Python lists, since neighbouring parts share most of them.
OUTSIDE_OPTIONS_KEPT = 1 << 16

# Fitting weights (cover/weights.py)

# Items up to which weights are fitted. A step of Newton's method is cubic in them.
FIT_MOST_ITEMS = 700

# The integer weight that stands for a factor of e. Finer weights prune no better.
WEIGHT_UNIT = 128

# Samples of the options, and steps on each. A sample costs a pass over the whole matrix.
FIT_ROUNDS = 12
FIT_STEPS = 3

# Options in a sample: enough for each item to be in several.
FIT_SAMPLE_LEAST = 3000
FIT_SAMPLE_PER_ITEM = 20

# The fit has settled when a round moves no two options apart by this much: a factor of two.
FIT_SETTLED = 0.7

# The multiples of Newton's step that are tried, and the most that one may move the logarithm of
# an option's share. A sample says little about options that move far.
FIT_STEP_LENGTHS = (4, 2, 1, 0.4, 0.1)
FIT_LONGEST_MOVE = 5

# Added to each item's curvature, as a share of its coverage and outright, so that the step is
# defined even where items always occur together or never.
FIT_RELATIVE_DAMPING = 1e-4
FIT_ABSOLUTE_DAMPING = 1e-2

# Building and walking the graph (frontier/sweep.py, frontier/build.py, frontier/walk.py)

# Words in the widest window of a graph. A frame that needs more has too many frontiers anyway.
GRAPH_WINDOW_WORDS = 4

# Different distances between neighbours, past which looking for closed regions does not pay.
MOST_WINDOW_DISTANCES = 12

# Rows that the builder's arrays start with, which is enough for a small frame. A power of two.
FIRST_GRAPH_ROWS = 4096

# Rows up to which the hash table of frontiers grows fourfold, to spare rehashing. Then it doubles.
QUICK_GROWTH_ROWS = 1 << 22

# Bytes of a larger array that are made ready in one unit of work.
GROWTH_BYTES_PER_WORK = 4

# Rows of that hash table which stay in the processor's cache.
CACHED_FRONTIER_ROWS = 1 << 18

# Work of a frontier; the options that are tested in one unit; and the work of each that fits,
# while the hash table stays in the processor's cache and after that.
FRONTIER_WORK = 80
FRONTIER_OPTIONS_PER_WORK = 4
CACHED_SUCCESSOR_WORK = 27
UNCACHED_SUCCESSOR_WORK = 45

# Bytes of a graph for each edge, with its reverse, and for each node, with what the tables add.
GRAPH_EDGE_BYTES = 16
GRAPH_NODE_BYTES = 60

# Work of one step along an edge.
WALK_STEP_WORK = 25

# Counting with tables (frontier/joins.py, frontier/tables.py, frontier/table_memory.py)

# Zones on each side of the cut. Memory is freed a zone at a time, so more zones lose less, but
# each thread has a half-empty chunk in each.
ZONES = 8

# Work of making a table, and of each row that goes into it.
TABLE_WORK = 40
TABLE_ROW_WORK = 4

# Work of a join that looks up one partner for each row.
LOOKUP_WORK = 3

# Work of a join that tries all pairs: for each row before the cut, and for each pair that fits.
PAIRING_ROW_WORK = 10
PAIRING_MATCH_WORK = 5

# Work past its budget at which a join stops in the middle of a node, to look at Ctrl-C.
JOIN_OVERDRAFT = 1 << 25

# A slice that lists piece sets is this many times as long, so that more equal ones merge in it.
LIST_SLICE_FACTOR = 4

# Rows that a thread's working tables start with. They grow as needed.
FIRST_TABLE_ROWS = 256

# The working tables of a thread may take one part in so many of the memory, or else so many bytes.
WORKING_MEMORY_PARTS = 4
WORKING_BYTES_ALWAYS = 1 << 20

# Rows in which a thread merges the piece sets that it lists: for each node, and at most.
LISTED_ROWS_PER_NODE = 64
MOST_LISTED_ROWS = 1 << 18

# A new chunk for tables is one part in so many of what is held, so that the chunks stay few; at
# least and at most so many bytes; and at most one part in so many of the memory, so that
# half-empty chunks waste little of it.
CHUNK_PARTS_OF_HELD = 8
LEAST_CHUNK_BYTES = 1 << 16
MOST_CHUNK_BYTES = 1 << 26
CHUNK_PARTS_OF_MEMORY = 128

# The share of the memory down to which tables are dropped, so that the next drop is some way off.
FULL_AFTER_DROP = 0.75

# How often a whole search may fill the memory anew. Past that, splitting it is cheaper.
MOST_REFILLS = 10

# Drawing from the graph (frontier/draws.py)

# Tables, and lists of the pairs that meet at a node, which are kept as Python objects.
DRAWN_TABLES_KEPT = 4096
DRAWN_PAIRS_KEPT = 1024

# A slice is cut into so many ranges of nodes, since a draw counts its own range again.
DRAW_RANGES_PER_SLICE = 100

# Nodes between two looks at Ctrl-C while paths are counted in Python: some tens of milliseconds.
NODES_PER_CHECK = 20_000

# The beam (frontier/beam.py)

# Offspring that one call of the kernel lists: a few megabytes.
OFFSPRING_ROWS = 1 << 18

# When the offspring listed so far pass the first multiple of the population, they are thinned to
# the second. That bounds the memory, and still leaves the final choice a margin.
THIN_OUT_AT = 8
THIN_OUT_TO = 3

# The population grows as the empty share of the frame shrinks, until that share is this small.
LEAST_EMPTY_SHARE = 0.1

# The standard deviation of the noise on each option's score, which makes the passes differ.
SCORE_NOISE = 0.05

# Members whose pieces are looked at after each step: enough for a rough mean.
INSPECTED_MEMBERS = 64
