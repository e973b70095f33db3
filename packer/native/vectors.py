"""The two inner loops on lists of masks, in vector instructions: filtering, and counting each bit."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from packer.native.compile import VECTORS, inline
from packer.native.wide import I1, I32, I64, primitive, resize

I8 = ir.IntType(8)
SPARE = 8  # `sift` may write this many masks past the last one that it keeps
SATURATED = 255


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _splat(builder: Any, value: Any, count: int) -> Any:
    vector = builder.insert_element(ir.VectorType(value.type, count)(None), value, I32(0))
    return builder.shuffle_vector(vector, vector, ir.VectorType(I32, count)(None))


def _compress(builder: Any, masks: Any, keep: Any, bits: Any) -> Any:
    """Move the masks to keep to the front of the vector."""
    if VECTORS == "avx512f":
        return _call(builder, "llvm.experimental.vector.compress.v8i64", masks.type, masks, keep, masks)
    halves = ir.VectorType(I32, 8)
    orders = [[2 * n + half for n in range(4) if kept >> n & 1 for half in (0, 1)] for kept in range(16)]
    table = ir.ArrayType(halves, 16)([halves((order + [0] * 8)[:8]) for order in orders])
    place = builder.module.globals.get("orders") or cgutils.global_constant(builder.module, "orders", table)
    order = builder.load(builder.gep(place, [I64(0), bits]))
    moved = _call(builder, "llvm.x86.avx2.permd", halves, builder.bitcast(masks, halves), order)
    return builder.bitcast(moved, masks.type)


def _stride(masks: Any) -> int:
    return max({"avx512f": 8, "avx2": 4}.get(VECTORS, 1) // masks.width, 1)


@primitive
def _at_once(masks: Any) -> Any:
    return types.int64, lambda builder, _: I64(_stride(masks))


@primitive
def _sift_step(source: Any, left: Any, blocked: Any, target: Any) -> Any:
    """Sift the next `_at_once` masks, or the `left` ones if they are fewer."""
    count, width = _stride(source), source.width

    def scalar(builder: Any, source: Any, left: Any, blocked: Any, target: Any) -> Any:
        mask = builder.load(source, align=8)
        builder.store(mask, target, align=8)
        return builder.zext(builder.icmp_unsigned("==", builder.and_(mask, blocked), mask.type(0)), I64)

    def vector(builder: Any, source: Any, left: Any, blocked: Any, target: Any) -> Any:
        kind, order = ir.VectorType(I64, count * width), ir.VectorType(I32, count * width)
        places = range(count * width)
        masks = builder.load(builder.bitcast(source, kind.as_pointer()), align=8)
        blocked = builder.bitcast(blocked, ir.VectorType(I64, width))
        hits = builder.and_(masks, builder.shuffle_vector(blocked, blocked, order([n % width for n in places])))
        for bit in range(width.bit_length() - 1):  # every word of a mask learns whether any is hit
            hits = builder.or_(hits, builder.shuffle_vector(hits, hits, order([n ^ 1 << bit for n in places])))
        there = builder.icmp_signed("<", kind([n // width for n in places]), _splat(builder, left, len(places)))
        keep = builder.and_(builder.icmp_unsigned("==", hits, kind(None)), there)
        bits = builder.zext(builder.bitcast(keep, ir.IntType(len(places))), I64)
        builder.store(_compress(builder, masks, keep, bits), builder.bitcast(target, kind.as_pointer()), align=8)
        return builder.udiv(builder.ctpop(bits), I64(width))

    return types.int64, scalar if count == 1 else vector


@inline
def sift(source: Any, count: int, blocked: Any, target: Any) -> int:
    """Copy the masks that miss `blocked`, in order, and return their number. Both lists need SPARE masks of room."""
    step, kept, done = _at_once(source), 0, 0
    while done + step <= count:
        kept += _sift_step(source + done, step, blocked, target + kept)
        done += step
    if step > 1:
        kept += _sift_step(source + done, count - done, blocked, target + kept)
    return kept


class Tally(types.Type):
    """One byte for each bit of a wide, held in registers. A byte stays at SATURATED once it is there."""

    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Tally{width}")


@register_model(Tally)
class _TallyModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Tally) -> None:
        super().__init__(manager, kind, ir.VectorType(I8, 64 * kind.width))


def _flags(builder: Any, mask: Any) -> Any:
    """A wide as a vector of its bits."""
    count = mask.type.width
    # LLVM miscompiles a plain cast of more than 64 bits for some processors; this is a shuffle and a comparison.
    parts = builder.bitcast(mask, ir.VectorType(I8, count // 8))
    spread = builder.shuffle_vector(parts, parts, ir.VectorType(I32, count)([n // 8 for n in range(count)]))
    bits = spread.type([1 << n % 8 for n in range(count)])
    return builder.icmp_unsigned("==", builder.and_(spread, bits), bits)


@primitive
def _no_counts(masks: Any) -> Any:
    return Tally(masks.width), lambda builder, _: ir.VectorType(I8, 64 * masks.width)(None)


@primitive
def _count_in(counts: Any, mask: Any) -> Any:
    return counts, lambda builder, counts, mask: builder.sub(counts, builder.sext(_flags(builder, mask), counts.type))


@inline
def tally(masks: Any, count: int) -> Any:
    """How many of at most SATURATED masks have each bit."""
    counts = _no_counts(masks)
    for n in range(count):
        counts = _count_in(counts, masks[n])
    return counts


@primitive
def add_tally(counts: Any, totals: Any) -> Any:
    """Add a tally to an int32 array."""

    def emit(builder: Any, counts: Any, totals: Any) -> Any:
        kind = ir.VectorType(I32, counts.type.count)
        place = builder.bitcast(totals, kind.as_pointer())
        builder.store(builder.add(builder.load(place, align=4), builder.zext(counts, kind)), place, align=4)
        return I64(0)

    return types.int64, emit


@primitive
def fewest(counts: Any, less: Any, among: Any) -> Any:
    """The least count less its byte of `less`, among some bits, and the first bit with it: count << 16 | bit."""

    def emit(builder: Any, counts: Any, less: Any, among: Any) -> Any:
        kind, size = counts.type, counts.type.count
        less = builder.load(builder.bitcast(less, kind.as_pointer()), align=1)
        counts = _call(builder, f"llvm.usub.sat.v{size}i8", kind, counts, less)
        counts = builder.select(_flags(builder, among), counts, kind([SATURATED] * size))
        least = _call(builder, f"llvm.vector.reduce.umin.v{size}i8", I8, counts)
        tied = builder.bitcast(builder.icmp_unsigned("==", counts, _splat(builder, least, size)), among.type)
        first = resize(builder, builder.cttz(builder.and_(tied, among), I1(0)), I64)
        return builder.or_(builder.shl(builder.zext(least, I64), I64(16)), first)

    return types.int64, emit
