"""The type of a pointer, and the emitters of native/pointers.py.

A pointer is usually one address. With PACKER_CHECKS=1 it also carries the bounds of the array that
it was made from, and an access outside them raises IndexError:

    usual     | address |
    checked   | address | the array's first byte | the byte after its last |
"""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING

from llvmlite import ir
from numba import types
from numba.core.errors import TypingError

from packer.native.compiler.primitives import (
    I8,
    I32,
    I64,
    PlainType,
    Site,
    call,
    define_operator,
    emits,
    register,
)
from packer.native.pointers import bare, exchange, int64s, int64s_at, observe, prefetch, publish
from packer.native.target import CHECKS

if TYPE_CHECKING:
    from numba.core.typing.templates import Signature

_ADDRESS = I8.as_pointer()
POINTER_LAYOUT = ir.LiteralStructType([_ADDRESS, I64, I64]) if CHECKS else _ADDRESS


class PointerType(PlainType):
    def __init__(self, element: types.Type) -> None:
        self.element = element
        super().__init__(f"Pointer[{element}]")

    def layout(self) -> ir.Type:
        return POINTER_LAYOUT


# Emitters make and use pointers only through the next five functions, so none escapes the checks.


def spanning(site: Site, start: ir.Value, size: ir.Value) -> ir.Value:
    """A pointer to the first of `size` bytes."""
    builder = site.builder
    address = builder.bitcast(start, _ADDRESS)
    if not CHECKS:
        return address
    first = builder.ptrtoint(address, I64)
    pointer = builder.insert_value(POINTER_LAYOUT(None), address, 0)
    pointer = builder.insert_value(pointer, first, 1)
    return builder.insert_value(pointer, builder.add(first, size), 2)


def pointer_to(site: Site, numba_type: types.Type, value: ir.Value) -> ir.Value:
    """An argument that is a contiguous array or a pointer, as a pointer."""
    if isinstance(numba_type, PointerType):
        return value
    if not isinstance(numba_type, types.Array) or numba_type.layout != "C":
        raise TypingError(f"a pointer needs an array that is contiguous by rows, not {numba_type}")
    array = site.context.make_array(numba_type)(site.context, site.builder, value)
    return spanning(site, array.data, site.builder.mul(array.nitems, array.itemsize))


def unchecked_address(site: Site, pointer: ir.Value, layout: ir.Type) -> ir.Value:
    """Where a pointer points, as the address of a value of that layout."""
    address = site.builder.extract_value(pointer, 0) if CHECKS else pointer
    return site.builder.bitcast(address, layout.as_pointer())


def checked_address(site: Site, pointer: ir.Value, layout: ir.Type) -> ir.Value:
    """The same, for a load or a store: the whole value must lie within the pointer's bounds."""
    builder = site.builder
    address = unchecked_address(site, pointer, layout)
    if CHECKS:
        first = builder.ptrtoint(address, I64)
        end = builder.add(first, I64(site.context.get_abi_sizeof(layout)))
        starts_inside = builder.icmp_signed(">=", first, builder.extract_value(pointer, 1))
        ends_inside = builder.icmp_signed("<=", end, builder.extract_value(pointer, 2))
        site.require(builder.and_(starts_inside, ends_inside), "a pointer is out of bounds")
    return address


def moved(site: Site, pointer: ir.Value, layout: ir.Type, count: ir.Value) -> ir.Value:
    """A pointer that is `count` values of that layout further on, with the same bounds."""
    builder = site.builder
    address = builder.gep(unchecked_address(site, pointer, layout), [count])
    address = builder.bitcast(address, _ADDRESS)
    return builder.insert_value(pointer, address, 0) if CHECKS else address


def _element_layout(site: Site) -> ir.Type:
    return site.context.get_data_type(site.numba_types[0].element)


def _element_address(site: Site, pointer: ir.Value, index: ir.Value) -> ir.Value:
    layout = _element_layout(site)
    return checked_address(site, moved(site, pointer, layout, index), layout)


def _alignment(site: Site) -> int:
    """NumPy aligns nothing to more than a word."""
    return min(site.context.get_abi_sizeof(_element_layout(site)), 8)


def _emit_add(site: Site, pointer: ir.Value, count: ir.Value) -> ir.Value:
    return moved(site, pointer, _element_layout(site), count)


def _emit_load(site: Site, pointer: ir.Value, index: ir.Value) -> ir.Value:
    address = _element_address(site, pointer, index)
    return site.context.unpack_value(site.builder, site.result, address, _alignment(site))


def _emit_store(site: Site, pointer: ir.Value, index: ir.Value, value: ir.Value) -> None:
    address = _element_address(site, pointer, index)
    site.context.pack_value(site.builder, site.numba_types[2], value, address, _alignment(site))


def _store_signature(pointer: types.Type, index: types.Type, value: types.Type) -> Signature | None:
    if isinstance(pointer, PointerType) and isinstance(index, types.Integer):
        return types.none(pointer, types.int64, pointer.element)
    return None


_INDEXED = (PointerType, types.Integer)
define_operator(operator.add, _INDEXED, _emit_add)
define_operator(operator.getitem, _INDEXED, _emit_load, lambda pointer, index: pointer.element)
register(operator.setitem, (*_INDEXED, types.Any), _store_signature, _emit_store)


@emits(bare, lambda array: PointerType(array.dtype))
def _emit_bare(site: Site, array: ir.Value) -> ir.Value:
    return pointer_to(site, site.numba_types[0], array)


@emits(int64s, PointerType(types.int64))
def _emit_int64s(site: Site, memory: ir.Value) -> ir.Value:
    return pointer_to(site, site.numba_types[0], memory)


@emits(int64s_at, PointerType(types.int64))
def _emit_int64s_at(site: Site, address: ir.Value, count: ir.Value) -> ir.Value:
    builder = site.builder
    if CHECKS:
        site.require(builder.icmp_unsigned("!=", address, I64(0)), "an address is 0")
    return spanning(site, builder.inttoptr(address, _ADDRESS), builder.mul(count, I64(8)))


@emits(prefetch, types.none)
def _emit_prefetch(site: Site, pointer: ir.Value) -> None:
    for_reading, keep_close, as_data = I32(0), I32(3), I32(1)
    address = unchecked_address(site, pointer, I64)
    call(site.builder, "llvm.prefetch.p0", ir.VoidType(), address, for_reading, keep_close, as_data)


def _word_address(site: Site, array: ir.Value, index: ir.Value) -> ir.Value:
    start = pointer_to(site, site.numba_types[0], array)
    return checked_address(site, moved(site, start, I64, index), I64)


@emits(publish, types.none)
def _emit_publish(site: Site, array: ir.Value, index: ir.Value, value: ir.Value) -> None:
    site.builder.store_atomic(value, _word_address(site, array, index), "release", 8)


@emits(observe, types.int64)
def _emit_observe(site: Site, array: ir.Value, index: ir.Value) -> ir.Value:
    return site.builder.load_atomic(_word_address(site, array, index), "acquire", 8)


@emits(exchange, types.boolean)
def _emit_exchange(
    site: Site, array: ir.Value, index: ir.Value, expected: ir.Value, value: ir.Value
) -> ir.Value:
    address = _word_address(site, array, index)
    old_and_success = site.builder.cmpxchg(address, expected, value, "acq_rel", "acquire")
    return site.builder.extract_value(old_and_success, 1)
