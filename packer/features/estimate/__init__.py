"""`estimate`: about how many solutions there are."""
