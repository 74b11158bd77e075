"""A service with a wallet, and the means to damage its store while it is stopped."""

import shutil
import urllib.error
import urllib.request
from contextlib import closing

from cutcard import v1 as pb
from cutcard.journal.opening import is_postgres, open_store
from cutcard.journal.tlog.merkle import leaf_hash
from tests.journal.desk import tamper
from tests.rig import TABLE, until


def stored(location, wanted):
    """The last record of the table that `wanted` picks."""
    with closing(open_store(location)) as store:
        records = [pb.Record.FromString(row.record) for row in store.stored_rows(TABLE)]
    return [record for record in records if wanted(record)][-1]


def having(kind):
    return lambda record: any(event.HasField(kind) for event in record.events)


def blob(location, data):
    return f"'\\x{data.hex()}'" if is_postgres(location) else f"x'{data.hex()}'"


def overwrite(location, sequence, data, *, and_hash=False):
    change = f"record = {blob(location, data)}" + f", leaf = {blob(location, leaf_hash(data))}" * and_hash
    tamper(location, f"UPDATE records SET {change} WHERE tbl = '{TABLE}' AND sequence = {sequence}")


def rewrite(location, record, **options):
    overwrite(location, record.input.sequence, record.SerializeToString(), **options)


def as_if_killed(data, copy):
    """The files of a service that is at rest, as a kill would leave them."""
    shutil.copytree(data, copy, ignore=shutil.ignore_patterns("*-shm"))


def readiness(address):
    try:
        with urllib.request.urlopen(f"http://{address}/readyz") as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        with error:
            return error.code, error.read().decode()


async def damage_of(r):
    [state] = (state for state in (await r.call("ListTables")).tables if state.table == TABLE)
    return state.damage


async def deal_to_twenty(r):
    """Seat 1 has staked 10.00, and stands to win against a 9 with an 8 in the hole."""

    async def confirmed():
        return all(w.state == pb.WAGER_STATE_CONFIRMED for s in (await r.state()).seats for w in s.wagers)

    await r.bet()
    await until(confirmed)
    await r.act("close_betting")
    await r.deal(r.reader, "Ts 9d Kh 8s")


async def finish(r):
    await r.decide("stand")
    await r.act("reveal")
    return next(e.round_ended for e in (await r.act("end")).events if e.HasField("round_ended"))


async def play(r):
    await deal_to_twenty(r)
    return await finish(r)
