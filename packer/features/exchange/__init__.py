"""`export` and `decode`: to and from other programs, printers and cutters."""
