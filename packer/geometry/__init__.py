"""Grids, shapes, piece sets and puzzles. Knows nothing of searching."""
