"""What both stores must do alike."""

import dataclasses
import itertools
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from cutcard import v1 as pb
from cutcard.journal.opening import open_store
from cutcard.journal.sql.reader import PAGE_ROWS
from cutcard.journal.store import Batch, RoundEntry, RoundQuery, StoreError
from tests.journal.desk import Desk, ended, parked, resolved, transfer

ODD_TEXTS = ["a\0b", "a\\x00b", "'); DROP TABLE records; --", "%s ? %(x)s $$ $1", 'é😀"\n', "語" * 5000]


def test_rows_come_back_as_they_were_stored(location, tmp_path):
    with Desk(location, tmp_path) as desk:
        assert (desk.store.tables(), desk.store.head("b")) == ([], 0)
        rows = desk.fill("b", 5 * PAGE_ROWS + 3)
        desk.fill("a", 2)
        info = desk.store.info
    with closing(open_store(location)) as store:
        assert (store.info, store.tables(), store.head("b")) == (info, ["a", "b"], len(rows))
        assert list(store.rows("b")) == rows
        assert list(store.rows("b", 7, PAGE_ROWS + 6)) == rows[6 : PAGE_ROWS + 6]
        assert list(store.rows("b", 0, 2**64)) == rows
        assert list(store.rows("b", 2**64 - 1)) == list(store.rows("b", 9, 8)) == list(store.rows("c")) == []
        assert store.last_snapshot("b") == store.last_checkpoint("b") == rows[1279]
        assert store.last_snapshot("b", 20) == store.last_checkpoint("b", 29) == rows[19]
        assert (
            store.last_snapshot("b", 0) is store.last_checkpoint("b", 9) is store.last_snapshot("a") is None
        )


def test_commits_of_many_sizes_store_exactly_their_rows(desk):
    rows = [row for count in (*range(1, 20), 63, 65, 600) for row in desk.fill("t", count)]
    assert list(desk.store.rows("t")) == rows
    assert desk.store.tables() == ["t"]


def test_a_repeated_commit_counts_as_stored_and_changes_nothing(desk):
    batches = [desk.batch("t", transfer("w1")), desk.batch("u"), desk.batch("t"), Batch("v", 0)]
    assert desk.store.commit(batches) == set()
    desk.store.commit([], ["w1"])
    assert desk.store.commit(batches) == set()
    assert (desk.store.head("t"), desk.store.head("u"), desk.store.outbox("t")) == (2, 1, [])


def test_a_batch_that_does_not_continue_the_log_is_fenced_alone(desk):
    desk.take("clash")
    stale = desk.batch("clash", transfer("never"))
    desk.take("clash")
    kept = desk.write("clash")
    desk.batch("gap")
    batches = [
        dataclasses.replace(stale, epoch=desk.epochs.get("clash", 0)),
        desk.batch("gap"),
        desk.batch("ok"),
    ]
    batches += [desk.batch("hole") for _ in range(3)][::2]
    assert desk.store.commit(batches) == {"clash", "gap", "hole"}
    assert list(desk.store.rows("clash")) == [kept]
    assert (desk.store.tables(), desk.store.outbox_item("never")) == (["clash", "ok"], None)


def test_sequence_at_finds_the_first_record_at_or_after_a_time(desk):
    times = [100, 100, 100, 250, 300, 300, 900]
    assert desk.store.sequence_at("t", 5, range(1, 1)) == 1
    for time_ms in times:
        desk.write("t", time_ms=time_ms)
    for time_ms in (-1, 100, 101, 250, 300, 301, 900, 901):
        assert desk.store.sequence_at("t", time_ms, range(1, len(times) + 1)) == 1 + sum(
            each < time_ms for each in times
        )


def test_a_round_is_indexed_with_its_amendments(desk):
    desk.write("t")
    desk.write("t", ended("r1"), time_ms=77)
    amended = pb.Event(round_amended=pb.RoundAmended(after=pb.RoundResult(round="r1")))
    desk.write("t", amended)
    desk.write("t", pb.Event(shoe_retired=pb.ShoeRetired(shoe="s1")))
    # A row that does not say what it changes is parsed by the store.
    batch = desk.batch("t", amended)
    batch.rows[0] = dataclasses.replace(batch.rows[0], changes=None)
    desk.store.commit([batch])
    assert (
        [desk.store.round("r1")]
        == desk.store.rounds(RoundQuery(), 5)
        == [RoundEntry("r1", "t", 1, 2, 77, (3, 5))]
    )
    assert desk.store.round("r2") is desk.store.shoe_retired_at("s2") is None
    assert desk.store.shoe_retired_at("s1") == 4


def test_the_whole_index_can_be_read_back(desk):
    rows = desk.fill("t", 2200)
    rows.append(
        desk.write(
            "u", pb.Event(round_amended={"after": {"round": "r"}}), pb.Event(shoe_retired={"shoe": "s"})
        )
    )
    expected = [
        (row.table, row.sequence, row.time_ms * (row.table == "t"), each)
        for row in rows
        for each in row.changes
    ]
    assert len(expected) > 4 * PAGE_ROWS
    assert sorted(desk.store.index_entries()) == sorted(expected)


def test_paged_searches_agree_with_a_plain_filter(desk):
    rng = random.Random(1)
    played = []
    for number in range(90):
        table, time_ms = rng.choice("abc"), 100 + number // 6
        fields = {
            "players": rng.sample(["ann", "bob", "cy"], rng.randint(1, 2)) * 2,
            "dealer": rng.choice(["dee", "ann"]),
            "shoe": f"s{number // 40}",
            "irregularities": rng.choice([[], [], ["overdraw"], ["misread", "overdraw", "misread"]]),
        }
        row = desk.add(table, ended(f"r{number}", **fields), time_ms=time_ms)
        played.append((time_ms, table, row.sequence, f"r{number}", fields))
    desk.store.commit([log.take() for log in desk.logs.values()])
    many = ("b", *(f"x{n}" for n in range(501)))
    choices = [(), ("a",), ("c", "a", "c")], ["", "ann"], ["", "ann"], ["", "s1"], ["", "any", "misread"]
    queries = [
        RoundQuery(*each, *rng.choice([(None, None), (103, 111)])) for each in itertools.product(*choices)
    ]
    for query in [*queries, RoundQuery(many, player="cy", until_ms=101), RoundQuery(player="nobody")]:
        expected = [
            name
            for time_ms, table, _, name, fields in sorted(played, reverse=True)
            if table in (query.tables or "abc")
            and query.player in ("", *fields["players"])
            and query.dealer in ("", fields["dealer"])
            and query.shoe in ("", fields["shoe"])
            and query.irregularity
            in ("", *fields["irregularities"], *["any"] * len(fields["irregularities"]))
            and (query.since_ms or 0) <= time_ms < (query.until_ms or 999)
        ]
        found = page = desk.store.rounds(query, 7)
        while len(page) == 7:
            page = desk.store.rounds(query, 7, page[-1])
            found = found + page
        assert [entry.round for entry in found] == expected, query


def test_the_outbox_follows_the_events(desk):
    store = desk.store
    debit, back = (
        transfer("w0", pb.TRANSFER_KIND_DEBIT, "cy"),
        transfer("a-back", pb.TRANSFER_KIND_ROLLBACK, "bob"),
    )
    desk.write("t", debit, transfer("z"), back, time_ms=5)
    desk.write("t", transfer("m"), time_ms=9)
    desk.write("u", transfer("u1"), parked("u1"), time_ms=7)
    assert [(item.transfer.id, item.sequence) for item in store.outbox("t")] == [
        ("z", 1),
        ("a-back", 1),
        ("m", 2),
    ]
    assert store.outbox_item("a-back").transfer == back.transfer
    assert (store.owes("bob"), store.owes("cy")) == (True, False)

    desk.write("t", parked("m", ""), parked("z"), parked("unknown"))
    assert [item.transfer.id for item in store.parked([], 10)] == ["z", "u1", "m"]
    assert [item.transfer.id for item in store.parked(["u", "t"], 2)] == ["z", "u1"]
    assert [item.parked for item in store.parked(["t"], 10)] == ["RS_ERROR_USER_DISABLED", "refused"]

    desk.write("t", resolved("m", False), resolved("z", True))
    store.commit([], ["a-back", "unknown"])
    assert [(item.transfer.id, item.parked) for item in store.outbox("t")] == [("m", "")]
    assert not store.owes("bob")
    assert [name for name in ("z", "m", "a-back", "u1") if store.was_settled_outside(name)] == ["z"]


def test_odd_text_breaks_no_commit_and_no_search(desk):
    store = desk.store
    for n, text in enumerate(ODD_TEXTS):
        events = ended(f"r{n}", [text], dealer=text), transfer(f"w{n}", player=text), parked(f"w{n}", text)
        desk.write("t", *events)
    for n, text in enumerate(ODD_TEXTS):
        assert [entry.round for entry in store.rounds(RoundQuery(player=text, dealer=text), 9)] == [f"r{n}"]
        assert store.owes(text)
        assert store.outbox_item(f"w{n}").parked == text
    for text in (*ODD_TEXTS, "\udc80"):
        assert store.round(text) is store.outbox_item(text) is store.shoe_retired_at(text) is None
        assert store.outbox(text) == store.parked([text], 1) == store.rounds(RoundQuery((text,)), 1) == []
        assert store.head(text) == 0


def test_readers_on_other_threads_see_whole_batches(desk):
    desk.fill("t", 5)
    with closing(open_store(desk.location)) as outsider, ThreadPoolExecutor(12) as threads:
        heads = []
        for _ in range(20):
            heads += [threads.submit(store.head, "t") for store in (desk.store, outsider) * 3]
            desk.fill("t", 5)
        assert {head.result() % 5 for head in heads} == {0}
        assert outsider.head("t") == 105


def test_a_store_opened_to_read_cannot_write(desk):
    with closing(open_store(desk.location)) as store, pytest.raises(StoreError, match="not open for writing"):
        store.commit([desk.batch("t")])
    assert desk.store.head("t") == 0


def test_a_missing_store_is_not_made_by_reading(location):
    for _ in range(2):
        with pytest.raises(StoreError, match="there is no journal in"):
            open_store(location)


@pytest.mark.parametrize("simulated", [True, False])
def test_a_store_keeps_the_mark_that_it_was_made_with(location, simulated):
    open_store(location, write=True, simulated=simulated).close()
    with pytest.raises(StoreError, match=f"is a {'simulated' if simulated else 'live'} journal"):
        open_store(location, write=True, simulated=not simulated)
    with closing(open_store(location, write=True)) as store:
        assert store.info.simulated is simulated
