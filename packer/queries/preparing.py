"""The first step of every question: make the layout, unless a short proof rules packings out."""

from packer.cover.weights import MAX_ITEMS, products
from packer.methods.approach import binding_counters
from packer.methods.by_tree import ByTree, has_large_pieces
from packer.methods.choice import is_counted_within
from packer.model.model import Model
from packer.model.surprises import surprises
from packer.runs.run import Run
from packer.tiling import anchors, obstacles
from packer.tiling.colourings import by_colouring
from packer.tiling.layout import Layout
from packer.tiling.obstacles import Impossible
from packer.tuning.choice import QUICK
from packer.tuning.large_pieces import FIT_WORK_PER_PRODUCT, GRAPH_BEFORE_FIT, SEARCH_PER_FIT
from packer.tuning.tilings import CELLS_FOR_WEIGHTS


def prepare(model: Model, symmetry: str, run: Run, weigh: bool = True) -> Layout:
    """Raises Impossible. Without `weigh`, the proof by weights is left to the caller."""
    proof = obstacles.by_use(model) or obstacles.by_area(model)
    if proof:
        raise Impossible(proof)
    layout = Layout(model, symmetry, run.control, memory=run.memory)
    proof = obstacles.by_placements(layout) or by_colouring(layout)
    if not proof and weigh and _is_worth_weighing(layout, run):
        proof = obstacles.by_weights(layout, run.control)
    if proof:
        raise Impossible(proof)
    return layout


def _is_worth_weighing(layout: Layout, run: Run) -> bool:
    """Whether the search may be long, beside the fitting of weights that could spare it."""
    if layout.divided or not CELLS_FOR_WEIGHTS < layout.model.open_cells <= MAX_ITEMS:
        return False
    fitting_work = FIT_WORK_PER_PRODUCT * products(layout.whole.matrix)
    if is_counted_within(layout.whole, GRAPH_BEFORE_FIT * fitting_work, run):
        return False
    if fitting_work < QUICK or not has_large_pieces(layout.whole):
        return True
    tiling = anchors.anchored(layout.orbits, anchors.best_anchor(layout.orbits))
    if tiling.hopeless():
        return False
    long_search = SEARCH_PER_FIT * fitting_work
    by_tree = ByTree.planned(tiling, binding_counters(tiling))
    return by_tree.plan.count is None and by_tree.survey.work(enough=long_search) >= long_search


def why_none(model: Model, proof: str | None) -> str | None:
    """Why a puzzle has no packing: the proof, and what may have been misread."""
    readings = surprises(model)
    if not readings:
        return proof
    return f"{proof or 'the search found no packing'}. Note that {'; '.join(readings)}"
