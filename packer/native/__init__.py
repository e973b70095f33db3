"""What the Numba kernels are made of: compile policy, wide integers, vector loops and the tree walk.

A kernel may call only functions of its own file and of this folder: its cache is keyed by those sources.
"""
