"""What each viewer may see. A kind of event, or a field, that is not listed here is not sent.

No event and no state holds a secret card, so views only guard identities and the pit's business.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from google.protobuf.message import Message

from cutcard import v1 as pb
from cutcard.api.access.caller import Caller
from cutcard.runtime.runner.committed import Committed

M = TypeVar("M", bound=Message)

_FOR_ALL = frozenset(
    (
        "due card_dealt card_set_aside decided round_opened round_withdrawn betting_closed offer_answered"
        " offers_closed peeked revealed irregularity overdue halted resumed round_mended dealer_changed"
        " shoe_loaded shoe_retired cut_card_reached settings_changed status_changed table_started"
    ).split()
)
_FOR_DEALERS = frozenset(["reader_noted"])
_FOR_THE_PIT = frozenset(["ruling_made", "ruling_proposed", "transfer_parked", *_FOR_DEALERS])
_PERSONAL = frozenset(["wager", "seat_changed", "round_ended", "round_amended", "transfer", "refused"])
_PIT_SEES = _FOR_ALL | _FOR_THE_PIT | _PERSONAL

_STATE_FOR_ALL = frozenset(
    (
        "table sequence status next_status round due time_left_ms dealer dealer_hand shoe settings halt"
        " irregularities overdue reader_up rounds_per_hour node title hole_read"
    ).split()
)
_STATE_FOR_DEALERS = _STATE_FOR_ALL | {"queued", "set_aside"}
_STATE_FOR_THE_PIT = _STATE_FOR_DEALERS | {"seats", "last_result", "proposal"}
_SEAT = frozenset(["seat", "ready", "hands", "offer", "void"])
_RESULT = frozenset(
    (
        "round shoe dealer void dealer_hand irregularities assumed first_sequence last_sequence started_ms"
        " ended_ms revision"
    ).split()
)
_TRANSFER = frozenset(["id", "kind", "reference", "round", "currency", "amount", "round_closed"])


@dataclass(frozen=True, slots=True)
class Viewer:
    """A supervisor or an auditor sees everything. Anyone else sees the felt, and their own players."""

    pit: bool = False
    dealer: bool = False
    # Whose refusals it sees.
    name: str = ""
    # Its players are those that start with this, and are shown without it.
    prefix: str = ""
    # If set, its only player.
    player: str = ""

    @classmethod
    def of(cls, caller: Caller, player: str = "") -> "Viewer":
        if not player and caller.role in (pb.ROLE_SUPERVISOR, pb.ROLE_AUDITOR, pb.ROLE_LOCAL):
            return _PIT
        return cls(False, caller.role == pb.ROLE_DEALER and not player, caller.name, caller.prefix, player)

    def update(self, entry: Committed) -> pb.Update:
        if (update := entry.views.get(self)) is None:
            update = entry.views[self] = pb.Update(
                table=entry.table,
                sequence=entry.sequence,
                time_ms=entry.time_ms,
                events=[
                    seen for event in entry.events if (seen := self._event(event, entry.caller)) is not None
                ],
                checkpoint=entry.checkpoint,
            )
        return update

    def state(self, full: pb.TableState) -> pb.TableState:
        if self.pit:
            return _pick(full, _STATE_FOR_THE_PIT)
        state = _pick(full, _STATE_FOR_DEALERS if self.dealer else _STATE_FOR_ALL)
        for seat in full.seats:
            wagers = [self._wager(wager) for wager in seat.wagers]
            state.seats.append(_pick(seat, _SEAT, player=self._own(seat.player), wagers=wagers))
        if full.HasField("last_result"):
            state.last_result.CopyFrom(self._result(full.last_result))
        return state

    def _own(self, player: str) -> str:
        """The player as this viewer knows them; "" for anyone else's."""
        if not player.startswith(self.prefix):
            return ""
        own = player[len(self.prefix) :]
        return own if not self.player or own == self.player else ""

    def _event(self, event: pb.Event, caller: str) -> pb.Event | None:
        kind = event.WhichOneof("kind")
        if self.pit:
            return event if kind in _PIT_SEES else None
        if kind in _FOR_ALL or (self.dealer and kind in _FOR_DEALERS):
            return event
        match kind:
            case "wager":
                return pb.Event(wager=self._wager(event.wager))
            case "seat_changed":
                was = event.seat_changed
                seen = pb.SeatChanged(
                    seat=was.seat,
                    player=self._own(was.player),
                    taken=was.taken,
                    ready=was.ready,
                    cause=was.cause,
                )
                return pb.Event(seat_changed=seen)
            case "round_ended":
                return pb.Event(round_ended=self._result(event.round_ended))
            case "round_amended":
                before, after = (
                    self._result(event.round_amended.before),
                    self._result(event.round_amended.after),
                )
                return pb.Event(round_amended=pb.RoundAmended(before=before, after=after))
            case "transfer" if not self.dealer and (own := self._own(event.transfer.player)):
                return pb.Event(transfer=_pick(event.transfer, _TRANSFER, player=own))
            case "refused" if caller == self.name and (not self.player or self._own(event.refused.player)):
                refused = event.refused
                return pb.Event(
                    refused=pb.Refused(
                        refusal=refused.refusal, command=refused.command, player=self._own(refused.player)
                    )
                )
        return None

    def _wager(self, wager: pb.Wager) -> pb.Wager:
        own = self._own(wager.player)
        return pb.Wager(
            id=wager.id,
            seat=wager.seat,
            hand=wager.hand,
            kind=wager.kind,
            currency=wager.currency,
            amount=wager.amount,
            state=wager.state,
            by_dealer=wager.by_dealer,
            player=own,
            reason=wager.reason if own else "",
        )

    def _result(self, result: pb.RoundResult) -> pb.RoundResult:
        return _pick(result, _RESULT, seats=[self._seat_result(seat) for seat in result.seats])

    def _seat_result(self, seat: pb.SeatResult) -> pb.SeatResult:
        payouts = [
            pb.Payout(
                wager=self._wager(payout.wager),
                outcome=payout.outcome,
                amount=payout.amount,
                explanation=payout.explanation,
                revision=payout.revision,
            )
            for payout in seat.payouts
        ]
        return pb.SeatResult(
            seat=seat.seat,
            player=self._own(seat.player),
            currency=seat.currency,
            hands=seat.hands,
            payouts=payouts,
            staked=seat.staked,
            paid=seat.paid,
            net=seat.net,
        )


_PIT = Viewer(pit=True)


def _pick(source: M, names: frozenset[str], **more: object) -> M:
    make: Callable[..., M] = type(source)
    return make(**{field.name: value for field, value in source.ListFields() if field.name in names}, **more)
