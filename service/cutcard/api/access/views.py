"""Cuts an update or a state down to the fields that `audiences` lists for one viewer, at every depth.

No event and no state holds a secret card, so views only guard identities and the pit's business.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias, TypeVar

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from cutcard import v1 as pb
from cutcard.api.access.audiences import ALL, DEALERS, OWNER, Audience, audience_of
from cutcard.api.access.caller import Caller
from cutcard.runtime.runner.committed import Committed
from cutcard.wording.walking import Parts, kind_of, message_in, parts_in, possible_fields

_Audiences: TypeAlias = frozenset[Audience]
_Message = TypeVar("_Message", bound=Message)
_News = TypeVar("_News", pb.TransferOutcome, pb.TransferParked)

_PUBLIC = frozenset([ALL])
_DEALER = frozenset([ALL, DEALERS])
_PIT = frozenset(Audience)


@dataclass(frozen=True, slots=True)
class Viewer:
    """Supervisors and the studio's auditors see all. Anyone else sees the felt, and their own players."""

    pit: bool = False
    dealer: bool = False
    # Whose refusals it sees.
    name: str = ""
    # Its players are those that start with one of these.
    prefixes: tuple[str, ...] = ("",)
    # If set, its only player.
    player: str = ""
    # For an operator's auditor. A message that names an operator goes by that, and players keep their prefix.
    operator: str = ""

    @classmethod
    def of(cls, caller: Caller, player: str = "") -> "Viewer":
        if caller.role == pb.ROLE_AUDITOR and caller.operator:
            return cls(prefixes=caller.operators_prefixes, player=player, operator=caller.operator)
        if not player and caller.role in (pb.ROLE_SUPERVISOR, pb.ROLE_AUDITOR, pb.ROLE_LOCAL):
            return cls(pit=True)
        return cls(False, caller.role == pb.ROLE_DEALER and not player, caller.name, (caller.prefix,), player)

    def update(self, committed: Committed) -> pb.Update:
        if (update := committed.views.get(self)) is None:
            update = pb.Update(
                table=committed.table,
                sequence=committed.sequence,
                time_ms=committed.time_ms,
                events=[event for event in committed.events if self.is_told(event, committed.caller)],
                checkpoint=committed.checkpoint,
            )
            # A record that a later release wrote may have fields that this one cannot judge.
            update.DiscardUnknownFields()
            self._cut(update, self._audiences)
            # One player's view is seldom asked for twice, and there may be thousands of them.
            if not self.player:
                committed.views[self] = update
        return update

    def state(self, full: pb.TableState) -> pb.TableState:
        return self.seen(full)

    def seen(self, full: _Message) -> _Message:
        message = type(full)()
        message.CopyFrom(full)
        message.DiscardUnknownFields()
        self._cut(message, self._audiences)
        return message

    def owns(self, message: Any) -> bool:
        return self.pit or bool(self._own(message))

    def own_event(self, event: pb.Event, caller: str) -> pb.Event | None:
        kind = event.WhichOneof("kind") or ""
        if kind in ("transfer_parked", "transfer_outcome"):
            news = getattr(event, kind)
            return pb.Event(**{kind: self.with_own_transfer(news)}) if self.owns(news.transfer) else None
        if kind == "round_amended":
            before, after = map(self.own_result, (event.round_amended.before, event.round_amended.after))
            changed = before.seats != after.seats
            return pb.Event(round_amended=pb.RoundAmended(before=before, after=after)) if changed else None
        if kind in ("wager", "seat_changed") and not self.owns(getattr(event, kind)):
            return None
        return self.seen(event) if self.is_told(event, caller) else None

    def own_result(self, result: pb.RoundResult) -> pb.RoundResult:
        own = self.seen(result)
        for name in ("seats", "positions"):
            own.ClearField(name)
            getattr(own, name).extend(map(self.seen, filter(self.owns, getattr(result, name))))
        return own

    def payment(self, payment: pb.Payment) -> pb.Payment:
        transfers = map(self.with_own_transfer, payment.transfers)
        return pb.Payment(wager=payment.wager, state=payment.state, transfers=transfers)

    def with_own_transfer(self, news: _News) -> _News:
        """What became of a transfer is the pit's business in a stream, and its owner's too on request."""
        own = type(news)()
        own.CopyFrom(news)
        own.transfer.CopyFrom(self.seen(news.transfer))
        return own

    def cut(self, event: pb.Event) -> None:
        """In place, for an event that this viewer is told of."""
        event.DiscardUnknownFields()
        self._cut(event, self._audiences)

    @property
    def _audiences(self) -> _Audiences:
        return _PIT if self.pit else _DEALER if self.dealer else _PUBLIC

    def _own(self, message: Any) -> str:
        """The message's player as this viewer knows them; "" for anyone else's."""
        player: str = message.player
        if self.operator and hasattr(message, "operator"):
            own = player if message.operator == self.operator else ""
        elif self.operator:
            own = player if player.startswith(self.prefixes) else ""
        else:
            own = _after(self.prefixes, player)
        return own if not self.player or own == self.player else ""

    def is_told(self, event: pb.Event, caller: str) -> bool:
        kind = event.WhichOneof("kind")
        if kind in ("transfer", "player_event") and not self.pit:
            return not self.dealer and bool(self._own(getattr(event, kind)))
        if kind == "refused" and not self.pit:
            asked = f"{caller}:" in self.prefixes if self.operator else caller == self.name
            return asked and bool(not self.player or self._own(event.refused))
        return kind is not None and kind not in _cuts(event.DESCRIPTOR, self._audiences, kind).hidden

    def _cut(self, message: Any, audiences: _Audiences) -> None:
        cuts = _cuts(message.DESCRIPTOR, audiences, kind_of(message))
        if cuts.owners:
            if own := self._own(message):
                message.player = own
            else:
                for name in cuts.owners:
                    message.ClearField(name)
                # Nobody else learns that a player's wallet has turned them away.
                if isinstance(message, pb.SeatChanged) and message.cause == "refused":
                    message.cause = "left"
        for name in cuts.hidden:
            message.ClearField(name)
        for parts in cuts.deeper:
            for part in parts(message):
                self._cut(part, audiences)


# It has no players, and a name that no caller can have.
EVERYONE = Viewer(name=" ", prefixes=())


def players_in(message: Any) -> set[str]:
    """Those who see more of it than everyone does."""
    cuts = _cuts(message.DESCRIPTOR, _PUBLIC, kind_of(message))
    players = {message.player} - {""} if cuts.owners else set()
    for parts in cuts.deeper:
        players.update(*map(players_in, parts(message)))
    return players


def _after(prefixes: tuple[str, ...], player: str) -> str:
    for prefix in prefixes:
        if player.startswith(prefix):
            return player[len(prefix) :]
    return ""


@dataclass(frozen=True, slots=True)
class _Cuts:
    """The fields of one kind of message that some viewers cannot be sent as they are."""

    hidden: frozenset[str]
    # Hidden unless the message's player is the viewer's own.
    owners: frozenset[str]
    # Those with something to cut inside. The rest are never walked, which keeps a view cheap.
    deeper: tuple[Parts, ...]


@cache
def _cuts(message: Descriptor, audiences: _Audiences, kind: str | None) -> _Cuts:
    fields = possible_fields(message, kind)
    unseen = {field.name for field in fields if not _sees(audiences, field)}
    owners = {name for name in unseen if audience_of(message.name, name) is OWNER}
    hidden = unseen - owners
    deeper = tuple(
        parts_in(field)
        for field in fields
        if field.name not in hidden
        and not all(_sees(audiences, inner) for inner in fields_within(message_in(field)))
    )
    return _Cuts(frozenset(hidden), frozenset(owners), deeper)


def _sees(audiences: _Audiences, field: FieldDescriptor) -> bool:
    audience = audience_of(*field.full_name.split(".")[-2:])
    return audience is not None and audience in audiences


def fields_within(message: Descriptor | None) -> set[FieldDescriptor]:
    """At every depth."""
    found: set[FieldDescriptor] = set()
    waiting = [message]
    while waiting:
        if inner := waiting.pop():
            waiting += [message_in(field) for field in inner.fields if field not in found]
            found.update(inner.fields)
    return found
