"""`cuts`: the figures of each cut of a frame into rectangles."""
