"""`sequence`: the figures of ever larger frames."""
