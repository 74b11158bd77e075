"""Leases on tables, and the heartbeats that keep them, in PostgreSQL."""

import json
import threading
from collections.abc import Sequence

from cutcard.journal.index import escape, unescape
from cutcard.journal.sql.database import Database
from cutcard.journal.store import Member, Roster

# A takeover raises the sum and a release lowers the count, so the leases need be read only when these change.
_MEMBERS = """
SELECT incarnation, name, address, leaving, tables_digest,
    (SELECT sum(epoch) || '/' || count(holder) FROM leases),
    CASE WHEN expires - clock_timestamp() < ttl * 2 / 3
        THEN extract(epoch FROM expires - clock_timestamp())::float8 END
FROM members WHERE expires > clock_timestamp() ORDER BY incarnation
"""


class PostgresLeases:
    """See `Leases` for what each method means.

    Statements that write return little: a client paused during a long answer would keep their locks.
    """

    def __init__(self, heartbeat: Database, database: Database) -> None:
        # Its own connection, so that nothing else can make a beat late.
        self._heartbeat = heartbeat
        self._database = database
        self._beating = threading.Lock()
        self._sent: tuple[str, frozenset[str]] | None = None
        self._tables_by_digest: dict[str, frozenset[str]] = {}
        self._stamp: object = None
        self._leases: dict[str, tuple[str, int]] = {}

    def beat(self, member: Member, ttl_ms: int) -> Roster:
        with self._beating:
            try:
                self._renew(member, ttl_ms)
                return self._roster()
            except BaseException:
                self._sent = self._stamp = None
                raise

    def acquire(self, incarnation: str, tables: Sequence[str]) -> dict[str, int]:
        values = [escape(incarnation), json.dumps([escape(table) for table in set(tables)])]
        if not tables or self._database.run("SELECT acquire(?, ?)", values) != [(True,)]:
            return {}
        won = self._database.run(
            "SELECT tbl, epoch FROM leases WHERE holder = ? AND tbl IN (SELECT json_array_elements_text(?))",
            values,
        )
        return {unescape(table): epoch for table, epoch in won}

    def release(self, table: str, epoch: int) -> None:
        self._database.run(
            "UPDATE leases SET holder = NULL WHERE tbl = ? AND epoch = ?", [escape(table), epoch]
        )

    def leave(self, incarnation: str) -> None:
        with self._beating:
            self._heartbeat.run("DELETE FROM members WHERE incarnation = ?", [escape(incarnation)])

    def _renew(self, member: Member, ttl_ms: int) -> None:
        sql = "SELECT beat(?, ?, ?, ?, ?, ?)"
        who = [*map(escape, (member.incarnation, member.name, member.address)), member.leaving]
        sent = (member.incarnation, member.tables)
        if sent != self._sent or self._heartbeat.run(sql, [*who, None, ttl_ms]) != [(True,)]:
            self._heartbeat.run(sql, [*who, json.dumps(sorted(member.tables)), ttl_ms])
            self._sent = sent

    def _roster(self) -> Roster:
        alive = self._heartbeat.run(_MEMBERS)
        digests = {each[4] for each in alive}
        while not digests <= self._tables_by_digest.keys():
            found = self._heartbeat.run("SELECT DISTINCT tables_digest, tables FROM members")
            self._tables_by_digest = {digest: frozenset(json.loads(tables)) for digest, tables in found}
            if not digests <= self._tables_by_digest.keys():
                # One of them changed its tables, or left, between the two questions.
                alive = self._heartbeat.run(_MEMBERS)
                digests = {each[4] for each in alive}
        members = {
            unescape(who): Member(
                unescape(who), unescape(name), unescape(address), leaving, self._tables_by_digest[digest]
            )
            for who, name, address, leaving, digest, *_ in alive
        }
        stamp = [(each[0], each[5]) for each in alive]
        if stamp != self._stamp:
            held = self._heartbeat.run("SELECT tbl, holder, epoch FROM leases WHERE holder IS NOT NULL")
            leases = ((unescape(table), unescape(holder), epoch) for table, holder, epoch in held)
            self._leases = {table: (holder, epoch) for table, holder, epoch in leases if holder in members}
            self._stamp = stamp
        late = {unescape(who): left_s for who, *_, left_s in alive if left_s is not None}
        return Roster(members, dict(self._leases), late)
