"""Exact cover: the problem, its kernels, weights and outside solvers. Knows nothing of geometry."""
