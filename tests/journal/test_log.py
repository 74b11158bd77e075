import pytest

from cutcard import v1 as pb
from cutcard.journal.store import StoreError
from cutcard.journal.tlog.merkle import Frontier, leaf_hash
from cutcard.journal.tlog.notes import Checkpoint
from tests.journal.desk import tamper


def test_a_reopened_log_signs_the_tree_of_every_record(sqlite_desk):
    desk = sqlite_desk
    for count in (1, 6, 1, 9, 30):
        desk.take("t")
        desk.fill("t", count)
    desk.take("t")
    assert (desk.logs["t"].size, desk.logs["t"].last_time_ms) == (47, 470)
    tree, salts, info = Frontier(), set(), desk.store.info
    for row in desk.store.rows("t"):
        tree.append(leaf_hash(row.record))
        record = pb.Record.FromString(row.record)
        salts.add(record.salt)
        assert (record.table, len(record.salt), bool(row.checkpoint)) == ("t", 16, row.sequence % 10 == 0)
        if row.checkpoint:
            origin = f"cutcard/{info.id}/{info.lineage}/t"
            assert Checkpoint.parse(row.checkpoint) == Checkpoint(
                origin, tree.size, tree.root(), row.checkpoint
            )
            assert desk.signer.verifier.signed(row.checkpoint)
    assert len(salts) == 47


def test_which_events_are_signed(sqlite_desk):
    def signed(**event):
        return bool(sqlite_desk.add("t", pb.Event(**event), pb.Event(due={})).checkpoint)

    assert all(
        signed(**{kind: {}}) for kind in ("round_amended", "ruling_made", "shoe_retired", "table_started")
    )
    assert signed(status_changed={"status": pb.TABLE_STATUS_CLOSED})
    assert not signed(status_changed={"status": pb.TABLE_STATUS_OPEN, "next_status": pb.TABLE_STATUS_CLOSED})
    assert not signed(card_dealt={})


def test_a_record_out_of_order_is_not_added(sqlite_desk):
    sqlite_desk.fill("t", 1)
    with pytest.raises(ValueError, match="record 3 cannot follow record 1"):
        sqlite_desk.logs["t"].add(pb.Record(input=pb.Input(sequence=3)))


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE records SET peak = leaf WHERE sequence = 16",
        "UPDATE records SET checkpoint = 'junk' WHERE sequence = 20",
        "DELETE FROM records WHERE sequence = 16",
    ],
)
def test_nothing_is_signed_on_top_of_changed_hashes(sqlite_desk, edit):
    sqlite_desk.fill("t", 25)
    tamper(sqlite_desk.location, edit)
    with pytest.raises(StoreError, match=r"is damaged: record (20 of table|16 of table 't' is missing)"):
        sqlite_desk.take("t")
