"""Checks that a ruling on a settled round started from that round as the journal has it."""

import sqlite3
from hashlib import sha256

from cutcard import v1 as pb
from cutcard.audit.wrong import Wrong


class Standings:
    """Any round may be amended at any time, so a digest of each is kept, on disk once there are many."""

    def __init__(self, first_sequence: int) -> None:
        self._first_sequence = first_sequence
        self._digests = sqlite3.connect("")
        self._digests.execute("CREATE TABLE rounds (round TEXT PRIMARY KEY, digest BLOB) WITHOUT ROWID")
        # Rounds from before the first record that had to be taken on trust.
        self.assumed = 0

    def ended(self, result: pb.RoundResult) -> None:
        try:
            self._digests.execute("INSERT INTO rounds VALUES (?, ?)", (result.round, _digest(result)))
        except sqlite3.IntegrityError:
            raise Wrong(f"round {result.round} has ended once already") from None

    def check(self, standing: pb.RoundResult) -> None:
        found = self._digests.execute(
            "SELECT digest FROM rounds WHERE round = ?", (standing.round,)
        ).fetchone()
        if found is None and 0 < standing.last_sequence < self._first_sequence:
            self.assumed += 1
            self.ended(standing)
        elif found != (_digest(standing),):
            raise Wrong(f"it rules on round {standing.round} as if that had ended otherwise than it did")

    def amended(self, amendment: pb.RoundAmended) -> None:
        self.check(amendment.before)
        self._digests.execute(
            "UPDATE rounds SET digest = ? WHERE round = ?", (_digest(amendment.after), amendment.before.round)
        )

    def close(self) -> None:
        self._digests.close()


def _digest(result: pb.RoundResult) -> bytes:
    return sha256(result.SerializeToString(deterministic=True)).digest()[:16]
