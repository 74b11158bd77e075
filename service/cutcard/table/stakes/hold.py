"""Which transfers wait for a supervisor after a restore.

Play went on after the backup was made. The wallet remembers that, and the journal does not. So the round that
was open may have been paid, an earlier one amended, and a transfer that was owed settled by other means.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from cutcard import v1 as pb
from cutcard.engines import Engine
from cutcard.table.output import Output

# The cause with which a held transfer is parked.
HELD = "HELD"


@dataclass(slots=True)
class Hold:
    out: Output
    # The start that followed the last restore, and the round that had stakes down then.
    sequence: int = 0
    round: str = ""
    # A round that the input in hand amends, if the hold covers it.
    _amended: str = ""

    def begin(self, engine: Engine, open_round: str, owed: Iterable[pb.Transfer]) -> None:
        self.sequence, self.round = self.out.sequence, open_round
        self._park(engine, owed)

    def covers(self, result: pb.RoundResult) -> bool:
        return result.last_sequence < self.sequence or result.round == self.round

    def note_amended(self, result: pb.RoundResult) -> None:
        if self.covers(result):
            self._amended = result.round

    def check(self, engine: Engine, ordered: Iterable[pb.Transfer]) -> None:
        """After an input that ordered these. A debit goes, since a stake cannot wait."""
        if not self.sequence:
            return
        rounds, self._amended = (self.round, self._amended), ""
        held = (each for each in ordered if each.round in rounds and each.kind != pb.TRANSFER_KIND_DEBIT)
        self._park(engine, held)

    def save(self, snapshot: pb.Snapshot) -> None:
        snapshot.restore_sequence, snapshot.restored_round = self.sequence, self.round

    def restore(self, snapshot: pb.Snapshot) -> None:
        self.sequence, self.round = snapshot.restore_sequence, snapshot.restored_round

    def _park(self, engine: Engine, transfers: Iterable[pb.Transfer]) -> None:
        for transfer in transfers:
            self.out.add(pb.Event(transfer_parked=pb.TransferParked(transfer=transfer, cause=HELD)))
            if engine.journals_outcomes:
                outcome = pb.TransferOutcome(transfer=transfer, state=pb.TRANSFER_STATE_PARKED, cause=HELD)
                self.out.add(pb.Event(transfer_outcome=outcome))
