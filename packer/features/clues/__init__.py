"""`clues`: challenge cards."""
