"""Writes made-up records into a real store, as a node would."""

import sqlite3
import time
import uuid
from contextlib import closing

import psycopg

from cutcard import v1 as pb
from cutcard.journal.keys import load_signer
from cutcard.journal.log import Log
from cutcard.journal.opening import is_postgres, open_store
from cutcard.journal.store import Member

HOUR_MS = 3_600_000


class Desk:
    def __init__(self, location, tmp_path, **options):
        self.location = location
        self.key_path = tmp_path / "shared.key" if is_postgres(location) else None
        self.store = open_store(location, write=True, **options)
        self.signer = load_signer(location, self.key_path, self.store)
        self.member = Member(uuid.uuid4().hex, "node", "127.0.0.1:1")
        self.logs = {}
        self.epochs = {}

    def take(self, *tables):
        """Takes the tables up, or takes them up again."""
        if self.store.leases:
            self.store.leases.beat(self.member, HOUR_MS)
            self.epochs |= self.store.leases.acquire(self.member.incarnation, tables)
        for table in tables:
            self.logs[table] = Log.open(self.store, table, self.signer, self.epochs.get(table, 0))

    def add(self, table, *events, time_ms=None, snapshot=False):
        if table not in self.logs:
            self.take(table)
        log = self.logs[table]
        time_ms = log.last_time_ms + 10 if time_ms is None else time_ms
        record = pb.Record(input=pb.Input(sequence=log.size + 1, time_ms=time_ms), events=events)
        if snapshot:
            record.snapshot.SetInParent()
        return log.add(record)

    def batch(self, table, *events, **options):
        self.add(table, *events, **options)
        return self.logs[table].take()

    def write(self, table, *events, **options):
        batch = self.batch(table, *events, **options)
        assert self.store.commit([batch]) == set()
        return batch.rows[-1]

    def fill(self, table, count):
        """Stores that many records, of which every tenth ends a round."""
        rows = []
        for _ in range(count):
            number = self.logs[table].size + 1 if table in self.logs else self.store.head(table) + 1
            events = [ended(f"{table}-{number}")] if number % 10 == 0 else []
            rows.append(self.add(table, *events, snapshot=bool(events)))
        assert self.store.commit([self.logs[table].take()]) == set()
        return rows

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.store.close()


def ended(round_id, players=("ann",), **fields):
    seats = [pb.SeatResult(player=player) for player in players]
    return pb.Event(round_ended=pb.RoundResult(round=round_id, seats=seats, first_sequence=1, **fields))


def transfer(transfer_id, kind=pb.TRANSFER_KIND_WIN, player="ann"):
    return pb.Event(transfer=pb.Transfer(id=transfer_id, kind=kind, player=player, amount=500))


def parked(transfer_id, cause="RS_ERROR_USER_DISABLED"):
    return pb.Event(transfer_parked=pb.TransferParked(transfer=pb.Transfer(id=transfer_id), cause=cause))


def resolved(transfer_id, settled_outside):
    ruling = pb.Ruling.ResolveTransfer(transfer=transfer_id, settled_outside=settled_outside)
    return pb.Event(ruling_made=pb.RulingMade(ruling=pb.Ruling(resolve_transfer=ruling)))


def tamper(location, sql, file="journal.db"):
    """Runs a statement behind the store's back."""
    if is_postgres(location):
        with psycopg.connect(location, options="-c search_path=cutcard") as connection:
            connection.execute(sql)
    else:
        with closing(sqlite3.connect(f"{location}/{file}")) as connection:
            connection.executescript(sql)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
