"""`smallest`: the least frame that can be filled."""
