"""Making placements, and trying the short proofs that there is no packing."""

# Cells that one vectorised step looks up while it finds placements: some 40 MB of arrays.
CELLS_AT_ONCE = 1 << 21

# Bytes that one entry of a tiling's matrix takes at the peak of a search, with the matrix's
# copies, the symmetries' maps and a method's own arrays. Measured on the heptominoes in 30x30 with
# gaps, which have 4.5 million entries.
BYTES_PER_ENTRY = 88

# Bytes that any puzzle may take beyond --memory. They are part of the 200 MB that the manual
# allows for Python and Numba, and keep a small limit from refusing a small puzzle.
FREE_BYTES = 85 << 20

# Bit operations that a proof by colouring may take, which is about a tenth of a second; and the
# entries of its table of pieces by dark cells.
MOST_COLOURING_STEPS = 2 * 10**9
MOST_COLOURING_ENTRIES = 10**6

# Cells in a piece, from which colouring every nth diagonal costs more than it proves.
MOST_DIAGONAL_PERIOD = 11

# Pieces still to be laid, below which a subtree is too small to pay for a flood fill.
PIECES_FOR_FLOOD_FILL = 10

# Bytes that one piece set of a list takes while the lists are combined: its key, its row of the
# matrix, and its masks. Measured on the hexominoes in five frames, with two threads.
BYTES_PER_PIECE_SET = 320
