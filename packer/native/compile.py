"""The decorators that make kernels.

A *kernel* is a compiled function that Python calls. It releases the GIL and cannot allocate. Its
arguments are arrays, numbers, and tuples or named tuples of those. It returns None, a number or a
tuple of numbers.

A kernel has one *build* for each combination of argument types. A build is compiled when it is
first called, and is kept on disk. With the fast compiler (see compiler/), to load it takes a
millisecond, and does not import Numba.
"""

import contextlib
import functools
import os
import pickle
import threading
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import numpy as np

from packer.errors import notes
from packer.files.locks import locked
from packer.native import cache, settings, target
from packer.native.callees import BODIES_OF_STEPS, INLINE_FUNCTIONS, AnyFunction
from packer.native.recipes import Recipe, recipe_of
from packer.runs.pauses import paused

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., object])

_ONE_THREAD_COMPILES = threading.Lock()

# Each ingredient as this process first gave it to the compiler, which remembers what it has seen.
_first_compiled: Recipe = {}


class KernelOnly(TypeError):
    """Python has called a function that exists only inside kernels."""


def inline(function: Function) -> Function:
    """Let kernels call a function. Its code becomes part of theirs, so the call costs nothing."""
    INLINE_FUNCTIONS.add(function)
    return function


def implements(step: AnyFunction, state: type) -> Callable[[Function], Function]:
    """Make a function the body of `step` wherever its first argument is the named tuple `state`.

    This is how kernels have methods. The body is chosen when the kernel is compiled.
    """

    def register(function: Function) -> Function:
        BODIES_OF_STEPS.setdefault(step, {})[state] = function
        return function

    return register


def kernel(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make a kernel of a function. It takes its arguments by position."""
    builds: dict[Hashable, target.Entry] = {}

    @functools.wraps(function)
    def call(*arguments: object) -> Any:
        types = _types_of(arguments)
        entry = builds.get(types)
        if entry is None:
            entry = builds[types] = _build(function, arguments)
        result = entry(arguments)
        if type(result) is bytes:
            error, details, _ = pickle.loads(result)
            raise error(*details)
        return result

    return call  # type: ignore[return-value]


def _types_of(values: tuple[object, ...]) -> Hashable:
    """All that the machine code takes for granted about its arguments. Every call runs this."""
    types: list[object] = [type(values)]
    for value in values:
        if isinstance(value, np.ndarray):
            types.append((value.dtype, value.ndim, value.flags.c_contiguous))
        elif isinstance(value, tuple):
            types.append(_types_of(value))
        else:
            types.append(type(value))
    return tuple(types)


def _build(function: AnyFunction, arguments: tuple[object, ...]) -> target.Entry:
    """The build for these arguments, from the cache or else from the compiler."""
    target.require_executable_memory()
    recipe = recipe_of(function, arguments)
    file = cache.file_for(function.__name__, recipe)
    code = cache.read(file)
    if code is not None and settings.COMPILER == "fast":
        return target.load(code)

    turn = _turn_to_compile(file) if code is None else contextlib.nullcontext()
    with paused(), _ONE_THREAD_COMPILES, turn:
        settings.require_same_numba()
        from packer.native.compiler.builds import build_of

        stored = cache.read(file)
        for ingredient, description in recipe.items():
            _first_compiled.setdefault(ingredient, description)
        entry, code = build_of(function, arguments, stored)
        # If a program has changed a constant or a setting, the code may hold either value.
        is_as_named = recipe_of(function, arguments) == recipe
        if stored is None and is_as_named and recipe.items() <= _first_compiled.items():
            cache.write(file, code)
    return entry


@contextlib.contextmanager
def _turn_to_compile(file: Path) -> Iterator[None]:
    """Of the processes that need a build at once, one compiles it, and the others then load it.

    The lock only spares work, so a lock that cannot be made is done without.
    """
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
    if not settings.NUMBA_IS_TESTED:
        notes.info(f"packer compiles and starts sooner with Numba {settings.TESTED_VERSION}")
    with contextlib.ExitStack() as held:
        if os.access(file.parent, os.W_OK):
            notes.info("compiling for this processor; it is kept for later runs")
            with contextlib.suppress(OSError):
                held.enter_context(locked(file.with_suffix(".lock"), wait=True))
        else:
            notes.info(
                "the cache folder cannot be written, so every run compiles first; "
                "PACKER_CACHE names another"
            )
        yield
