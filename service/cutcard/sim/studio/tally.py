"""Adds up what happened in a simulated run, from the tables' own events."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from cutcard import v1 as pb


@dataclass
class Tally:
    """Money is in minor units of one currency."""

    rounds: Counter[str] = field(default_factory=Counter)
    void: int = 0
    hands: int = 0
    cards: int = 0
    staked: int = 0
    paid: int = 0
    tips: int = 0
    rulings: int = 0
    slips: Counter[str] = field(default_factory=Counter)
    net_by_player: Counter[str] = field(default_factory=Counter)

    def take(self, update: pb.Update) -> None:
        for event in update.events:
            match event.WhichOneof("kind"):
                case "card_dealt":
                    self.cards += 1
                case "irregularity":
                    self.slips[event.irregularity.code] += 1
                case "ruling_made":
                    self.rulings += 1
                case "round_ended":
                    self.rounds[update.table] += 1
                    self.void += event.round_ended.void
                    self.hands += sum(len(seat.hands) for seat in event.round_ended.seats)
                    self._book(event.round_ended.seats, 1)
                case "player_event":
                    self._take_own(event.player_event)
                case "round_amended":
                    self._book(event.round_amended.before.seats, -1)
                    self._book(event.round_amended.after.seats, 1)

    def _take_own(self, event: pb.PlayerEvent) -> None:
        match event.WhichOneof("kind"):
            case "settled":
                self.hands += len(event.settled.hands)
                self._book([event.settled], 1)
            case "amended":
                self._book([event.amended.before], -1)
                self._book([event.amended.after], 1)
            case "tip" if event.tip.wager.state == pb.WAGER_STATE_CONFIRMED:
                self.tips += event.tip.wager.amount
                self.net_by_player[event.player] -= event.tip.wager.amount

    def _book(self, positions: Iterable[pb.SeatResult], sign: int) -> None:
        for seat in positions:
            self.staked += sign * seat.staked
            self.paid += sign * seat.paid
            self.net_by_player[seat.player] += sign * seat.net
