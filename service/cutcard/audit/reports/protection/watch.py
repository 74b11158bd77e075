"""Follows tables' events, and hands each finished round to the tests."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from cutcard import v1 as pb
from cutcard.audit.reports.protection.findings import Family, Findings
from cutcard.audit.reports.protection.frequencies import ShoeCards, TableCards
from cutcard.audit.reports.protection.stakes import PlayerMoves, Purse, ShoeStakes
from cutcard.audit.reports.protection.suspect_cards import SuspectCards
from cutcard.blackjack.rules.cards import DECK, Card


class _Shoe(NamedTuple):
    cards: ShoeCards
    stakes: ShoeStakes
    # The table's cards in all its shoes before this one.
    earlier: TableCards


class Protection:
    """Keeps a few numbers for each table and each player, however long the history.

    It sees only cards that lay face up when a round ended, so nothing that it says depends on a secret one.
    """

    def __init__(self) -> None:
        self._in_use: dict[str, _Shoe] = {}
        self._finished = Family("shoe")
        self._players: defaultdict[str, PlayerMoves] = defaultdict(PlayerMoves)
        self._suspect = SuspectCards()

    def take(self, table: str, events: Iterable[pb.Event], decks: int = 0) -> None:
        """Takes one record's events. Tables may be mixed, but each table's records must come in order.

        `decks` is from the record's snapshot: a continuous shuffler may have been loaded long before.
        """
        for event in events:
            match event.WhichOneof("kind"):
                case "shoe_loaded":
                    self._load(table, event.shoe_loaded)
                case "irregularity":
                    self._suspect.take(table, event.irregularity)
                case "round_ended" if event.round_ended.cards_returned:
                    self._take_shuffled_round(table, event.round_ended, decks)
                case "round_ended":
                    self._take_round(table, event.round_ended)

    def findings(self) -> Findings:
        """The flags for all that has been taken so far, shoes still in use included."""
        in_use = self._in_use.values()
        shoes = self._finished.plus(shoe.cards.outcomes() for shoe in in_use)
        tables = Family("table").plus(shoe.earlier.plus(shoe.cards).outcomes() for shoe in in_use)
        players = Family("player").plus(moves.outcomes(name) for name, moves in self._players.items())
        flags = [*self._suspect.flags(), *shoes.flags(), *tables.flags(), *players.flags()]
        flags.sort(key=lambda flag: flag.false_alarm_rate)
        return Findings(shoes.subjects, tables.subjects, players.subjects, tuple(flags))

    def _load(self, table: str, loaded: pb.ShoeLoaded) -> None:
        earlier = TableCards(table)
        if last := self._in_use.get(table):
            self._finished = self._finished.plus([last.cards.outcomes()])
            earlier = last.earlier.plus(last.cards)
        self._in_use[table] = _Shoe(ShoeCards(loaded.shoe, loaded.decks), ShoeStakes(loaded.decks), earlier)

    def _take_shuffled_round(self, table: str, result: pb.RoundResult, decks: int) -> None:
        """The round is a shoe of its own: too short to test alone, and with no count to bet by."""
        shoe = self._in_use.get(table)
        if shoe is None or shoe.cards.shoe != result.shoe:
            if not decks:
                return
            self._load(table, pb.ShoeLoaded(shoe=result.shoe, decks=decks))
            shoe = self._in_use[table]
        cards = ShoeCards(result.shoe, shoe.cards.size // len(DECK))
        cards.take(_cards_as_drawn(result))
        self._in_use[table] = shoe._replace(earlier=shoe.earlier.plus(cards))

    def _take_round(self, table: str, result: pb.RoundResult) -> None:
        shoe = self._in_use.get(table)
        if shoe is None or shoe.cards.shoe != result.shoe:
            return  # The shoe began before the first record taken, so its count is unknown.
        if not result.void:
            for player, scale, with_count in shoe.stakes.moves(_stakes(table, result)):
                self._players[player].add(scale, with_count)
        cards = _cards_as_drawn(result)
        shoe.cards.take(cards)
        shoe.stakes.take(cards)


def _stakes(table: str, result: pb.RoundResult) -> Counter[Purse]:
    """Each player's first bets, over all their seats. A bet entered with no player goes by its seat."""
    stakes: Counter[Purse] = Counter()
    for seat in result.seats:
        for payout in seat.payouts:
            if payout.wager.kind == pb.WAGER_KIND_BET:
                stakes[seat.player or f"{table} seat {seat.seat}", seat.currency] += payout.wager.amount
    return stakes


def _cards_as_drawn(result: pb.RoundResult) -> list[Card]:
    hands = [result.dealer_hand, *(hand for seat in result.seats for hand in seat.hands)]
    drawn = sorted(pair for hand in hands for pair in zip(hand.reads, hand.cards, strict=False))
    return [card for _, card in drawn]
