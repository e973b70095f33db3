"""The types of planes and packs, and the emitters of native/packs.py."""

import operator
from collections.abc import Iterable, Sequence

from llvmlite import ir
from numba import types
from numba.core import cgutils

from packer.native.compiler.pointers import (
    POINTER_LAYOUT,
    checked_address,
    moved,
    pointer_to,
    spanning,
    unchecked_address,
)
from packer.native.compiler.primitives import (
    I1,
    I32,
    I64,
    Emitter,
    Site,
    call,
    define_operator,
    emits,
    first_type,
    instruction,
)
from packer.native.compiler.wide import (
    BIT_OPERATORS,
    TypeWithWidth,
    WideType,
    from_words,
    to_words,
    width_of,
)
from packer.native.packs import (
    PICK_ALL,
    STEP,
    append,
    bit_by_ones,
    every_other,
    first_words,
    indices,
    last_wide,
    member,
    pack,
    planes,
    surplus,
    zeros,
)
from packer.native.target import CHECKS, VECTORS
from packer.native.wide import WORD_BITS, WORD_BYTES

_ROW = ir.VectorType(I64, STEP)  # A pack's share of one plane.
_PLANES_LAYOUT = ir.LiteralStructType([POINTER_LAYOUT, I64])


class PlanesType(TypeWithWidth):
    """A pointer into the first plane, and the number of words from one plane to the next."""

    def layout(self) -> ir.Type:
        return _PLANES_LAYOUT


class PackType(TypeWithWidth):
    def layout(self) -> ir.Type:
        return ir.VectorType(I64, STEP * self.width)


def shuffle(
    builder: ir.IRBuilder, vector: ir.Value, order: Iterable[int], second: ir.Value | None = None
) -> ir.Value:
    """Emit the elements at these positions of a vector, which a second one may continue."""
    positions = list(order)
    second = vector if second is None else second
    return builder.shuffle_vector(vector, second, ir.VectorType(I32, len(positions))(positions))


def splat(builder: ir.IRBuilder, value: ir.Value, count: int) -> ir.Value:
    """Emit a vector of copies of a value."""
    alone = builder.insert_element(ir.VectorType(value.type, 1)(None), value, I32(0))
    return shuffle(builder, alone, [0] * count)


def chained(builder: ir.IRBuilder, vectors: Sequence[ir.Value]) -> ir.Value:
    """Emit one vector from 1, 2, 4 or 8 of equal length."""
    while len(vectors) > 1:
        both = range(2 * vectors[0].type.count)
        pairs = zip(vectors[::2], vectors[1::2], strict=True)
        vectors = [shuffle(builder, first, both, second) for first, second in pairs]
    return vectors[0]


def _rows(builder: ir.IRBuilder, value: ir.Value) -> list[ir.Value]:
    """Emit a pack's share of each plane."""
    firsts = range(0, value.type.count, STEP)
    return [shuffle(builder, value, range(first, first + STEP)) for first in firsts]


def _addresses(site: Site, position: ir.Value, layout: ir.Type) -> list[ir.Value]:
    """Emit a position's address in each plane. What lies within the first does within all."""
    builder = site.builder
    first = checked_address(site, builder.extract_value(position, 0), layout)
    first = builder.bitcast(first, I64.as_pointer())
    stride = builder.extract_value(position, 1)
    offsets = [builder.mul(stride, I64(plane)) for plane in range(site.numba_types[0].width)]
    return [builder.bitcast(builder.gep(first, [each]), layout.as_pointer()) for each in offsets]


def _emit_advance(site: Site, position: ir.Value, count: ir.Value) -> ir.Value:
    pointer = moved(site, site.builder.extract_value(position, 0), I64, count)
    return site.builder.insert_value(position, pointer, 0)


def _with_word(name: str) -> Emitter:
    """An instruction on a pack and an integer."""

    def emit(site: Site, value: ir.Value, word: ir.Value) -> ir.Value:
        return instruction(name)(site, value, splat(site.builder, word, value.type.count))

    return emit


def _with_wide(name: str) -> Emitter:
    """An instruction on a pack and a wide."""

    def emit(site: Site, value: ir.Value, other: ir.Value) -> ir.Value:
        builder = site.builder
        copies = [splat(builder, word, STEP) for word in to_words(builder, other)]
        return instruction(name)(site, value, chained(builder, copies))

    return emit


def _emit_invert(site: Site, value: ir.Value) -> ir.Value:
    return site.builder.xor(value, value.type([-1] * value.type.count))


def _emit_negate(site: Site, value: ir.Value) -> ir.Value:
    return site.builder.sub(value.type(None), value)


def _emit_all_equal(site: Site, one: ir.Value, other: ir.Value) -> ir.Value:
    builder = site.builder
    differ = builder.bitcast(builder.icmp_unsigned("!=", one, other), ir.IntType(one.type.count))
    return builder.icmp_unsigned("==", differ, differ.type(0))


def _define_operators() -> None:
    for name, spellings in BIT_OPERATORS.items():
        for spelling in spellings:
            define_operator(spelling, (PackType, PackType), instruction(name))
            define_operator(spelling, (PackType, types.Integer), _with_word(name))
            define_operator(spelling, (PackType, WideType), _with_wide(name))
    define_operator(operator.invert, (PackType,), _emit_invert)
    define_operator(operator.neg, (PackType,), _emit_negate)
    define_operator(operator.lshift, (PackType, types.Integer), _with_word("shl"))
    define_operator(operator.rshift, (PackType, types.Integer), _with_word("lshr"))
    define_operator(operator.eq, (PackType, PackType), _emit_all_equal, types.boolean)
    define_operator(operator.add, (PlanesType, types.Integer), _emit_advance)


_define_operators()


@emits(planes, lambda array, like: PlanesType(width_of(like)))
def _emit_planes(site: Site, array: ir.Value, like: ir.Value) -> ir.Value:
    builder = site.builder
    fields = site.context.make_array(site.numba_types[0])(site.context, builder, array)
    stride = cgutils.unpack_tuple(builder, fields.shape)[-1]
    if CHECKS:
        needed = builder.mul(stride, I64(site.result.width))
        site.require(builder.icmp_signed("==", needed, fields.nitems), "a plane is out of bounds")
    start = unchecked_address(site, pointer_to(site, site.numba_types[0], array), I64)
    first_plane = spanning(site, start, builder.mul(stride, I64(WORD_BYTES)))
    position = builder.insert_value(_PLANES_LAYOUT(None), first_plane, 0)
    return builder.insert_value(position, stride, 1)


@emits(member, lambda position, index: WideType(position.width))
def _emit_member(site: Site, position: ir.Value, index: ir.Value) -> ir.Value:
    addresses = _addresses(site, _emit_advance(site, position, index), I64)
    return from_words(site.builder, [site.builder.load(address) for address in addresses])


@emits(pack, lambda position: PackType(position.width))
def _emit_pack(site: Site, position: ir.Value) -> ir.Value:
    addresses = _addresses(site, position, _ROW)
    return chained(site.builder, [site.builder.load(each, align=WORD_BYTES) for each in addresses])


@emits(first_words, PackType(1))
def _emit_first_words(site: Site, value: ir.Value) -> ir.Value:
    return _rows(site.builder, value)[0]


@emits(indices, PackType(1))
def _emit_indices(site: Site, first: ir.Value) -> ir.Value:
    return site.builder.add(splat(site.builder, first, STEP), _ROW(list(range(STEP))))


@emits(zeros, types.int64)
def _emit_zeros(site: Site, value: ir.Value) -> ir.Value:
    builder = site.builder
    any_word, *others = _rows(builder, value)
    for row in others:
        any_word = builder.or_(any_word, row)
    flags = builder.icmp_unsigned("==", any_word, _ROW(None))
    return builder.zext(builder.bitcast(flags, ir.IntType(STEP)), I64)


@emits(bit_by_ones, first_type)
def _emit_bit_by_ones(site: Site, value: ir.Value, table: ir.Value) -> ir.Value:
    builder = site.builder
    counts = call(builder, f"llvm.ctpop.v{STEP}i64", _ROW, value)
    counts = builder.and_(counts, _ROW([WORD_BITS - 1] * STEP))
    shifted = builder.lshr(splat(builder, table, STEP), counts)
    return builder.and_(shifted, _ROW([1] * STEP))


@emits(surplus, types.int64)
def _emit_surplus(site: Site, pick: ir.Value, count: ir.Value) -> ir.Value:
    builder = site.builder
    last = builder.and_(builder.sub(count, I64(1)), I64(STEP - 1))
    return builder.ctpop(builder.ashr(pick, builder.add(last, I64(1))))


def _compress_by_avx512(builder: ir.IRBuilder, row: ir.Value, pick: ir.Value) -> ir.Value:
    flags = builder.bitcast(builder.trunc(pick, ir.IntType(STEP)), ir.VectorType(I1, STEP))
    return call(builder, "llvm.experimental.vector.compress.v8i64", _ROW, row, flags, row)


def _order_of_halves(pick: int) -> list[int]:
    """The order of a row's half words that brings the picked words to the front."""
    picked = [word for word in range(STEP) if (pick >> word) & 1]
    order = [2 * word + half for word in picked for half in (0, 1)]
    return order + [0] * (2 * STEP - len(order))


def _compress_by_avx2(builder: ir.IRBuilder, row: ir.Value, pick: ir.Value) -> ir.Value:
    """AVX2 cannot compress, but it can put half words in an order that a table has for the pick."""
    halves = ir.VectorType(I32, 2 * STEP)
    table = builder.module.globals.get("orders")
    if table is None:
        orders = [halves(_order_of_halves(each)) for each in range(PICK_ALL + 1)]
        contents = ir.ArrayType(halves, len(orders))(orders)
        table = cgutils.global_constant(builder.module, "orders", contents)
    order = builder.load(builder.gep(table, [I64(0), pick]))
    ordered = call(builder, "llvm.x86.avx2.permd", halves, builder.bitcast(row, halves), order)
    return builder.bitcast(ordered, _ROW)


def _compress(builder: ir.IRBuilder, row: ir.Value, pick: ir.Value) -> ir.Value:
    """Emit a row with its picked words at the front."""
    if VECTORS == "avx512f":
        return _compress_by_avx512(builder, row, pick)
    if VECTORS == "avx2":
        return _compress_by_avx2(builder, row, pick)
    return row


@emits(append, types.int64)
def _emit_append(site: Site, position: ir.Value, value: ir.Value, pick: ir.Value) -> ir.Value:
    builder = site.builder
    rows = [_compress(builder, row, pick) for row in _rows(builder, value)]
    for row, address in zip(rows, _addresses(site, position, _ROW), strict=True):
        builder.store(row, address, align=WORD_BYTES)
    return builder.ctpop(pick)


@emits(every_other, first_type)
def _emit_every_other(site: Site, value: ir.Value, first: ir.Value) -> ir.Value:
    builder = site.builder
    end = 2 * value.type.count
    even = shuffle(builder, value, range(0, end, 2), value.type(None))
    odd = shuffle(builder, value, range(1, end, 2), value.type(None))
    return builder.select(builder.icmp_signed("==", first, I64(0)), even, odd)


@emits(last_wide, lambda value: WideType(value.width))
def _emit_last_wide(site: Site, value: ir.Value) -> ir.Value:
    parts = [site.builder.extract_element(value, I32(n)) for n in range(site.result.width)]
    return from_words(site.builder, parts)
