"""Handing out the nodes and edges of a graph in the making, in a block for each thread.

A thread alone always has the last blocks, which only get longer, so it leaves nothing unused.
"""

import threading

import numpy as np

from packer.frontier.explore import EDGE_END, NEEDS_EDGES, NEEDS_NODES, NODE, NODE_END, GraphArrays
from packer.native.arrays import Int64s

# Blocks for each thread in the arrays of nodes and edges. Each new one costs a call from Python,
# and each thread leaves half of its last one unused.
_BLOCKS_PER_THREAD = 8


def _block_end(start: int, length: int, threads: int) -> int:
    """Where a new block ends, in arrays of that length. A thread alone gets all the rest."""
    if threads == 1:
        return length
    return min(start + length // (_BLOCKS_PER_THREAD * threads) + 1, length)


class Blocks:
    """At first the graph has only node 0, and one thread's cursor gets all other rows."""

    def __init__(self, cells: int, rows: int, at: Int64s) -> None:
        self.arrays = GraphArrays(np.zeros(rows, np.int64), *np.empty((3, rows), np.int32))
        self.arrays.places[0] = cells
        at[NODE] = 1
        at[NODE_END] = at[EDGE_END] = rows
        self._nodes = self._edges = rows  # So many have been handed out.
        self._lock = threading.Lock()

    def give(self, status: int, at: Int64s, threads: int) -> bool:
        """Give a cursor the block that a status asks for. False if there is none to give."""
        starts = self.arrays.starts
        all_nodes, all_edges = len(starts), len(self.arrays.targets)
        with self._lock:
            if status == NEEDS_NODES and self._nodes < all_nodes:
                if at[NODE_END] != self._nodes:  # The new block does not adjoin the old one.
                    starts[self._nodes] = starts[at[NODE]]
                    at[NODE] = self._nodes
                at[NODE_END] = self._nodes = _block_end(self._nodes, all_nodes, threads)
                return True
            if status == NEEDS_EDGES and self._edges < all_edges:
                if at[EDGE_END] != self._edges:
                    at[NODE] += 1  # One is left unused, since its start ends the node before it.
                    starts[at[NODE]] = self._edges
                at[EDGE_END] = self._edges = _block_end(self._edges, all_edges, threads)
                return True
        return False
