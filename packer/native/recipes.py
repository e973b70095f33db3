"""The *recipe* of a build: all that its machine code is made from, in words.

The cache names a build by its recipe. So that is taken from the functions and constants in memory,
which are what the compiler reads, and not from their files, which may have changed since.
"""

import enum
import functools
import hashlib
import sys
from collections.abc import Iterator
from types import CodeType, ModuleType
from typing import Any, TypeAlias

import llvmlite
import numpy as np

from packer import installation
from packer.native import settings, target
from packer.native.callees import BODIES_OF_STEPS, INLINE_FUNCTIONS, AnyFunction

# A description of each ingredient: of the tools, the kernel, and every function that it reaches.
# The descriptions, and their order, are the same in every process.
Recipe: TypeAlias = dict[object, str]
TOOLS = "tools"


def recipe_of(kernel: AnyFunction, arguments: tuple[object, ...]) -> Recipe:
    recipe: Recipe = {TOOLS: f"{_fixed_tools()} {settings.numba_settings()}"}
    reached = [kernel]
    argument_types = _type_of(arguments, reached)
    # The key has the types too, since compile.py compares equal keys across a kernel's builds.
    recipe[kernel, argument_types] = argument_types
    for function in reached:  # The list grows on the way.
        if function not in recipe:
            recipe[function] = _function(function, reached)
    return recipe


@functools.cache
def _fixed_tools() -> str:
    """Our compilers are named by their source, since a process that only loads imports neither."""
    compilers = installation.hash_of_sources("native")
    python = f"{sys.implementation.cache_tag} {object.__basicsize__}"
    libraries = f"{settings.NUMBA_VERSION} {llvmlite.__version__} {np.__version__}"
    return f"{settings.COMPILER} {compilers} {python} {libraries} {target.SETTINGS}"


def number_type(value: object) -> np.dtype[Any]:
    """The type that a number has inside a kernel."""
    if isinstance(value, bool | np.bool_):
        return np.dtype(np.bool_)
    if isinstance(value, int | np.signedinteger):
        return np.dtype(np.int64)
    if isinstance(value, float | np.floating):
        return np.dtype(np.float64)
    if isinstance(value, np.unsignedinteger):
        return value.dtype
    raise TypeError(f"a kernel takes arrays, numbers and tuples, not {type(value).__name__}")


# Each function below describes one thing, and adds to `reached` the functions that it may run.


def _type_of(argument: object, reached: list[AnyFunction]) -> str:
    if isinstance(argument, np.ndarray):
        return f"{argument.dtype.str} {argument.ndim} {argument.flags.c_contiguous}"
    if isinstance(argument, tuple):
        members = [_type_of(member, reached) for member in argument]
        return f"{_class(type(argument), reached)}({', '.join(members)})"
    return number_type(argument).str


def _class(cls: type, reached: list[AnyFunction]) -> str:
    """A named tuple brings its fields, and the function that each step runs for its class."""
    bodies = {
        _name(step): body_by_class[cls]
        for step, body_by_class in BODIES_OF_STEPS.items()
        if cls in body_by_class
    }
    steps = sorted(bodies)
    reached.extend(bodies[step] for step in steps)
    fields = getattr(cls, "_fields", ()), getattr(cls, "_field_defaults", {})
    return f"{_name(cls)} {fields} {[(step, _name(bodies[step])) for step in steps]}"


def _function(function: AnyFunction, reached: list[AnyFunction]) -> str:
    """Its bytecode, and the values that the compiler takes for constants."""
    code = function.__code__
    enclosed = tuple(cell.cell_contents for cell in function.__closure__ or ())
    own_values = _value((code.co_consts, function.__defaults__, enclosed), reached)
    outer_values = list(_values_named(code.co_names, function.__globals__, reached))
    bytecode = (code.co_argcount, code.co_code.hex(), code.co_exceptiontable, code.co_names)
    return f"{_name(function)} {bytecode} {own_values} {outer_values}"


def _values_named(
    names: tuple[str, ...],
    namespace: dict[str, object],
    reached: list[AnyFunction],
    modules_entered: tuple[ModuleType, ...] = (),
) -> Iterator[str]:
    """The globals of these names and, as for `tree.CHOOSE`, such attributes of those modules.

    Bytecode has one list for the names of globals and of attributes. A value too many does no harm.
    """
    for name in names:
        if name not in namespace:
            continue
        value = namespace[name]
        yield f"{name}={_value(value, reached)}"
        if isinstance(value, ModuleType) and _may_change(value) and value not in modules_entered:
            yield from _values_named(names, vars(value), reached, (*modules_entered, value))


def _may_change(module: ModuleType) -> bool:
    """The modules of NumPy and of Python are told by their versions."""
    package = module.__name__.partition(".")[0]
    return package != "numpy" and package not in sys.stdlib_module_names


def _value(value: object, reached: list[AnyFunction]) -> str:
    assert not isinstance(value, CodeType), "a kernel has no nested functions"
    if isinstance(value, tuple):
        members = [_value(member, reached) for member in value]
        prefix = "" if type(value) is tuple else _class(type(value), reached)
        return f"{prefix}({', '.join(members)})"
    if isinstance(value, np.ndarray):
        return f"{value.dtype.str} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, enum.EnumType):
        return f"{_name(value)} {value.__members__}"
    if isinstance(value, type):
        return _class(value, reached)
    if callable(value):
        if value in INLINE_FUNCTIONS:
            reached.append(value)
        return _name(value)
    return f"{type(value).__name__} {value}"


def _name(function: AnyFunction) -> str:
    if not hasattr(function, "__qualname__"):  # such as a ufunc of NumPy's
        return repr(function)
    return f"{function.__module__}.{function.__qualname__}"
