"""The functions that kernels may call. The decorators of compile.py enter them here."""

from collections.abc import Callable
from typing import TypeAlias

AnyFunction: TypeAlias = Callable[..., object]

# An inline function is its own body, whatever its arguments.
INLINE_FUNCTIONS: set[AnyFunction] = set()

# A step has a body for each class of its first argument.
BODIES_OF_STEPS: dict[AnyFunction, dict[type, AnyFunction]] = {}
