"""Going through all sets of clues, the smallest first.

That proves that no card has fewer clues, or that there are no more cards.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from packer.features.clues.completions import WORK_FOR_A_CHECK, Clues, Completed
from packer.features.clues.deck import Deck
from packer.features.clues.random_cards import RandomCards

# Packings that are listed for some clues, to judge all the next clues at once. They take about as
# long as a hundred checks of single clues.
_PACKINGS_AT_A_NODE = 4096

# First clues for each thread at a time. More would share the work better, but a card that is found
# waits for all of them.
_FIRSTS_PER_THREAD = 2


class AllCards:
    def __init__(self, deck: Deck) -> None:
        self.deck = deck
        self.layout = deck.layout
        self.run = deck.run
        self.completions = deck.completions
        self.state = deck.state

    def go_through(self, fewest: bool) -> None:
        """Clues are chosen in a shuffled order. Each set is met once, or as one of its images."""
        state = self.state
        ranks, is_first_of_orbit = self._ranks()
        root = self.completions.some([], _PACKINGS_AT_A_NODE, WORK_FOR_A_CHECK)
        if state.size == 0:
            if self.completions.leave_one([]):
                self.deck.add([], self.layout.without_gaps(self.completions.two([])[0]))
                return
            if not len(root.rows) and not self._has_a_packing():
                return
            state.size = 1
        while True:
            firsts = self._next_clues([], root, ranks, is_last=False)
            firsts = firsts[is_first_of_orbit[firsts]].tolist()
            while state.firsts_done < len(firsts):
                self.deck.report(f"trying {state.size} clues", state.firsts_done / len(firsts))
                for first, may_have_cards in self._screened(
                    firsts[state.firsts_done :], root, ranks
                ):
                    if may_have_cards:
                        self._add_cards(self._cards_from([first], root, ranks), fewest)
                    if not self.deck.wants_more():
                        return
                    state.firsts_done += 1
            if not state.goes_deeper or (fewest and state.cards):
                return
            state.size, state.firsts_done, state.goes_deeper = state.size + 1, 0, False

    def _screened(
        self, firsts: list[int], root: Completed, ranks: np.ndarray
    ) -> list[tuple[int, bool]]:
        """The next few first clues, each with whether a card may begin with it.

        Nearly all the work goes into those with which none does, and threads share that.
        """
        if not self.completions.are_shared:
            return [(firsts[0], True)]

        def screen(first: int) -> tuple[int, bool]:
            return first, next(self._cards_from([first], root, ranks), None) is not None

        return self.run.map(screen, firsts[: _FIRSTS_PER_THREAD * self.run.jobs])

    def _add_cards(self, cards: Iterator[tuple[list[int], list[int]]], fewest: bool) -> None:
        for clues, packing in cards:
            if fewest or self._has_no_needless(clues):
                self.deck.add(clues, packing)
            if not self.deck.wants_more():
                return

    def _ranks(self) -> tuple[np.ndarray, np.ndarray]:
        """Each placement's place in an order in which orbits stand together; and who leads one."""
        numbers = np.arange(self.layout.placement_count)
        # A user's function may let a packing pass, and its image not.
        has_orbits = not self.layout.divided and self.completions.wanted.where is None
        leaders = self.layout.orbits.options.min(axis=0) if has_orbits else numbers
        shuffled = np.random.default_rng(self.run.options.seed).permutation(numbers)
        return np.argsort(np.lexsort([numbers, shuffled[leaders]])), leaders == numbers

    def _next_clues(
        self, clues: Clues, found: Completed, ranks: np.ndarray, is_last: bool
    ) -> np.ndarray:
        """The later placements that may be the next clue, as far as the packings found show."""
        candidates = self.completions.placements_after(clues)
        if clues:
            candidates = candidates[ranks[candidates] > ranks[clues[-1]]]
        packings = np.bincount(found.rows[found.rows >= 0], minlength=len(ranks))[candidates]
        if found.are_all:
            is_possible = (packings > 0) & (packings < len(found.rows))
        else:
            is_possible = np.ones(len(candidates), bool)
        if is_last:
            if (is_possible & (packings > 1)).any():
                self.state.goes_deeper = True
            is_possible &= packings <= 1
        candidates = candidates[is_possible]
        return candidates[np.argsort(ranks[candidates])]

    def _cards_from(
        self, clues: list[int], before: Completed, ranks: np.ndarray
    ) -> Iterator[tuple[list[int], list[int]]]:
        """The sets of the present size that begin so and leave one packing, each with that packing.

        `before` has packings of these clues without the last.
        """
        missing = self.state.size - len(clues)
        found = Completed(before.rows[(before.rows == clues[-1]).any(axis=1)], before.are_all)
        if not found.are_all and missing:
            found = self.completions.some(clues, _PACKINGS_AT_A_NODE, WORK_FOR_A_CHECK)
        elif not found.are_all and len(found.rows) < 2:
            found = found._replace(rows=self.completions.two(clues))
        self.run.control.check()
        if not missing:
            if len(found.rows) > 1:
                self.state.goes_deeper = True
            elif len(found.rows) == 1:
                yield clues, self.layout.without_gaps(found.rows[0])
            return
        for clue in self._next_clues(clues, found, ranks, is_last=missing == 1).tolist():
            yield from self._cards_from([*clues, clue], found, ranks)

    def _has_no_needless(self, clues: Clues) -> bool:
        fewer = itertools.combinations(clues, len(clues) - 1)
        return not any(map(self.completions.leave_one, fewer))

    def _has_a_packing(self) -> bool:
        return RandomCards(self.deck).any_packing(np.random.default_rng(0)) is not None
