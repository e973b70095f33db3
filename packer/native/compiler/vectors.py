"""The type of byte counts, and the emitters of native/vectors.py."""

from llvmlite import ir
from numba import types

from packer.native.compiler.packs import chained, shuffle, splat
from packer.native.compiler.pointers import checked_address
from packer.native.compiler.primitives import (
    I1,
    I8,
    I32,
    I64,
    Site,
    call,
    emits,
    first_type,
    resize,
)
from packer.native.compiler.wide import TypeWithWidth, to_words
from packer.native.vectors import BYTE_MAX, COUNT_SHIFT, add_counts, counted_in, fewest, no_counts
from packer.native.wide import WORD_BITS, WORD_BYTES


class ByteCountsType(TypeWithWidth):
    def layout(self) -> ir.Type:
        return ir.VectorType(I8, WORD_BITS * self.width)


def _flags(builder: ir.IRBuilder, mask: ir.Value) -> ir.Value:
    """Emit a wide as a vector of its bits.

    For some processors LLVM miscompiles a plain cast of more than 64 bits. So each byte is copied
    eight times, and each copy is tested for one bit. Byte k is taken from the word's copy k, which
    lies where it is needed: a shuffle over short distances is one instruction.
    """
    word_as_bytes = ir.VectorType(I8, WORD_BITS)
    byte_of_bit = [(bit // 8) * (WORD_BYTES + 1) for bit in range(WORD_BITS)]
    parts = []
    for word in to_words(builder, mask):
        copies = builder.bitcast(splat(builder, word, WORD_BYTES), word_as_bytes)
        parts.append(shuffle(builder, copies, byte_of_bit))
    spread = chained(builder, parts)
    own_bits = spread.type([1 << (bit % 8) for bit in range(mask.type.width)])
    return builder.icmp_unsigned("==", builder.and_(spread, own_bits), own_bits)


@emits(no_counts, lambda masks: ByteCountsType(masks.width))
def _emit_no_counts(site: Site, masks: ir.Value) -> ir.Value:
    return site.result.layout()(None)


@emits(counted_in, first_type)
def _emit_counted_in(site: Site, counts: ir.Value, mask: ir.Value) -> ir.Value:
    minus_ones = site.builder.sext(_flags(site.builder, mask), counts.type)
    return site.builder.sub(counts, minus_ones)


@emits(add_counts, types.none)
def _emit_add_counts(site: Site, counts: ir.Value, totals: ir.Value) -> None:
    assert site.numba_types[1].element == types.int32
    builder = site.builder
    layout = ir.VectorType(I32, counts.type.count)
    address = checked_address(site, totals, layout)
    sums = builder.add(builder.load(address, align=4), builder.zext(counts, layout))
    builder.store(sums, address, align=4)


@emits(fewest, types.int64)
def _emit_fewest(site: Site, counts: ir.Value, less: ir.Value, among: ir.Value) -> ir.Value:
    assert site.numba_types[1].element == types.uint8
    builder = site.builder
    layout = counts.type
    size = layout.count
    deductions = builder.load(checked_address(site, less, layout), align=1)
    counts = call(builder, f"llvm.usub.sat.v{size}i8", layout, counts, deductions)
    counts = builder.select(_flags(builder, among), counts, layout([BYTE_MAX] * size))
    least = call(builder, f"llvm.vector.reduce.umin.v{size}i8", I8, counts)
    is_least = builder.icmp_unsigned("==", counts, splat(builder, least, size))
    tied = builder.and_(builder.bitcast(is_least, among.type), among)
    position = resize(builder, builder.cttz(tied, I1(0)), I64)
    return builder.or_(builder.shl(builder.zext(least, I64), I64(COUNT_SHIFT)), position)
