"""The one scheduler: a portfolio gives turns to workers, until a goal for a problem is reached.

This folder knows no method. The workers are in workers/, and docs/design.md explains the whole.
"""
