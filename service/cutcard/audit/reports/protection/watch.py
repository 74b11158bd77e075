"""Follows tables' events, and hands each finished round to the tests."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from cutcard import v1 as pb
from cutcard.audit.reports.protection.bets_behind import Follows, PoorPairs, has_poor_pair
from cutcard.audit.reports.protection.findings import HOLE_CARD_SHARE, Family, Findings, Outcome
from cutcard.audit.reports.protection.frequencies import ShoeCards, TableCards
from cutcard.audit.reports.protection.hole_card import HoleCardRecord
from cutcard.audit.reports.protection.hole_card_guesses import Guesses
from cutcard.audit.reports.protection.stakes import PlayerMoves, Purse, ShoeStakes
from cutcard.audit.reports.protection.suspect_cards import SuspectCards
from cutcard.audit.rounds import is_void
from cutcard.blackjack.rules.cards import DECK, Card

_FOLLOWS = (pb.WAGER_KIND_DOUBLE, pb.WAGER_KIND_SPLIT)


@dataclass(slots=True)
class _Crowd:
    """What has been told of the crowd in a round that has yet to end."""

    positions: list[pb.SeatResult] = field(default_factory=list)
    # Each player's first, as the wallet left it.
    follows: dict[str, pb.Wager] = field(default_factory=dict)

    def take(self, event: pb.PlayerEvent) -> None:
        wager = event.wager
        if event.HasField("settled"):
            self.positions.append(event.settled)
        elif wager.behind and wager.kind in _FOLLOWS and self.follows.get(event.player, wager).id == wager.id:
            self.follows[event.player] = wager


@dataclass(slots=True)
class _Player:
    moves: PlayerMoves = field(default_factory=PlayerMoves)
    pairs: PoorPairs = field(default_factory=PoorPairs)
    follows: Follows = field(default_factory=Follows)

    def outcomes(self, name: str) -> list[Outcome]:
        return [*self.moves.outcomes(name), *self.pairs.outcomes(name), *self.follows.outcomes(name)]


class _Shoe(NamedTuple):
    cards: ShoeCards
    stakes: ShoeStakes
    # The table's cards in all its shoes before this one.
    earlier: TableCards


class Protection:
    """Keeps a few numbers for each table and each player, however long the history.

    It sees only cards that lay face up in rounds that have ended, so nothing that it says depends on a
    secret one.
    """

    def __init__(self) -> None:
        self._in_use: dict[str, _Shoe] = {}
        self._finished = Family("shoe")
        self._players: defaultdict[str, _Player] = defaultdict(_Player)
        self._crowds: defaultdict[str, _Crowd] = defaultdict(_Crowd)
        self._suspect = SuspectCards()
        self._guesses: defaultdict[str, Guesses] = defaultdict(Guesses)
        self._guessers: defaultdict[str, HoleCardRecord] = defaultdict(HoleCardRecord)

    def take(self, table: str, events: Iterable[pb.Event], decks: int = 0) -> None:
        """Takes one record's events. Tables may be mixed, but each table's records must come in order.

        `decks` is from the record's snapshot: a continuous shuffler may have been loaded long before.
        """
        guesses = self._guesses[table]
        for event in events:
            guesses.take(event)
            match event.WhichOneof("kind"):
                case "shoe_loaded":
                    self._load(table, event.shoe_loaded)
                case "irregularity":
                    self._suspect.take(table, event.irregularity)
                case "player_event":
                    self._crowds[table].take(event.player_event)
                case "round_ended":
                    result, crowd = event.round_ended, self._crowds.pop(table, _Crowd())
                    self._take_bets_behind(table, result, crowd)
                    self._take_guesses(table, result, decks)
                    if result.cards_returned:
                        self._take_shuffled_round(table, result, decks)
                    else:
                        self._take_round(table, result, crowd.positions)

    def findings(self) -> Findings:
        """The flags for all that has been taken so far, shoes still in use included."""
        in_use = self._in_use.values()
        shoes = self._finished.plus(shoe.cards.outcomes() for shoe in in_use)
        tables = Family("table").plus(shoe.earlier.plus(shoe.cards).outcomes() for shoe in in_use)
        players = Family("player").plus(player.outcomes(name) for name, player in self._players.items())
        guessers = Family("player", HOLE_CARD_SHARE).plus(
            record.outcomes(name) for name, record in self._guessers.items()
        )
        flags = self._suspect.flags()
        flags += (flag for family in (shoes, tables, players, guessers) for flag in family.flags())
        flags.sort(key=lambda flag: flag.false_alarm_rate)
        tested = shoes.subjects, tables.subjects, players.subjects
        return Findings(*tested, tuple(flags), hole_card_players=guessers.subjects)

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

    def _take_bets_behind(self, table: str, result: pb.RoundResult, crowd: _Crowd) -> None:
        seats = {seat.seat: seat for seat in result.seats if not is_void(seat)}
        # A report may begin while a round is being paid out.
        whole = len(crowd.positions) == sum(total.positions for total in result.crowd)
        for number, seat in seats.items():
            if whole and has_poor_pair(seat, result.dealer_hand):
                behind = [each for each in crowd.positions if each.seat == number and not is_void(each)]
                self._players[_name(table, seat)].pairs.add(result.round, seat, behind)
        for player, wager in crowd.follows.items():
            if followed := seats.get(wager.seat):
                hand = followed.hands[min(wager.hand, len(followed.hands)) - 1]
                self._players[player].follows.add(wager, hand, result.dealer_hand.cards[0])

    def _take_guesses(self, table: str, result: pb.RoundResult, decks: int) -> None:
        seated = {seat.seat: _name(table, seat) for seat in result.seats}
        counted = set()
        for guess in self._guesses[table].end(result, decks):
            player = guess.who if isinstance(guess.who, str) else seated.get(guess.who)
            # A player with several seats has still only one hole card to guess at.
            if player and (player, guess.test) not in counted:
                counted.add((player, guess.test))
                self._guessers[player].add(guess, result.dealer, result.round)

    def _take_round(self, table: str, result: pb.RoundResult, crowd: list[pb.SeatResult]) -> None:
        shoe = self._in_use.get(table)
        if shoe is None or shoe.cards.shoe != result.shoe:
            return  # The shoe began before the first record taken, so its count is unknown.
        if not result.void:
            for player, scale, with_count in shoe.stakes.moves(_stakes(table, [*result.seats, *crowd])):
                self._players[player].moves.add(scale, with_count)
        cards = _cards_as_drawn(result)
        shoe.cards.take(cards)
        shoe.stakes.take(cards)


def _name(table: str, position: pb.SeatResult) -> str:
    """A bet entered with no player goes by its seat."""
    return position.player or f"{table} seat {position.seat}"


def _stakes(table: str, positions: list[pb.SeatResult]) -> Counter[Purse]:
    """Each player's first bets, over all their positions."""
    stakes: Counter[Purse] = Counter()
    for seat in positions:
        for payout in seat.payouts:
            if payout.wager.kind == pb.WAGER_KIND_BET:
                stakes[_name(table, seat), seat.currency] += payout.wager.amount
    return stakes


def _cards_as_drawn(result: pb.RoundResult) -> list[Card]:
    hands = [result.dealer_hand, *(hand for seat in result.seats for hand in seat.hands)]
    runs: list[pb.Hand | pb.CommonHand] = [*hands, result.common]
    drawn = sorted(pair for run in runs for pair in zip(run.reads, run.cards, strict=False))
    return [card for _, card in drawn]
