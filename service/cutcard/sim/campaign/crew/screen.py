"""What the people at a table know of it, from its updates alone."""

import asyncio
from collections import deque
from collections.abc import Callable

from cutcard import v1 as pb
from cutcard.sim.campaign.auditor import TableEvidence

_RESULTS_KEPT = 5


class Screen:
    def __init__(self, table: str, evidence: TableEvidence, on_update: Callable[[], None]) -> None:
        self.table = table
        self.evidence = evidence
        self.sequence = self.rounds = self.gaps = 0
        # The last record that brought a card or a misread.
        self.last_read = 0
        self.last_misread = 0
        self.due = pb.Due()
        self.settings = pb.Settings()
        self.shoe = pb.ShoeLoaded()
        self.players: dict[int, str] = {}
        self.stakes: set[str] = set()
        self.parked: list[str] = []
        self.results: deque[pb.RoundResult] = deque(maxlen=_RESULTS_KEPT)
        self._on_update = on_update
        self._changed = asyncio.Event()

    @property
    def halted(self) -> bool:
        return self.due.kind == pb.DUE_KIND_RULING

    def take(self, update: pb.Update) -> None:
        self.evidence.updates.append(update)
        self.sequence = update.sequence
        # A keyed card is named by its ruling's record, and is no read.
        ruled = False
        for event in update.events:
            match kind := event.WhichOneof("kind"):
                case "due":
                    self.due = event.due
                case "card_dealt" | "card_set_aside":
                    if getattr(event, kind).read == self.sequence and not ruled:
                        self.last_read = self.sequence
                case "wager" if event.wager.state in (pb.WAGER_STATE_PENDING, pb.WAGER_STATE_CONFIRMED):
                    self.stakes.add(event.wager.id)
                case "wager":
                    self.stakes.discard(event.wager.id)
                case "ruling_made":
                    ruled = True
                case _:
                    self._note(kind, event)
        self._changed.set()
        self._on_update()

    def _note(self, kind: str | None, event: pb.Event) -> None:
        match kind:
            case "round_ended":
                self.rounds += 1
                self.stakes.clear()
                self.results.append(event.round_ended)
            case "seat_changed" if event.seat_changed.taken:
                self.players[event.seat_changed.seat] = event.seat_changed.player
            case "seat_changed":
                self.players.pop(event.seat_changed.seat, None)
            case "reader_noted" if event.reader_noted.kind == "misread":
                self.last_read = self.last_misread = self.sequence
            case "reader_noted" if event.reader_noted.kind == "gap":
                self.gaps += 1
            case "shoe_loaded":
                self.shoe = event.shoe_loaded
            case "settings_changed":
                self.settings = event.settings_changed.after
            case "transfer_parked":
                self.parked.append(event.transfer_parked.transfer.id)

    async def changed(self) -> None:
        self._changed.clear()
        await self._changed.wait()

    async def reach(self, sequence: int) -> None:
        while self.sequence < sequence:
            await self.changed()
