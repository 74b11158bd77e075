"""The space that the first release takes for the rounds of `cutcard bench archive`.

Run it with that release (fcc1a28) installed, since it uses the release's own table and store.
"""

import secrets
import tempfile
from pathlib import Path

from cutcard.sim.history import Play, Scribe, open_history

TABLES, ROUNDS = 2, 200


class Lifelike(Scribe):
    """Adds the request ids and the reader's bytes, as today's `sim/direct/lifelike.py` does."""

    stream, reads = f"agent-{secrets.token_hex(12)}", 0

    def send(self, input):
        if input.HasField("read"):
            read, self.reads = input.read, self.reads + 1
            read.raw = f"[Manual Burn Cards]<Card:{read.card.upper()}>".encode()
            read.stream, read.sequence, read.seen_ms = self.stream, self.reads, self._time_ms
        elif input.HasField("command"):
            request = getattr(input.command, input.command.WhichOneof("kind"))
            request.table, request.request_id = self._log.table, secrets.token_hex(12)
            input.caller = "studio"
        return super().send(input)


def main():
    play = Play(players=tuple(f"player-{seat}" for seat in range(1, 8)), wallet=True)
    with tempfile.TemporaryDirectory() as data:
        with open_history(data) as (store, signer):
            scribes = [Lifelike(store, signer, f"t{number + 1}", play) for number in range(TABLES)]
            for _ in range(ROUNDS):
                for scribe in scribes:
                    scribe.play(1)
        print(f"{Path(data, 'journal.db').stat().st_size / (TABLES * ROUNDS * 1000):.1f} kB a round")


if __name__ == "__main__":
    main()
