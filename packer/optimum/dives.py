"""A *dive* lays the placements of which the fractional packing is surest, wherever they lie.

After each, the shares are balanced again. So unlike a sweep it sees the whole frame, and can find
a pattern that has to fit all sides at once. It stops early, and leaves the rest to a beam.
"""

from collections.abc import Generator

import numpy as np

from packer.native.arrays import Floats, Int64s
from packer.optimum.scaling import TEMPERATURES, Scaling

# The temperatures of a dive, and the least and most spread of the logarithms of the random factors
# on its shares. Warm and calm dives do best on average, but the others find the rare patterns.
_DIVE_TEMPERATURES = (1, 3, 4, 5)
_DIVE_NOISES = (0.5, 1.3)

# Rounds of scaling before a dive's first step, and before each of the others.
_DIVE_FIRST_ROUNDS = 60
_DIVE_ROUNDS = 15

# A dive has about so many steps at most. In a large frame, each lays several pieces.
_DIVE_STEPS = 150

# Nanoseconds that Python spends on laying one option in a dive.
_DIVE_OPTION_WORK = 40_000


def dive(
    scaling: Scaling, weights: list[Floats], cells_to_leave: int, random: np.random.Generator
) -> Generator[int, None, Int64s]:
    """Yields the work of each step, and returns the options laid. `weights` are a cooling's."""
    tiling, matrix = scaling.tiling, scaling.tiling.matrix
    chosen = random.choice(_DIVE_TEMPERATURES)
    log_factors = weights[chosen] / TEMPERATURES[chosen]
    shares = scaling.shares(log_factors, TEMPERATURES[chosen])
    shares *= random.lognormal(sigma=random.uniform(*_DIVE_NOISES), size=len(shares))
    is_placement = tiling.gaps == 0
    usage = np.zeros(len(matrix.low), np.int64)
    laid: list[int] = []
    empty_cells = tiling.cells
    cells_per_step = tiling.cells / _DIVE_STEPS
    rounds = _DIVE_FIRST_ROUNDS
    while True:
        yield from scaling.balance(log_factors, shares, rounds, usage)
        rounds = _DIVE_ROUNDS
        step_end = empty_cells - cells_per_step
        while empty_cells > step_end:
            placement_shares = shares * is_placement
            option = int(placement_shares.argmax())
            items = matrix.items[matrix.starts[option] : matrix.starts[option + 1]]
            empty_cells -= int((items < tiling.cells).sum())
            if not placement_shares[option] > 0 or empty_cells < cells_to_leave:
                return np.array(laid, np.int64)
            laid.append(option)
            usage[items] += 1
            for item in items[usage[items] == matrix.high[items]].tolist():
                shares[scaling.options_with(item)] = 0
            yield _DIVE_OPTION_WORK + len(shares)
