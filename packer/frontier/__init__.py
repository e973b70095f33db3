"""Sweeping a frame cell by cell: the graph of frontiers, and counting and listing on it."""
