"""A view of a table that keeps every update for the auditor."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from cutcard import v1 as pb
from cutcard.sim.campaign.auditor import TableEvidence
from cutcard.sim.studio.view import AwaitedView

_SETTLED_KEPT = 12


@dataclass(slots=True)
class Place:
    """One position in the crowd."""

    standing: set[str] = field(default_factory=set)
    pending: set[str] = field(default_factory=set)
    path: str = ""
    answered: bool = False
    # The prompt of its last decision.
    decided: int = 0


class RecordingView(AwaitedView):
    def __init__(self, table: str, evidence: TableEvidence, on_update: Callable[[], None]) -> None:
        super().__init__(table)
        self.evidence = evidence
        # The last record that brought a card or a misread.
        self.last_read = 0
        self.last_misread = self.gaps = 0
        # By seat and player. Two operators' players may have one name, so each goes by the whole of it.
        self.places: dict[tuple[int, str], Place] = {}
        # The latest of the crowd's results, each with its round.
        self.settled: deque[tuple[str, pb.SeatResult]] = deque(maxlen=_SETTLED_KEPT)
        self.last_seat_bet = 0
        self.pending_tips: set[str] = set()
        self._on_update = on_update

    @property
    def has_stakes(self) -> bool:
        return bool(self.stakes or self.places)

    def take(self, update: pb.Update) -> None:
        self.evidence.updates.append(update)
        self.see(update.sequence, update.events)
        for event in update.events:
            kind = event.WhichOneof("kind")
            if kind == "wager":
                self.last_seat_bet = event.wager.seat
            elif kind == "ruling_made":
                # A keyed card is named by its ruling's record, and is no read.
                break
            if kind == "card_set_aside" and event.card_set_aside.cause == "returned_card":
                continue
            if kind in ("card_dealt", "card_set_aside") and getattr(event, kind).read == self.sequence:
                self.last_read = self.sequence
            elif kind == "reader_noted" and event.reader_noted.kind == "misread":
                self.last_read = self.last_misread = self.sequence
            elif kind == "reader_noted" and event.reader_noted.kind == "gap":
                self.gaps += 1
        self.wake()
        self._on_update()

    def _follow_crowd(self, event: pb.PlayerEvent) -> None:
        match event.WhichOneof("kind"):
            case "wager":
                self._follow_wager(event.wager)
            case "chosen" if not event.chosen.ahead:
                place = self.places[event.chosen.seat, event.player]
                place.path, place.answered = event.chosen.path, True
                place.decided = self.due.prompt if event.chosen.choice else 0
            case "settled":
                self.places.pop((event.settled.seat, event.player), None)
                self.settled.append((event.round, event.settled))
            case "tip" if event.tip.wager.state == pb.WAGER_STATE_PENDING:
                self.pending_tips.add(event.tip.wager.id)
            case "tip":
                self.pending_tips.discard(event.tip.wager.id)

    def _follow_wager(self, wager: pb.Wager) -> None:
        place = self.places.setdefault((wager.seat, wager.player), Place())
        place.answered |= wager.kind == pb.WAGER_KIND_INSURANCE
        place.pending.discard(wager.id)
        place.standing.discard(wager.id)
        if wager.state == pb.WAGER_STATE_PENDING:
            place.pending.add(wager.id)
        elif wager.state == pb.WAGER_STATE_CONFIRMED:
            place.standing.add(wager.id)
        if not (place.standing or place.pending):
            del self.places[wager.seat, wager.player]
