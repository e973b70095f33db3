"""Sweeping a bare exact-cover problem, and building the graph on several threads.

*Work* is in nanoseconds on one core, as in choice.py.
"""

# --- Conditions (frontier/field_layout.py) ---

# Words in the widest frontier that has fields. A field of several bits often has few values.
WORDS_WITH_FIELDS = 8

# --- The order of the items (cover/item_order.py) ---

# Pairs of entries of one option, past which no order is looked for: a quarter of a second.
MOST_ENTRY_PAIRS = 200_000_000

# Pairs of neighbouring items, past which no order is looked for: 64 MB.
MOST_NEIGHBOURS = 1 << 24

# An item with more neighbours than this is everywhere, and so does not say where to go on.
MOST_TELLING_NEIGHBOURS = 1000

# Cells that wait to be placed next, past which an order is given up as far too wide.
MOST_WAITING_CELLS = 5000

# Greedy orders that are tried at most, and the work on all of them past which no more are begun.
MOST_ORDERS = 24
ORDERS_WORK = 30_000_000

# Work of trying one order: in any case, for each entry, and for each pair of neighbours.
ORDER_WORK = 80_000
ORDER_ENTRY_WORK = 15
ORDER_NEIGHBOUR_WORK = 10

# The logarithm of the number of frontiers is taken to be this times the sum of the items' doubts.
# An item of which half the options have been passed then multiplies them by about 1.6.
LOG_GROWTH_PER_DOUBT = 1.0

# --- Which items go into tables (frontier/cover_tiling.py) ---

# An item is like a piece if it is live for the first share of the sweep, and has options at the
# second share of the places, and at so many.
PIECE_SHARE_OF_SWEEP = 0.6
PIECE_SHARE_OF_PLACES = 1 / 3
FEWEST_PIECE_PLACES = 4

# Such items past which their keys would be too wide for the tables.
MOST_PIECES = 256

# Fewer such items are cheaper in the frontiers. And where one option has more of them than the
# second number, they are the problem itself: a graph that ignored them would rule nothing out.
FEWEST_PIECES = 4
MOST_PIECES_OF_AN_OPTION = 2

# --- Building on several threads (frontier/build.py) ---

# Work on a graph before each further thread helps. On a smaller one it would cost more.
WORK_PER_HELPER = 20_000_000

# The part of the graph's memory that the helping threads may take for their own arrays.
HELPERS_MEMORY_SHARE = 1 / 8

# The hash table grows when this share of it is taken. A large one gets fuller, since its longer
# searches cost less than fresh memory does, which more threads cannot speed up.
FULLEST_SMALL_TABLE = 0.5
FULLEST_LARGE_TABLE = 0.7

# Threads may fill so much more of it, so that the rounds do not get ever shorter before it grows.
OVERFILLING = 0.02

# Arrays of nodes or edges grow by this factor while they take at most this share of the graph's
# memory, and so many bytes. Rows that are never written cost nothing.
AMPLE_GROWTH = 8
AMPLE_SHARE = 1 / 128
MOST_AMPLE_BYTES = 1 << 26

# Blocks for each thread in the arrays of nodes and edges. Each new one costs a call from Python,
# and each thread leaves half of its last one unused.
BLOCKS_PER_THREAD = 8

# Work of renumbering one edge.
RENUMBERED_EDGE_WORK = 10

# Threads that sum a graph's paths side by side, each modulo other numbers. Each needs a word for
# each node, for which there is room since no tables are made.
PATH_SUMS_AT_ONCE = 4
