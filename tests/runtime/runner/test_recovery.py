"""What a recovery reads, and when it may use a table that was rebuilt before its lease was taken."""

import pytest

from cutcard.journal.integrity.tail import Tail
from cutcard.journal.store import Damaged
from cutcard.runtime.runner import recovery
from cutcard.runtime.runner.recovery import rebuild, recover
from cutcard.sim.direct.history import Play, Scribe, open_history
from tests.journal.desk import tamper


@pytest.fixture
def history(location, tmp_path):
    with open_history(location, tmp_path / "signing.key") as (store, signer):
        yield store, signer, Scribe(store, signer, "t1", Play())


def play_on(scribe, turns):
    for _ in range(turns):
        scribe.step()
    scribe.commit()


def in_play(table):
    state = table.state()
    return state.round, state.due, state.seats[:], state.shoe


def contents(found):
    log = found.log
    return in_play(found.table), vars(found.requests), found.mismatch, log.size, log.last_time_ms


def test_a_recovery_is_the_same_wherever_its_first_page_ends(history, monkeypatch):
    store, signer, scribe = history
    for turns in (0, 3, 40, 17, 200):
        play_on(scribe, turns)
        found = []
        for rows in (10_000, 256, 30, 7, 1, 0):
            monkeypatch.setattr(recovery, "Tail", lambda *given, rows=rows: Tail(*given, rows))
            found.append(contents(recover(store, "t1", signer, 0)))
        assert all(each == found[0] for each in found)
        assert found[0][0] == in_play(scribe.table)
    assert store.head("t1") > 256


def test_a_short_log_is_recovered_in_four_queries(history, monkeypatch):
    store, signer, scribe = history
    scribe.play(2)
    asked, run = [], store._run
    for reader in (store, store.archive):
        monkeypatch.setattr(reader, "_run", lambda sql, *values: asked.append(sql) or run(sql, *values))
    recover(store, "t1", signer, 0)
    assert len(asked) == 4, asked


def test_an_early_table_is_used_only_if_the_log_still_ends_with_the_same_record(history, location):
    store, signer, scribe = history
    play_on(scribe, 30)
    early = rebuild(store, "t1")
    found = recover(store, "t1", signer, 0, early=early)
    assert found.table is early.table
    assert contents(found) == contents(recover(store, "t1", signer, 0))

    play_on(scribe, 1)
    assert in_play(recover(store, "t1", signer, 0, early=early).table) == in_play(scribe.table)
    assert in_play(early.table) != in_play(scribe.table)

    tamper(location, f"DELETE FROM records WHERE sequence > {early.tree.size}")
    tamper(location, "UPDATE records SET leaf = (SELECT leaf FROM records WHERE sequence = 1)")
    with pytest.raises(Damaged, match="does not match its hash"):
        recover(store, "t1", signer, 0, early=early)
