"""From a matrix to the search of its tree: Algorithm X, by itself or with a library."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from packer.cover import weights
from packer.cover.mask_layout import suits_masks
from packer.cover.matrix import Matrix
from packer.cover.reduction import reduced
from packer.cover.sparse import SparseSearch
from packer.cover.sums import option_sums
from packer.cover.tree_search import TreeSearch
from packer.engine.methods import Method
from packer.errors import InputError
from packer.runs.units import Control, Search
from packer.tiling.regions import NO_REGIONS, Regions, RegionSearch

# Ways to choose a solution's options, up to which trying them all is quicker than fitting weights.
_CHOICES_WITHOUT_WEIGHTS = 1000

# Live options in a part that is handed to a library which cannot learn from a whole problem.
_OPTIONS_FOR_A_LIBRARY = 60


@dataclass(frozen=True)
class CoverPlan:
    """How Algorithm X searches one matrix. It is part of the stored format."""

    kernel: Literal["masks", "sparse"]
    order: np.ndarray  # the options that it may choose, in the order in which it tries them
    weights: list[int] | None = None  # of the items (see cover/weights.py)
    picks: int = 0  # with weights, the number of options in every solution
    # Items that rule out nothing more than the others, and are left out (see cover/reduction.py).
    needless: list[int] = field(default_factory=list)


def make_plan(matrix: Matrix) -> CoverPlan:
    return CoverPlan("masks" if suits_masks(matrix) else "sparse", matrix.fitting())


def weighted_plan(
    matrix: Matrix, picks: int, neutral: np.ndarray | None, control: Control
) -> CoverPlan:
    """For a problem whose every solution has `picks` options. The heaviest are tried first.

    `neutral` is a set of weights under which every option weighs nothing, if one is known.
    """
    plan = make_plan(matrix)
    if plan.kernel != "masks" or not len(plan.order):
        return plan
    if picks * math.log(len(plan.order)) <= math.log(_CHOICES_WITHOUT_WEIGHTS):
        return plan
    fitted = weights.fit(matrix, control, neutral)
    sums = option_sums(matrix, fitted)[plan.order]
    shortfalls = sums.max() - sums
    small_shortfalls = shortfalls.astype(np.min_scalar_type(shortfalls.max()))  # for a radix sort
    order = plan.order[np.argsort(small_shortfalls, kind="stable")]
    return CoverPlan(plan.kernel, order, fitted.tolist(), picks)


def algorithm_x(
    matrix: Matrix,
    plan: CoverPlan,
    batch: int = 0,
    multipliers: np.ndarray | None = None,
    regions: Regions | None = None,
) -> TreeSearch:
    """With `batch`, the search lists up to so many solutions in a step. Without, it counts."""
    search: TreeSearch
    if plan.needless:
        smaller = reduced_by(plan, matrix)
        search = algorithm_x(smaller, CoverPlan(plan.kernel, np.arange(len(smaller))))
        search.order = plan.order
    elif plan.kernel == "sparse":
        search = SparseSearch(matrix, plan.order)
    elif plan.weights is not None:
        fitted = np.array(plan.weights, np.int64)
        sums = option_sums(matrix, fitted)[plan.order]
        goal = weights.goal(matrix, fitted)
        search = RegionSearch(matrix, plan.order, NO_REGIONS, sums, goal, plan.picks)
    else:
        search = RegionSearch(matrix, plan.order, regions or NO_REGIONS)
    search.batch = batch
    search.multipliers = None if multipliers is None else multipliers[plan.order]
    return search


def by_method(method: Method | None, tree: TreeSearch, matrix: Matrix, plan: CoverPlan) -> Search:
    """The tree itself, or the method's library on its parts."""
    if method is None or method.library is None:
        return tree
    library = method.library
    from packer.cover.outside import Outside

    assert tree.multipliers is None, "a library counts each solution once"
    if not library.knows_colours and (matrix.marks < 0).any():
        raise InputError(f"the {method.name} package knows no colours: use --solver dlx or sat")
    # No library can use weights, so where there are some, Algorithm X does the first levels.
    takes_whole = library.learns and plan.weights is None
    part_size = len(matrix) if takes_whole else _OPTIONS_FOR_A_LIBRARY
    return Outside(tree, matrix, library.module, part_size)


def reduced_plan(matrix: Matrix) -> CoverPlan:
    """The plan for the matrix without what rules out nothing (see cover/reduction.py)."""
    options, needless = reduced(matrix)
    smaller = matrix.select(options).without_items(needless)
    return CoverPlan(make_plan(smaller).kernel, options, needless=needless)


def reduced_by(plan: CoverPlan, matrix: Matrix) -> Matrix:
    return matrix.select(plan.order).without_items(plan.needless)
