"""A view of a table that keeps every update for the auditor."""

from collections.abc import Callable

from cutcard import v1 as pb
from cutcard.sim.campaign.auditor import TableEvidence
from cutcard.sim.studio.view import AwaitedView


class RecordingView(AwaitedView):
    def __init__(self, table: str, evidence: TableEvidence, on_update: Callable[[], None]) -> None:
        super().__init__(table)
        self.evidence = evidence
        # The last record that brought a card or a misread.
        self.last_read = 0
        self.last_misread = self.gaps = 0
        self._on_update = on_update

    def take(self, update: pb.Update) -> None:
        self.evidence.updates.append(update)
        self.see(update.sequence, update.events)
        for event in update.events:
            kind = event.WhichOneof("kind")
            if kind == "ruling_made":
                # A keyed card is named by its ruling's record, and is no read.
                break
            if kind in ("card_dealt", "card_set_aside") and getattr(event, kind).read == self.sequence:
                self.last_read = self.sequence
            elif kind == "reader_noted" and event.reader_noted.kind == "misread":
                self.last_read = self.last_misread = self.sequence
            elif kind == "reader_noted" and event.reader_noted.kind == "gap":
                self.gaps += 1
        self.wake()
        self._on_update()
