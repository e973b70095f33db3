"""The shortest linear recurrence of some integers, by the method of Berlekamp and Massey."""

import operator
from collections.abc import Sequence

from packer.runs.units import Control

# Any 2d terms have a recurrence of order d, so one is shown only if this many more obey it.
SPARE_TERMS = 2

# Each 2 ** exponent - 1 is a prime. A larger one is tried if the coefficients outgrow a smaller.
_MERSENNE_EXPONENTS = (61, 521, 4423, 44497)


def shortest_recurrence(terms: Sequence[int], control: Control) -> list[int] | None:
    """The fewest integers c1, ..., cd with a(n) = c1 a(n-1) + ... + cd a(n-d) for every n > d.

    None if the terms are too few to show one. The search is modulo a prime, where any recurrence of
    the integers holds too. So if the shortest one there holds for the integers, none is shorter.
    """
    for exponent in _MERSENNE_EXPONENTS:
        prime = (1 << exponent) - 1
        residues = _shortest_modulo([term % prime for term in terms], prime, control)
        if 2 * len(residues) + SPARE_TERMS > len(terms):
            return None
        coefficients = [each - prime if 2 * each > prime else each for each in residues]
        if _holds(coefficients, terms, control):
            return coefficients
    return None


def _predicted(coefficients: Sequence[int], terms: Sequence[int], index: int) -> int:
    earlier = terms[index - len(coefficients) : index]
    return sum(map(operator.mul, coefficients, reversed(earlier)))


def _holds(coefficients: Sequence[int], terms: Sequence[int], control: Control) -> bool:
    for index in range(len(coefficients), len(terms)):
        control.check()
        if _predicted(coefficients, terms, index) != terms[index]:
            return False
    return True


def _shortest_modulo(terms: Sequence[int], prime: int, control: Control) -> list[int]:
    """`best` fits the terms so far. Where it fails, a multiple of an earlier failure mends it."""
    best: list[int] = []
    # The recurrence before `best` last grew, the term at which it failed, and one over its error.
    failed: list[int] = []
    failed_at, inverse = -1, 1
    for index, term in enumerate(terms):
        control.check()
        error = (term - _predicted(best, terms, index)) % prime
        if not error:
            continue
        factor = error * inverse % prime
        mend = [0] * (index - failed_at - 1) + [factor] + [-factor * each for each in failed]
        length = max(len(best), len(mend))
        padded = [each + [0] * (length - len(each)) for each in (best, mend)]
        if length > len(best):
            failed, failed_at, inverse = best, index, pow(error, -1, prime)
        best = [(one + other) % prime for one, other in zip(*padded)]
    return best
