"""The cheapest people that can keep a seven-seat table going: they look only at what is due."""

import itertools
import random
from collections.abc import Iterator

from cutcard import v1 as pb
from cutcard.blackjack.rules.cards import DECK

SEATS = range(1, 8)
# Measured with these players, the changes of shoe included.
INPUTS_IN_A_ROUND = 44.1
# The timers run, and are too long to fire.
TABLE_DEFAULTS = """
[defaults]
cut_card_after = 312
timers = { betting_ms = 600_000, offers_ms = 600_000, decision_ms = 600_000, overdue_ms = 600_000 }
"""

_OPENING_CARDS = 2 * len(SEATS) + 2
_ACTS = {pb.DUE_KIND_PEEK: pb.ACT_PEEK, pb.DUE_KIND_REVEAL: pb.ACT_REVEAL, pb.DUE_KIND_END: pb.ACT_END}

# A card, or a command and whether it is the dealer's.
Step = str | tuple[pb.Command, bool]


class Puppet:
    """Each step makes exactly one record. Ask for the next only once `sequence` has passed the last."""

    def __init__(self, table: str) -> None:
        self.table = table
        self.sequence = 0
        self.rounds = 0
        self._due = pb.Due()
        self._random = random.Random(table)
        self._ids = (f"{random.getrandbits(32):x}-{number}" for number in itertools.count())
        self._shoe: list[str] = []
        self._betting: tuple[str, Iterator[int]] = ("", iter(()))
        self._to_deal = 0

    def start_from(self, state: pb.TableState) -> None:
        self.sequence, self._due = state.sequence, state.due

    def see(self, update: pb.Update) -> None:
        self.sequence = update.sequence
        if update.events:
            if update.events[-1].HasField("due"):
                self._due = update.events[-1].due
            self.rounds += any(event.HasField("round_ended") for event in update.events)

    def steps(self, *, burst: bool = False) -> list[Step]:
        """With `burst`, all that can be known ahead: the seven bets, or the sixteen cards of the deal."""
        due = self._due
        if due.kind == pb.DUE_KIND_BETS:
            return [self._bet(due) for _ in range(len(SEATS) + 1 if burst else 1)]
        if due.kind in (pb.DUE_KIND_CARD, pb.DUE_KIND_BURN):
            count, self._to_deal = (self._to_deal if burst else 0) or 1, 0
            return [self._shoe.pop() for _ in range(count)]
        if due.kind == pb.DUE_KIND_OFFERS:
            seats = [offered.seat for offered in due.offers][: None if burst else 1]
            return [
                self._player("answer_offer", seat, round=due.round, seat=seat, offer=pb.OFFER_DECLINE)
                for seat in seats
            ]
        if due.kind == pb.DUE_KIND_DECISION:
            choice = pb.CHOICE_HIT if due.total < 17 else pb.CHOICE_STAND
            return [self._player("decide", due.seat, prompt=due.prompt, choice=choice)]
        if due.kind == pb.DUE_KIND_SIGN_IN:
            return [self._dealer("sign_in", dealer="dealer")]
        if due.kind == pb.DUE_KIND_SHOE:
            self._shoe = self._random.sample(DECK * 8, 8 * len(DECK))
            return [self._dealer("change_shoe")]
        if due.kind not in _ACTS:
            raise RuntimeError(f"table {self.table} has stopped: {due.text}")
        return [self._dealer("act", round=due.round, act=_ACTS[due.kind])]

    def _bet(self, due: pb.Due) -> Step:
        if self._betting[0] != due.round:
            self._betting = due.round, iter(SEATS)
        if seat := next(self._betting[1], 0):
            return self._player("place_bet", seat, round=due.round, seat=seat, amount=1000)
        self._to_deal = _OPENING_CARDS
        return self._dealer("act", round=due.round, act=pb.ACT_CLOSE_BETTING)

    def _player(self, kind: str, at: int, **fields: object) -> Step:
        return self._command(kind, player=f"{self.table}-p{at}", **fields), False

    def _dealer(self, kind: str, **fields: object) -> Step:
        return self._command(kind, **fields), True

    def _command(self, kind: str, **fields: object) -> pb.Command:
        return pb.Command(**{kind: {"table": self.table, "request_id": next(self._ids), **fields}})  # type: ignore[arg-type]
