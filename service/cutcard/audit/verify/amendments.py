"""Checks that a ruling on a settled round started from that round as the journal has it."""

import sqlite3
from collections.abc import Callable, Iterable
from functools import cached_property
from hashlib import sha256
from operator import methodcaller

from cutcard import v1 as pb
from cutcard.audit.wrong import Wrong

_Result = pb.RoundResult | pb.SeatResult


class Standings:
    """Any round may be amended at any time, so a digest of each is kept, on disk once there are many."""

    def __init__(
        self, first_sequence: int, recall: Callable[[str], Iterable[pb.Event]] | None = None
    ) -> None:
        """`recall` gives what ended and amended a round up to the first record, where that can be had."""
        self._first_sequence = first_sequence
        self._recall = recall
        # Rounds from before the first record that had to be recalled, or taken on trust.
        self.assumed = 0
        # Those whose crowd's payouts were not all seen.
        self._unseen: set[str] = set()

    @cached_property
    def _digests(self) -> sqlite3.Connection:
        digests = sqlite3.connect("")
        digests.execute("CREATE TABLE rounds (round TEXT PRIMARY KEY, digest BLOB) WITHOUT ROWID")
        return digests

    def ended(self, result: pb.RoundResult) -> None:
        self._add(result.round, result, f"round {result.round} has ended once already")

    def assume(self, result: pb.RoundResult) -> None:
        self.ended(result)
        self._unseen.add(result.round)

    def settled(self, round_id: str, position: pb.SeatResult) -> None:
        self._add(_key(round_id, position), position, f"it settles a position of round {round_id} again")

    def check(self, standing: pb.RoundResult) -> None:
        result = pb.RoundResult()
        result.CopyFrom(standing)
        del result.positions[:]
        self._look_back(result.round)
        found = self._find(result.round)
        if found is None and not self._recall and 0 < result.last_sequence < self._first_sequence:
            self.assumed += 1
            self.assume(result)
        elif found != _digest(result):
            raise Wrong(f"it rules on round {result.round} as if that had ended otherwise than it did")
        for position in standing.positions:
            self._check_position(result.round, position)

    def amended(self, amendment: pb.RoundAmended) -> None:
        self.check(amendment.before)
        self._replace(amendment.before.round, amendment.after)

    def position_amended(self, round_id: str, amendment: pb.PositionAmended) -> None:
        self._look_back(round_id)
        self._check_position(round_id, amendment.before)
        self._replace(_key(round_id, amendment.before), amendment.after)

    def note_unseen(self, round_id: str) -> None:
        """Some of a ruling's changes to its crowd were not given, so their positions cannot be checked."""
        self._unseen.add(round_id)

    def _look_back(self, round_id: str) -> None:
        if not self._recall or self._find(round_id):
            return
        self.assumed += 1
        for event in self._recall(round_id):
            told = event.player_event
            if event.round_ended.round == round_id:
                self.ended(event.round_ended)
            elif event.round_amended.after.round == round_id:
                self._replace(round_id, event.round_amended.after)
            elif told.round == round_id and told.HasField("settled"):
                self.settled(round_id, told.settled)
            elif told.round == round_id and told.HasField("amended"):
                self._replace(_key(round_id, told.amended.before), told.amended.after)

    def _check_position(self, round_id: str, position: pb.SeatResult) -> None:
        if round_id not in self._unseen and self._find(_key(round_id, position)) != _digest(position):
            raise Wrong(f"it rules on a position of round {round_id} as if that had ended otherwise")

    def _find(self, key: str) -> bytes | None:
        found = self._digests.execute("SELECT digest FROM rounds WHERE round = ?", (key,)).fetchone()
        return found[0] if found else None

    def _add(self, key: str, result: _Result, if_known: str) -> None:
        try:
            self._digests.execute("INSERT INTO rounds VALUES (?, ?)", (key, _digest(result)))
        except sqlite3.IntegrityError:
            raise Wrong(if_known) from None

    def _replace(self, key: str, result: _Result) -> None:
        self._digests.execute("UPDATE rounds SET digest = ? WHERE round = ?", (_digest(result), key))

    def close(self) -> None:
        self._digests.close()


Call = Callable[[Standings], object]


class Deferred:
    """Stands in for `Standings` in one piece of a log. The calls are made when the pieces are joined."""

    def __init__(self) -> None:
        self.calls: list[Call] = []

    def __getattr__(self, method: str) -> Callable[..., None]:
        return lambda *arguments: self.calls.append(methodcaller(method, *arguments))

    def drain(self) -> list[Call]:
        calls, self.calls = self.calls, []
        return calls


def _key(round_id: str, position: pb.SeatResult) -> str:
    return f"{round_id} {position.seat} {position.player}"


def _digest(result: _Result) -> bytes:
    return sha256(result.SerializeToString(deterministic=True)).digest()[:16]
