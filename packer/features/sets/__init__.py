"""`sets`: the figures of each piece set."""
