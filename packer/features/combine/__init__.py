"""`combine`: picking one line of each stored list."""
