"""`batch`: the figures of many puzzles."""
