"""From a puzzle to its counts and packings: placements, symmetry, the frontier graph, lists and their combination."""
