"""Writes a journal whose records are as long as a real studio's, for figures about space."""

from cutcard import v1 as pb
from cutcard.journal.keys import Signer
from cutcard.journal.store import Store
from cutcard.sim.direct.history import Play, Scribe, open_history
from cutcard.sim.people import Chance
from cutcard.sim.people.moves import request_of


def write_lifelike(location: str, rounds: int, play: Play, *, tables: int = 1) -> None:
    """As `write_history`, with a little of each table in turn, since real ones share the database's pages."""
    with open_history(location) as (store, signer):
        scribes = [_Lifelike(store, signer, f"t{number}", play) for number in range(1, tables + 1)]
        for _ in range(rounds):
            for scribe in scribes:
                scribe.play(1)


class _Lifelike(Scribe):
    """Adds what the client, a Bee-Tek behind an agent, and the wallet's answers put into a record."""

    def __init__(self, store: Store, signer: Signer, table_id: str, play: Play) -> None:
        self._table_id = table_id
        self._ids = Chance(f"ids {play.seed} {table_id} {store.head(table_id)}")
        self._stream, self._reads = f"agent-{self._ids.randbytes(12).hex()}", 0
        super().__init__(store, signer, table_id, play)

    def journal(self, input: pb.Input) -> list[pb.Event]:
        if input.HasField("read"):
            read, self._reads = input.read, self._reads + 1
            read.raw = f"[Manual Burn Cards]<Card:{read.card.upper()}>".encode()
            read.stream, read.sequence = self._stream, self._reads
            read.seen_ms = self._time_ms + self._ids.randrange(400)
        elif input.HasField("command"):
            request = request_of(input.command)
            request.table, request.request_id = self._table_id, self._ids.randbytes(12).hex()
            input.caller = "studio"
            if input.command.HasField("place_bet"):
                input.bettor.player = request.player
        events = super().journal(input)
        paid = [
            pb.TransferOutcome(transfer=event.transfer, state=pb.TRANSFER_STATE_TAKEN)
            for event in events
            if event.HasField("transfer") and event.transfer.kind != pb.TRANSFER_KIND_DEBIT
        ]
        if paid:
            super().journal(pb.Input(wallet_outcomes=pb.WalletOutcomes(outcomes=paid)))
        return events
