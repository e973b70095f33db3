"""`clues`: challenge cards, each with a few pieces placed that leave one packing."""

import functools
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Unpack

from packer.engine import methods
from packer.engine.methods import Ability
from packer.errors import InputError, muted, notes
from packer.features.clues.all_cards import AllCards
from packer.features.clues.completions import Completions
from packer.features.clues.deck import Deck, StoredCard
from packer.features.clues.files import CardFiles
from packer.features.clues.random_cards import RandomCards
from packer.features.common import Keywords, Source
from packer.features.families.outputs import SUFFIXES, Outputs, Outs, paths_of
from packer.features.families.run import begin_family
from packer.files.writing import writable
from packer.model.arrangement import start_of
from packer.model.legend import unclear_pieces
from packer.model.model import Model
from packer.puzzles.packing import Packing
from packer.puzzles.puzzle import Puzzle
from packer.puzzles.start_drawing import start_key
from packer.puzzles.values import read_number
from packer.solving.preparing import prepare, why_none
from packer.solving.sources import Wanted, Where, check_where
from packer.tiling.obstacles import Impossible

_COLUMNS = ("number", "grade", "clues", "work", "drawing")
_GRADES = 5
_MOST_CARDS = 1_000_000


@dataclass(frozen=True)
class Card:
    number: int  # from 1, the easiest first
    start: str | list[str]  # the key `start`: one drawing, or one for each of `frames`
    clues: int  # the pieces that it adds to the start
    work: int  # the search that it still needs, in about nanoseconds of Algorithm X
    grade: int  # from 1 to 5: the fifth of its set in which it lies by that
    solution: Packing = field(repr=False)
    whole: Puzzle = field(repr=False)  # the puzzle without the clues

    @functools.cached_property
    def puzzle(self) -> Puzzle:
        """The card as a puzzle, which has one packing that passes."""
        with muted():
            card = Puzzle(**{**self.whole.keys, "title": self.whole.title, "start": self.start})
        assert set(start_of(card)) == set(start_of(self.solution.model)), "the start reads back"
        return card

    @property
    def challenge(self) -> Packing:
        """The frame with only the start in it."""
        model = self.solution.model
        return Packing(model, tuple(start_of(model)))

    @property
    def drawing(self) -> str:
        """The start on one line."""
        drawings = [self.start] if isinstance(self.start, str) else self.start
        return " ".join(text.strip().replace("\n\n", "|").replace("\n", "/") for text in drawings)

    def as_json(self) -> dict[str, object]:
        return {"start": self.start, "clues": self.clues, "grade": self.grade, "work": self.work}


def clues(
    puzzle: Source,
    *,
    limit: int = 1,
    fewest: bool = False,
    apart: bool = False,
    where: Where | None = None,
    out: Outs = None,
    captions: bool = True,
    symmetry: str = "all",
    **options: Unpack[Keywords],
) -> list[Card]:
    """Make `limit` different cards, or all that there are, and sort them from easy to hard.

    No clue of a card is needless. With `fewest`, no card of the puzzle has fewer. With `apart` or
    `where`, only the packings count that come apart, or for which that function is true.
    """
    limit = read_number(limit, "the limit", _MOST_CARDS)
    task = {"task": "clues", "limit": limit, "fewest": fewest, "symmetry": symmetry}
    model, run = begin_family(puzzle, {**task, "seed": options.get("seed") or 0}, options, apart)
    _check_pieces(model)
    check_where(where, run)
    methods.required(run.options.solver, Ability.COUNT)
    if apart:
        from packer.solving.apart import can_be_taken_apart

        can_be_taken_apart(model, run.options.solver)
    wanted = Wanted(symmetry, where=where, apart=apart)
    paths = [writable(path, (".toml", *SUFFIXES)) for path in paths_of(out)]
    for_puzzles = [path for path in paths if path.suffix.lower() == ".toml"]
    others = [path for path in paths if path not in for_puzzles]
    puzzle_files = [CardFiles(path, limit, model.file) for path in for_puzzles]
    outputs: Outputs[Card] = Outputs(others, [model.file], "clues", _COLUMNS, captions)

    with run, outputs:
        try:
            deck = Deck(Completions(prepare(model, symmetry, run), wanted, run), limit)
        except Impossible as proof:
            cards = []
            notes.info(why_none(model, str(proof)))
        else:
            cards = _graded(_make_cards(deck, fewest), deck, model)
        if 0 < len(cards) < limit:
            which = "cards with so few clues" if fewest else "cards"
            notes.info(f"there are no more {which}, apart from turned or mirrored ones")
        for files in puzzle_files:
            files.write([card.puzzle for card in cards])
        outputs.write(cards)
        chapters = {"Cards": attrgetter("challenge"), "Solutions": attrgetter("solution")}
        outputs.draw(cards, chapters, _caption)
        run.finish({"cards": len(cards)})
    return cards


def _make_cards(deck: Deck, fewest: bool) -> list[StoredCard]:
    """Up to the deck's limit. There are fewer only if no more exist that are as asked."""
    if not fewest:
        RandomCards(deck).make()
    if deck.wants_more():
        AllCards(deck).go_through(fewest)
    return deck.state.cards


def _check_pieces(model: Model) -> None:
    unclear = sorted(unclear_pieces(model))
    if unclear:
        raise InputError(
            f"`clues` does not go with pieces like {model.pieces[unclear[0]].name}, which only "
            "`colours` or `tell_apart` tell from others on the same cells: no start could show that"
        )


def _graded(stored: list[StoredCard], deck: Deck, puzzle: Puzzle) -> list[Card]:
    cards = []
    for place, card in enumerate(sorted(stored, key=lambda card: card.work)):
        deck.run.control.check()
        model = deck.completions.with_start(card.clues)
        solution = deck.completions.judge.packing(tuple(sorted(card.clues + card.rest)))
        assert solution is not None
        cards.append(
            Card(
                number=place + 1,
                start=start_key(model),
                clues=len(card.clues),
                work=card.work,
                grade=1 + _GRADES * place // len(stored),
                solution=Packing(model, solution.placements, solution.moves),
                whole=puzzle,
            )
        )
    return cards


def _caption(card: Card) -> str:
    return f"Card {card.number}, grade {card.grade}"
