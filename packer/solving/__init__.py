"""From a puzzle or a matrix to its count and to its stream of solutions."""
