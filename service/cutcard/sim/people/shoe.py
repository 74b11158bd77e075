"""The cards at a simulated table."""

import random

from cutcard.blackjack.rules.cards import VALUE
from cutcard.sim.people.chance import Chance
from cutcard.sim.people.temperament import Temperament
from cutcard.sim.people.view import TableView
from cutcard_drivers.events import DECK

# Seven seats and the dealer use some 22 cards in a round, and very seldom 40.
_MIN_BEHIND_CUT_CARD = 40


class Shoe:
    """Each of the table's shoes is shuffled from the seed and the shoe's number alone."""

    def __init__(self, view: TableView, temperament: Temperament, chance: Chance) -> None:
        self.cards: list[str] = []
        """The last is drawn first."""
        self.inherited = False
        """Cards had left the table's shoe before this one stood in for it, so the two do not match."""
        self.cut_card_missed = False
        self.missing_tens = 0
        """So many cards worth ten are taken out of every shoe."""
        self._view = view
        self._temperament = temperament
        self._chance = chance
        self._id = ""
        self._rounds_returned = 0

    def follow(self) -> None:
        """Shuffles if the table has another shoe, or a continuous shuffler has had its cards back."""
        if (shoe := self._view.shoe).shoe != self._id:
            self._id, self.inherited = shoe.shoe, shoe.drawn > 0
            self._rounds_returned = self._view.rounds_ended if shoe.continuous else 0
            self.shuffle()
        elif shoe.continuous and self._rounds_returned != self._view.rounds_ended:
            self._rounds_returned, self.inherited = self._view.rounds_ended, False
            self.shuffle()

    def shuffle(self) -> None:
        name = self._id.rpartition("-")[2] + (f" {self._rounds_returned}" if self._rounds_returned else "")
        chance, cards = self._chance.fork(name), list(DECK * self._view.shoe.decks)
        if self.missing_tens:
            cards = sorted(cards, key=VALUE.__getitem__)[: -self.missing_tens]
        random.Random(chance.getrandbits(64)).shuffle(cards)
        if cards and chance.happens(self._temperament.bad_shuffle_rate):
            # Ranks lie together, so that pairs, resplits and the best side bets come up.
            cards.sort(key=lambda card: DECK.index(card) % 13 + chance.gauss(0, 1.5))
            cut = chance.randrange(len(cards))
            cards = cards[cut:] + cards[:cut]
        self.cards = cards
        self.cut_card_missed = chance.strikes("dealer.cut card left out", self._temperament.no_cut_card_rate)

    @property
    def cut_card_shows(self) -> bool:
        """The cut card has come out, and the table has not been told."""
        shoe, behind = self._view.shoe, self._temperament.cards_behind_cut
        if shoe.continuous:
            return False
        if behind is None:
            behind = max(_MIN_BEHIND_CUT_CARD, len(DECK) * shoe.decks // 4)
        return behind > 0 and len(self.cards) <= behind and not (shoe.cut_card_out or self.cut_card_missed)

    @property
    def spent_cards(self) -> list[str]:
        """Those of which every copy has been drawn."""
        return sorted(set(DECK).difference(self.cards))
