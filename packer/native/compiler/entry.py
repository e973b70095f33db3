"""The function that Python calls, with the tuple of a kernel's arguments.

It unpacks them, runs the kernel without the GIL, and returns the result as a Python object. If the
kernel raises an error, it returns the bytes of that error's pickled class, arguments and place.

It checks no types, since compile.py has picked the build by them. Unlike Numba's own entry, it
calls nothing but Python's C interface, so it runs in a process that has not imported Numba.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.np.arrayobj import populate_array

from packer.native.compiler.primitives import I8, I32, I64
from packer.native.target import ENTRY_NAME

_OBJECT = I8.as_pointer()

# The start of NumPy's PyArrayObject, which is part of its binary interface.
_ARRAY_OBJECT = ir.LiteralStructType(
    [ir.ArrayType(I8, object.__basicsize__), _OBJECT, I32, I64.as_pointer(), I64.as_pointer()]
)
_DATA, _SHAPE, _STRIDES = 1, 3, 4


class _EntryWriter:
    """`kernel` is a CompileResult. Numba declares no types for it, nor for its helpers."""

    def __init__(self, kernel: Any, module: ir.Module) -> None:
        self.kernel = kernel
        self.context = kernel.target_context
        self.function = ir.Function(module, ir.FunctionType(_OBJECT, [_OBJECT]), ENTRY_NAME)
        self.builder = ir.IRBuilder(self.function.append_basic_block())
        self.python = self.context.get_python_api(self.builder)

    def write(self) -> None:
        builder, python, signature = self.builder, self.python, self.kernel.signature
        values = self._members(self.function.args[0], signature.args)
        with cgutils.if_unlikely(builder, python.c_api_error()):  # An integer was too large.
            builder.ret(_OBJECT(None))

        thread = python.save_thread()
        status, result = self.context.call_internal_no_propagate(
            builder, self.kernel.fndesc, signature, values
        )
        python.restore_thread(thread)

        with cgutils.if_unlikely(builder, status.is_error):
            error = builder.load(status.excinfoptr)
            pickled, length = builder.extract_value(error, 0), builder.extract_value(error, 1)
            builder.ret(python.bytes_from_string_and_size(pickled, builder.sext(length, I64)))
        builder.ret(python.from_native_value(signature.return_type, result))

    def _members(self, held: ir.Value, numba_types: Any) -> list[ir.Value]:
        """Emit the members of a Python tuple."""
        return [
            self._unpacked(self.python.tuple_getitem(held, index), numba_type)
            for index, numba_type in enumerate(numba_types)
        ]

    def _unpacked(self, held: ir.Value, numba_type: types.Type) -> ir.Value:
        if isinstance(numba_type, types.Array):
            return self._array(held, numba_type)
        if isinstance(numba_type, types.BaseTuple):
            return self.context.make_tuple(
                self.builder, numba_type, self._members(held, numba_type)
            )
        if numba_type == types.boolean:
            return cgutils.is_not_null(self.builder, self.python.object_istrue(held))
        if numba_type == types.float64:
            return self.python.float_as_double(held)
        if numba_type == types.int64:
            return self.python.long_as_longlong(held)
        layout = ir.FunctionType(I64, [_OBJECT])
        read = cgutils.get_or_insert_function(
            self.builder.module, layout, "PyLong_AsUnsignedLongLongMask"
        )
        return self.context.cast(
            self.builder, self.builder.call(read, [held]), types.uint64, numba_type
        )

    def _array(self, held: ir.Value, numba_type: Any) -> ir.Value:
        builder = self.builder
        fields = builder.bitcast(held, _ARRAY_OBJECT.as_pointer())

        def field(index: int) -> ir.Value:
            return builder.load(cgutils.gep_inbounds(builder, fields, 0, index))

        def each_axis(first: ir.Value) -> list[ir.Value]:
            return [
                builder.load(builder.gep(first, [I64(axis)])) for axis in range(numba_type.ndim)
            ]

        array = self.context.make_array(numba_type)(self.context, builder)
        element = self.context.get_data_type(numba_type.dtype)
        populate_array(
            array,
            data=builder.bitcast(field(_DATA), element.as_pointer()),
            shape=each_axis(field(_SHAPE)),
            strides=each_axis(field(_STRIDES)),
            itemsize=self.context.get_abi_sizeof(element),
            meminfo=None,
        )
        return array._getvalue()


def entry_of(kernel: Any) -> ir.Module:
    """A module with the entry of a translated kernel."""
    module = kernel.target_context.create_module(ENTRY_NAME)
    _EntryWriter(kernel, module).write()
    return module
