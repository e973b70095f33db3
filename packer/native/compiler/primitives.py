"""Adding types, operators and functions to Numba, written in LLVM's instructions.

A *primitive* is a function that only kernels can call. It is written in two parts: a Python
function in native/, which has its signature and its docstring, and an *emitter* in the file of the
same name here, which writes its instructions into each kernel that calls it. Unlike an `inline`
function, it is not translated, so it adds next to nothing to the time that compiling takes.

In this folder a *type* is one of Numba's, and a *layout* is the type of LLVM's that holds it.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

if TYPE_CHECKING:  # These are private to Numba, and the public compiler needs this file too.
    from numba.core.cpu import CPUContext
    from numba.core.datamodel import DataModelManager
    from numba.core.typing.templates import Signature

I1 = ir.IntType(1)
I8 = ir.IntType(8)
I32 = ir.IntType(32)
I64 = ir.IntType(64)

# It takes a Site and one value for each argument, and returns the value of the result.
Emitter: TypeAlias = Callable[..., ir.Value]

# The type of a result, or a function that makes it from the types of the arguments.
ResultType: TypeAlias = types.Type | Callable[..., types.Type]


@dataclass(frozen=True)
class Site:
    """The call that an emitter is writing the instructions for."""

    context: CPUContext
    builder: ir.IRBuilder
    # The types of the arguments and of the result. Only the emitter knows their classes.
    numba_types: Sequence[Any]
    result: Any

    def require(self, condition: ir.Value, message: str) -> None:
        """Make the kernel raise IndexError unless a condition holds."""
        with cgutils.if_unlikely(self.builder, self.builder.not_(condition)):
            self.context.call_conv.return_user_exc(self.builder, IndexError, (message,))


class PlainType(types.Type):
    """A type whose values are single values of LLVM's. A subclass says of which layout."""

    def __init_subclass__(cls) -> None:
        register_model(cls)(_PlainModel)

    def layout(self) -> ir.Type:
        raise NotImplementedError


class _PlainModel(models.PrimitiveModel):
    def __init__(self, manager: DataModelManager, numba_type: PlainType) -> None:
        super().__init__(manager, numba_type, numba_type.layout())


def register(
    function: Callable[..., object],
    operands: Sequence[object],
    signature_for: Callable[..., Signature | None],
    emit: Emitter,
) -> None:
    """Let kernels call a function or an operator.

    `signature_for` takes the types of a call's arguments, and returns None if they do not fit.
    Numba converts the arguments to the signature's types, and finds `emit` by `operands`, which
    are the classes of those types.
    """

    def typer(*numba_types: types.Type) -> Signature | None:
        return signature_for(*numba_types)

    # Numba would gather a starred argument in one tuple, so it is shown one name for each.
    names = [f"operand{place}" for place in range(len(operands))]
    parameters = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY) for name in names]
    typer.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]

    def lower(
        context: CPUContext,
        builder: ir.IRBuilder,
        signature: Signature,
        values: Sequence[ir.Value],
    ) -> ir.Value:
        result = emit(Site(context, builder, signature.args, signature.return_type), *values)
        return context.get_dummy_value() if signature.return_type == types.none else result

    type_callable(function)(lambda context: typer)
    lower_builtin(function, *operands)(lower)


def any_operands(function: Callable[..., object]) -> list[object]:
    """The `operands` of a function whose arguments may be of any types."""
    return [types.Any] * function.__code__.co_argcount


def _signature(result: ResultType, given: Sequence[types.Type]) -> Signature:
    """The signature of a call, in which every integer argument has become int64."""
    numba_types = [
        types.int64 if isinstance(numba_type, types.Integer) else numba_type for numba_type in given
    ]
    result_type = result if isinstance(result, types.Type) else result(*numba_types)
    return result_type(*numba_types)


def first_type(first: types.Type, *others: types.Type) -> types.Type:
    """For results that are of the same type as the first argument."""
    return first


def emits(primitive: Callable[..., object], result: ResultType) -> Callable[[Emitter], Emitter]:
    """Make a function the emitter of a primitive. Integer arguments reach it as 64 bits."""

    def decorate(emit: Emitter) -> Emitter:
        operands = any_operands(primitive)
        register(primitive, operands, lambda *given: _signature(result, given), emit)
        return emit

    return decorate


def define_operator(
    operator: Callable[..., object],
    operands: Sequence[type],
    emit: Emitter,
    result: ResultType = first_type,
) -> None:
    """Give an operator to operands of these classes. Those that have a width must agree in it."""

    def signature_for(*given: types.Type) -> Signature | None:
        if not all(map(isinstance, given, operands)):
            return None
        widths = {numba_type.width for numba_type in given if hasattr(numba_type, "width")}
        return _signature(result, given) if len(widths) <= 1 else None

    register(operator, operands, signature_for, emit)


def instruction(name: str) -> Emitter:
    """The emitter that is one method of LLVM's builder, such as "xor"."""
    return lambda site, *values: getattr(site.builder, name)(*values)


def call(builder: ir.IRBuilder, name: str, result: ir.Type, *values: ir.Value) -> ir.Value:
    """Call one of LLVM's built-in functions."""
    layout = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, layout, name), values)


def resize(builder: ir.IRBuilder, value: ir.Value, layout: ir.IntType) -> ir.Value:
    """An integer that is not negative, with more or fewer bits."""
    if layout.width >= value.type.width:
        return builder.zext(value, layout)
    return builder.trunc(value, layout)
