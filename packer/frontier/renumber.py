"""Giving a graph that several threads have built the numbers that one thread would have given it.

Those are the order in which a depth-first walk from the root finishes the nodes. Stored runs name
nodes by their numbers, so these must not depend on the threads.
"""

import numpy as np

from packer.frontier.explore import GraphArrays
from packer.native.arrays import Int32s, Int64s
from packer.native.compile import kernel
from packer.native.pointers import bare, prefetch

# A row of `stack`: a node of the old graph, and its next edge to look at.
NODE, EDGE = range(2)
STACK_FIELDS = 2

# The cursor: the rows on the stack, and the nodes of the new graph.
HEIGHT, NODES = range(2)


@kernel
def _walk(
    old: GraphArrays, new: GraphArrays, numbers: Int32s, stack: Int64s, at: Int64s, edges: int
) -> None:
    """Copy nodes in the order in which they are finished, until so many more edges are copied.

    `numbers` has the new number of each old node that is finished. It is 0 for the others, and for
    node 0. Each node on the stack is the first unfinished successor of the one below it.
    """
    starts, targets = bare(old.starts), bare(old.targets)
    height, nodes = at[HEIGHT], at[NODES]
    end = bare(new.starts)[nodes]
    last = end + edges
    while height > 0 and end < last:
        top = bare(stack) + (height - 1) * STACK_FIELDS
        node, edge = top[NODE], top[EDGE]
        stop = starts[node + 1]
        # Pass the successors that are finished. Node 0 always is.
        while edge < stop and ((bare(numbers)[targets[edge]] != 0) | (targets[edge] == 0)):
            edge += 1
        if edge < stop:  # Put the next one on the stack.
            top[EDGE] = edge + 1
            target = targets[edge]
            above = top + STACK_FIELDS
            above[NODE], above[EDGE] = target, starts[target]
            height += 1
            for edge in range(starts[target], starts[target + 1]):
                prefetch(bare(numbers) + targets[edge])
            continue

        # Finish the node.
        for edge in range(starts[node], stop):
            bare(new.targets)[end] = bare(numbers)[targets[edge]]
            bare(new.options)[end] = bare(old.options)[edge]
            end += 1
        bare(new.places)[nodes] = bare(old.places)[node]
        bare(numbers)[node] = nodes
        nodes += 1
        bare(new.starts)[nodes] = end
        height -= 1
    at[HEIGHT], at[NODES] = height, nodes


class Renumbering:
    """Copies what `root` leads to into `new`, in slices. The old arrays may have unused parts."""

    def __init__(self, old: GraphArrays, root: int) -> None:
        self._old = old
        self.new = GraphArrays(*map(np.empty_like, old))
        self.new.starts[:2] = 0
        cells = self.new.places[0] = old.places[0]
        self._numbers = np.zeros(len(old.places), np.int32)
        self._stack = np.empty((cells + 1, STACK_FIELDS), np.int64)
        self._stack[0] = root, old.starts[root]
        self._at = np.ones(2, np.int64)  # The stack has the root, and the new graph has node 0.

    @property
    def done(self) -> bool:
        return bool(self._at[HEIGHT] == 0)

    @property
    def root(self) -> int:
        """Its new number, once all is done."""
        return int(self._at[NODES]) - 1

    def advance(self, edges: int) -> None:
        _walk(self._old, self.new, self._numbers, self._stack, self._at, edges)
