"""Making cards of random packings.

More clues never leave more packings. So a card comes of any packing by trying once to take each of
its pieces away.
"""

import numpy as np

from packer.cover.matrix import padded
from packer.features.clues.deck import Deck, Draft
from packer.runs.plan import Slot
from packer.solving.listing import FEW, list_packings

# Shuffled searches for a random packing, and the work of each. A shuffle that begins badly seldom
# recovers, so several short ones are better than a long one.
_SHUFFLES_FOR_A_PACKING = 12
_WORK_FOR_A_SHUFFLE = 10_000_000

# Random cards in a row that were known already, after which the rest are searched for in order.
_REPEATS_BEFORE_ALL_CARDS = 30

_STOCK = Slot[np.ndarray]("stock", np.ndarray)
_LISTED = Slot[list[list[int]]]("listed", list[list[int]])


class RandomCards:
    def __init__(self, deck: Deck) -> None:
        self.deck = deck
        self.layout = deck.layout
        self.run = deck.run
        self.completions = deck.completions
        self.state = deck.state

    def make(self) -> None:
        state = self.state
        while self.deck.wants_more() and state.repeats < _REPEATS_BEFORE_ALL_CARDS:
            self.deck.report("making cards", len(state.cards) / self.deck.limit)
            if state.draft is None:
                dice = np.random.default_rng([self.run.options.seed, state.attempts])
                packing = self._random_packing(dice)
                if packing is None:
                    self.deck.limit = 0
                    return
                state.draft = Draft(packing, untried=dice.permutation(packing).tolist())
            draft = state.draft
            while draft.untried:
                if not self.completions.leave_one([*draft.needed, *draft.untried[:-1]]):
                    draft.needed.append(draft.untried[-1])
                draft.untried.pop()
            state.repeats = 0 if self.deck.add(draft.needed, draft.packing) else state.repeats + 1
            state.attempts += 1
            state.draft = None

    def _random_packing(self, dice: np.random.Generator) -> list[int] | None:
        """One to which no piece can be added, since no clues could rule that out."""
        packing = self.any_packing(dice)
        while packing is not None:
            rows = self.completions.some(packing, enough=2).rows
            if len(rows) == 1:
                break
            fullest = rows[(rows >= 0).sum(axis=1).argmax()]
            packing += self.layout.without_gaps(fullest)
        return packing

    def any_packing(self, dice: np.random.Generator) -> list[int] | None:
        """By a shuffled search. If that once fails, they come from a stock that is listed."""
        plan = self.run.plan
        if not plan.begun(_STOCK):
            for _ in range(_SHUFFLES_FOR_A_PACKING):
                found = self.completions.some([], 1, _WORK_FOR_A_SHUFFLE, dice)
                if len(found.rows) or found.are_all:
                    return next(map(self.layout.without_gaps, found.rows), None)
        stock = plan.once(_STOCK, self._stock)
        return (
            self.layout.without_gaps(stock[self.state.attempts % len(stock)])
            if len(stock)
            else None
        )

    def _stock(self) -> np.ndarray:
        wanted = min(self.deck.limit, FEW)
        packings = self.run.plan.once(_LISTED, list)
        with self.run.plan.inside("listing"):
            for rows in list_packings(self.layout, self.run, wanted):
                packings += rows.tolist()
                if len(packings) >= wanted:
                    break
        return padded(packings)
