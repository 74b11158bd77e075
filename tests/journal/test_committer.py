import asyncio
import threading

import pytest

from cutcard.journal.committer import Committer
from cutcard.journal.store import Fenced, StoreAway, StoreFailed
from tests.journal.desk import Desk, transfer, wait_until


class Watched(Committer):
    def __init__(self, store):
        self.groups, self.health = [], []
        super().__init__(store, lambda _, records: self.groups.append(records), self.health.append)


class Gated:
    """A real store whose commits wait at a gate."""

    def __init__(self, store):
        self._store = store
        self.arrived, self.gate = threading.Event(), threading.Event()

    def commit(self, batches, delivered):
        self.arrived.set()
        self.gate.wait()
        return self._store.commit(batches, delivered)


async def test_what_arrives_during_a_commit_shares_the_next(desk):
    store = Gated(desk.store)
    committer = Watched(store)
    first = asyncio.ensure_future(committer.commit(desk.batch("a")))
    await asyncio.to_thread(store.arrived.wait)
    desk.batch("skipped")
    rest = [
        asyncio.ensure_future(committer.commit(desk.batch(table)))
        for table in ("a", "b", "skipped", "a", "c")
    ]
    await asyncio.sleep(0)
    assert not first.done()
    rest[1].cancel()
    store.gate.set()
    results = await asyncio.gather(first, *rest, return_exceptions=True)
    await committer.close()
    assert [type(each) for each in results if each] == [asyncio.CancelledError, Fenced]
    assert (committer.groups, committer.health) == ([1, 4], [])
    assert {table: desk.store.head(table) for table in desk.store.tables()} == {"a": 3, "b": 1, "c": 1}


async def test_deliveries_are_stored_when_idle_and_at_the_close(sqlite_desk):
    store = sqlite_desk.store
    committer = Watched(store)
    await committer.commit(sqlite_desk.batch("t", transfer("w1"), transfer("w2")))
    committer.delivered("w1")
    await asyncio.to_thread(wait_until, lambda: len(store.outbox("t")) == 1)
    committer.delivered("w2")
    await committer.close()
    assert store.outbox("t") == []
    with pytest.raises(StoreAway, match="closing"):
        await committer.commit(sqlite_desk.batch("t"))


async def test_a_failed_store_fails_everyone_ever_after(sqlite_desk):
    committer = Watched(sqlite_desk.store)
    batches = [sqlite_desk.batch(table) for table in "abc"]
    sqlite_desk.store.close()
    results = await asyncio.gather(*map(committer.commit, batches[:2]), return_exceptions=True)
    assert [type(each) for each in results] == [StoreFailed, StoreFailed]
    with pytest.raises(StoreFailed):
        await committer.commit(batches[2])
    await committer.close()
    assert committer.health == [False]


async def test_an_outage_is_waited_out_but_does_not_hold_up_the_close(postgres, database, tmp_path):
    with Desk(database, tmp_path) as desk:
        committer = Watched(desk.store)
        await committer.commit(desk.batch("t"))
        postgres.stop(crash=True)
        try:
            waiting = asyncio.ensure_future(committer.commit(desk.batch("t")))
            await asyncio.to_thread(wait_until, lambda: committer.health == [False])
            assert not waiting.done()

            other = Watched(desk.store)
            abandoned = asyncio.ensure_future(other.commit(desk.batch("t")))
            await asyncio.sleep(0)
            await other.close()
            with pytest.raises(StoreAway, match="cannot reach"):
                await abandoned
        finally:
            postgres.start()
        await waiting
        await committer.close()
        assert (committer.health, desk.store.head("t")) == ([False, True], 2)
