"""The type of a wide, and the emitters of native/wide.py."""

import operator
from collections.abc import Sequence

from llvmlite import ir
from numba import types
from numba.core import cgutils

from packer.native.compiler.pointers import PointerType, pointer_to
from packer.native.compiler.primitives import (
    I1,
    I64,
    PlainType,
    Site,
    define_operator,
    emits,
    first_type,
    instruction,
    resize,
)
from packer.native.target import CHECKS
from packer.native.wide import (
    WORD_BITS,
    low_bits,
    lowest,
    narrow,
    ones,
    only_lowest,
    scramble,
    single_bit,
    up_to_highest,
    wide,
    widen,
    wides,
    without_lowest,
)


class TypeWithWidth(PlainType):
    """A type that is made of wides. It has one instance for each width."""

    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"{type(self).__name__}{width}")


class WideType(TypeWithWidth):
    def layout(self) -> ir.Type:
        return ir.IntType(WORD_BITS * self.width)


def width_of(like: types.Type) -> int:
    """The width of the type of a `like` argument."""
    if isinstance(like, types.BaseTuple):
        return len(like)
    assert isinstance(like, TypeWithWidth)
    return like.width


def _like_second(first: types.Type, like: types.Type) -> WideType:
    return WideType(width_of(like))


def from_words(builder: ir.IRBuilder, parts: Sequence[ir.Value]) -> ir.Value:
    """Emit the wide that has these words."""
    layout = ir.IntType(WORD_BITS * len(parts))
    total = layout(0)
    for number, word in enumerate(parts):
        in_place = builder.shl(builder.zext(word, layout), layout(WORD_BITS * number))
        total = builder.or_(total, in_place)
    return total


def to_words(builder: ir.IRBuilder, value: ir.Value) -> list[ir.Value]:
    """Emit the words of a wide."""
    firsts = range(0, value.type.width, WORD_BITS)
    return [builder.trunc(builder.lshr(value, value.type(first)), I64) for first in firsts]


def _shift_count(site: Site, count: ir.Value, layout: ir.IntType) -> ir.Value:
    if CHECKS:
        fits = site.builder.icmp_unsigned("<", count, I64(layout.width))
        site.require(fits, "a shift is out of bounds")
    return resize(site.builder, count, layout)


def _emit_shift_up(site: Site, value: ir.Value, count: ir.Value) -> ir.Value:
    return site.builder.shl(value, _shift_count(site, count, value.type))


def _emit_shift_down(site: Site, value: ir.Value, count: ir.Value) -> ir.Value:
    return site.builder.lshr(value, _shift_count(site, count, value.type))


def _emit_equal(site: Site, one: ir.Value, other: ir.Value) -> ir.Value:
    return site.builder.icmp_unsigned("==", one, other)


def _emit_unequal(site: Site, one: ir.Value, other: ir.Value) -> ir.Value:
    return site.builder.icmp_unsigned("!=", one, other)


def _emit_is_zero(site: Site, value: ir.Value) -> ir.Value:
    return _emit_equal(site, value, value.type(0))


def _emit_is_not_zero(site: Site, value: ir.Value) -> ir.Value:
    return _emit_unequal(site, value, value.type(0))


# The name of each of LLVM's instructions, with Python's operator and the one that assigns.
BIT_OPERATORS = {
    "and_": (operator.and_, operator.iand),
    "or_": (operator.or_, operator.ior),
    "xor": (operator.xor, operator.ixor),
}
_ARITHMETIC = {"add": (operator.add, operator.iadd), "sub": (operator.sub, operator.isub)}


def _define_operators() -> None:
    for name, spellings in (BIT_OPERATORS | _ARITHMETIC).items():
        for spelling in spellings:
            define_operator(spelling, (WideType, WideType), instruction(name))
    define_operator(operator.invert, (WideType,), instruction("not_"))
    define_operator(operator.lshift, (WideType, types.Integer), _emit_shift_up)
    define_operator(operator.rshift, (WideType, types.Integer), _emit_shift_down)
    define_operator(operator.eq, (WideType, WideType), _emit_equal, types.boolean)
    define_operator(operator.ne, (WideType, WideType), _emit_unequal, types.boolean)
    define_operator(operator.not_, (WideType,), _emit_is_zero, types.boolean)
    define_operator(bool, (WideType,), _emit_is_not_zero, types.boolean)


_define_operators()


@emits(wide, lambda parts: WideType(len(parts)))
def _emit_wide(site: Site, parts: ir.Value) -> ir.Value:
    return from_words(site.builder, cgutils.unpack_tuple(site.builder, parts))


@emits(wides, lambda memory, like: PointerType(WideType(width_of(like))))
def _emit_wides(site: Site, memory: ir.Value, like: ir.Value) -> ir.Value:
    return pointer_to(site, site.numba_types[0], memory)


@emits(widen, _like_second)
def _emit_widen(site: Site, number: ir.Value, like: ir.Value) -> ir.Value:
    return site.builder.zext(number, site.result.layout())


@emits(narrow, types.int64)
def _emit_narrow(site: Site, value: ir.Value) -> ir.Value:
    return site.builder.trunc(value, I64)


@emits(single_bit, _like_second)
def _emit_single_bit(site: Site, position: ir.Value, like: ir.Value) -> ir.Value:
    return _emit_shift_up(site, site.result.layout()(1), position)


@emits(low_bits, _like_second)
def _emit_low_bits(site: Site, count: ir.Value, like: ir.Value) -> ir.Value:
    one = site.result.layout()(1)
    return site.builder.sub(_emit_shift_up(site, one, count), one)


@emits(lowest, types.int64)
def _emit_lowest(site: Site, value: ir.Value) -> ir.Value:
    return site.builder.trunc(site.builder.cttz(value, I1(0)), I64)


@emits(without_lowest, first_type)
def _emit_without_lowest(site: Site, value: ir.Value) -> ir.Value:
    return site.builder.and_(value, site.builder.sub(value, value.type(1)))


@emits(only_lowest, first_type)
def _emit_only_lowest(site: Site, value: ir.Value) -> ir.Value:
    return site.builder.and_(value, site.builder.neg(value))


@emits(up_to_highest, first_type)
def _emit_up_to_highest(site: Site, value: ir.Value) -> ir.Value:
    builder = site.builder
    leading_zeros = builder.ctlz(builder.or_(value, value.type(1)), I1(1))
    return builder.lshr(value.type(-1), leading_zeros)


@emits(ones, types.int64)
def _emit_ones(site: Site, value: ir.Value) -> ir.Value:
    return site.builder.trunc(site.builder.ctpop(value), I64)


# Odd multipliers with well-mixed bits: that of xorshift*, and 2 ** 64 / the golden ratio squared.
_SALT_MULTIPLIER = 0x2545F4914F6CDD1D
_WORD_MULTIPLIER = 0x61C8864680B583EB
_FOLD = 29  # A product's high bits are its best, so they are folded into the low ones.


@emits(scramble, types.int64)
def _emit_scramble(site: Site, value: ir.Value, salt: ir.Value, bits: ir.Value) -> ir.Value:
    builder = site.builder
    mixed = builder.mul(salt, I64(_SALT_MULTIPLIER))
    for word in to_words(builder, value):
        mixed = builder.xor(mixed, word)
        mixed = builder.xor(mixed, builder.lshr(mixed, I64(_FOLD)))
        mixed = builder.mul(mixed, I64(_WORD_MULTIPLIER))
    return _emit_shift_down(site, mixed, builder.sub(I64(WORD_BITS), bits))
