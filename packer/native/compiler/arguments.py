"""The types of a kernel's arguments, and the bodies that types select."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
from numba import from_dtype, types

from packer.native.callees import BODIES_OF_STEPS, INLINE_FUNCTIONS, AnyFunction
from packer.native.recipes import number_type


def type_of(value: object) -> types.Type:
    """The type that an argument has inside a kernel."""
    if isinstance(value, np.ndarray):
        layout: Literal["C", "A"] = "C" if value.flags.c_contiguous else "A"
        return types.Array(from_dtype(value.dtype), value.ndim, layout)
    if isinstance(value, tuple):
        return types.BaseTuple.from_types([type_of(each) for each in value], type(value))
    return from_dtype(number_type(value))


def body_of(callee: AnyFunction, numba_types: Sequence[types.Type]) -> AnyFunction | None:
    """What runs when an inline function or a step is called with arguments of these types."""
    if callee in INLINE_FUNCTIONS:
        return callee
    return BODIES_OF_STEPS[callee].get(getattr(numba_types[0], "instance_class", object))


_known: set[AnyFunction] = set()


def make_callees_known(let_kernels_call: Callable[[AnyFunction], None]) -> None:
    """Tell Numba of the inline functions and the steps that were imported since the last time."""
    for callee in (INLINE_FUNCTIONS | set(BODIES_OF_STEPS)) - _known:
        _known.add(callee)
        let_kernels_call(callee)
