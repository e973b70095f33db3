"""The hash table of the frontiers that have been met, which all threads share.

It has linear probing, and its length is a power of two. A row is:

    | the window's words ... | code << NODE_BITS | node, DEAD or BUSY |   The last is the *ticket*.

A frontier's *code* stands for its place and its gaps. It is never 0, so a ticket of 0 is free. A
ticket only ever changes in this order, and the window is written while it is TAKEN:

    0 --> TAKEN --> BUSY --> a node or DEAD
"""

from packer.native.arrays import Uint64s, Words
from packer.native.compile import inline, kernel
from packer.native.pointers import Pointer, exchange, int64s, observe, publish
from packer.native.wide import Wide, lowest, scramble, wides

NODE_BITS = 29
NODE_MASK = (1 << NODE_BITS) - 1
DEAD = NODE_MASK  # The frontier cannot be completed.
BUSY = NODE_MASK - 1  # Some thread has it on its stack.
_TAKEN = -1


@inline
def code_of(place: int, gaps: int, cells: int) -> int:
    return 1 + place + gaps * (cells + 1)


@inline
def gaps_and_place(code: int, cells: int) -> tuple[int, int]:
    return divmod(code - 1, cells + 1)


@inline
def first_slot(seen: Uint64s, window: Wide, code: int) -> int:
    """The row at which the search for a frontier begins."""
    table_bits = lowest(len(seen))  # its logarithm, since it has only that bit
    return scramble(window, code, table_bits)


@inline
def find(seen: Uint64s, like: Words, window: Wide, code: int) -> tuple[Pointer[int], int]:
    """A frontier's row, or the free row where it belongs; and the ticket that was there."""
    width = len(like)
    slot = first_slot(seen, window, code)
    while True:
        row = int64s(seen) + slot * (width + 1)
        ticket = observe(row, width)
        same = ((ticket >> NODE_BITS) == code) & (wides(row, like)[0] == window)
        if same | (ticket == 0):
            return row, ticket
        slot = (slot + (ticket != _TAKEN)) & (len(seen) - 1)


@inline
def claim(row: Pointer[int], like: Words, window: Wide, code: int) -> bool:
    """Enter a frontier as BUSY in a row that was free. False if another thread has taken that."""
    if not exchange(row, len(like), 0, _TAKEN):
        return False
    wides(row, like)[0] = window
    publish(row, len(like), (code << NODE_BITS) | BUSY)
    return True


@kernel
def rehash(old: Uint64s, new: Uint64s, like: Words) -> None:
    """Copy some rows into a larger table. Other threads may copy other rows meanwhile."""
    width = len(like)
    for index in range(len(old)):
        source = int64s(old) + index * (width + 1)
        ticket = source[width]
        if ticket:
            window = wides(source, like)[0]
            slot = first_slot(new, window, ticket >> NODE_BITS)
            while not exchange(int64s(new), slot * (width + 1) + width, 0, ticket):
                slot = (slot + 1) & (len(new) - 1)
            wides(int64s(new) + slot * (width + 1), like)[0] = window
