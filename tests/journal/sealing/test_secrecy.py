"""What whoever holds a store, and no sealing key, can and cannot tell."""

import random
import sqlite3
from contextlib import closing

import pytest

from cutcard import v1 as pb
from cutcard.backup import copies
from cutcard.blackjack.rules.cards import DECK
from cutcard.journal import sealing_setup
from cutcard.journal.opening import open_store
from cutcard.journal.sealing.padding import padded, record_size, unpadded
from cutcard.journal.sql.schema import JOURNAL
from cutcard.journal.store import Damaged, Sealed
from cutcard.sim.direct.history import Play, Scribe, open_history
from tests.audit.journals import HALT, LIVELY, open_round, step_until, void_round
from tests.rig import TABLE, rig

ALONE = Play(players=("player-1",))
# These differ from run to run whatever the cards are, so only their lengths can be compared.
RANDOM = {"leaf", "peak", "checkpoint", "wrapped"}


@pytest.fixture
def key(tmp_path):
    sealing_setup.create(tmp_path / "sealing.key")
    return tmp_path / "sealing.key"


@pytest.fixture
def scribe(location, tmp_path, key):
    with open_history(location, tmp_path / "signing.key", key) as (store, signer):
        yield Scribe(store, signer, "t1", ALONE)


def files_of(directory):
    return b"".join(file.read_bytes() for file in directory.iterdir() if file.is_file())


def everything_about(data, table):
    """Every stored value that belongs to the table, but for its name."""
    found = []
    with closing(sqlite3.connect(data / "journal.db")) as db:
        db.row_factory = sqlite3.Row
        for name, relation in JOURNAL.relations().items():
            if "tbl" in relation.names:
                for row in db.execute(f"SELECT * FROM {name} WHERE tbl = ? ORDER BY {relation.key}", [table]):
                    values = {each: row[each] for each in dict(row) if each != "tbl"}
                    found.append({n: len(v) if n in {*RANDOM, "record"} else v for n, v in values.items()})
    return found


def clear_records(data, table):
    with closing(open_store(str(data))) as store:
        records = [pb.Record.FromString(row.record) for row in store.stored_rows(table) if not row.sealed]
    for record in records:
        record.salt = b""
    return [record.SerializeToString().replace(table.encode(), b"") for record in records]


def read(card, filler):
    """As a real Bee-Tek writes it, with a ten one byte longer. `filler` stands for other makers' frames."""
    raw = f"<Card:{card.upper().replace('T', '10')}>".encode() + b"." * filler
    return pb.Input(read=pb.Read(kind=pb.READ_KIND_CARD, card=card, raw=raw))


def keyed(card):
    ruling = pb.Ruling(supervisor="s", reason="r", key_card={"card": card.replace("T", "10")})
    return pb.Input(command=pb.Command(rule=pb.RuleRequest(ruling=ruling)))


@pytest.mark.parametrize("brings", [lambda c: read(c, 0), lambda c: read(c, 118), keyed])
def test_the_store_is_the_same_for_all_52_hole_cards(tmp_path, key, brings):
    data, tables = tmp_path / "data", {f"t{number:02}": card for number, card in enumerate(DECK)}
    with open_history(str(data), None, key) as (store, signer):
        for table, hole in tables.items():
            scribe = Scribe(store, signer, table, ALONE)
            # The same moves at the same times, at every table.
            scribe._time_ms, scribe._chance = ALONE.start_ms + 10_000, random.Random(1)
            scribe.command(pb.Command(sign_in={"dealer": "maria"}))
            scribe.command(pb.Command(change_shoe={}))
            scribe.send(read("2c", 0))
            bet = {"round": scribe.table.round_id, "seat": 1, "player": "p", "amount": 100, "currency": "EUR"}
            scribe.command(pb.Command(place_bet=bet))
            scribe.act(pb.ACT_CLOSE_BETTING)
            for card in ("9h", "6d", "7s"):
                scribe.send(read(card, 0))
            scribe.send(brings(hole))
            assert scribe.table.due.kind == pb.DUE_KIND_DECISION
            scribe.rule(pb.Ruling(halt=HALT))
            scribe.commit()
        assert b"<Card:" not in files_of(data)
    # The first record of each has a time of its own, from before any card.
    first, *others = (everything_about(data, table)[1:] for table in tables)
    assert len(first) > 10
    assert all(other == first for other in others)
    first, *others = (clear_records(data, table)[1:] for table in tables)
    assert all(other == first for other in others)


@pytest.mark.parametrize("sealed", [True, False])
async def test_no_file_of_a_running_service_or_its_backup_has_the_hole_card(tmp_path, sealed):
    async with rig(tmp_path, **({"sealing_key": "sealing.key"} if sealed else {})) as studio:
        await studio.open_table()
        await studio.bet()
        await studio.act("close_betting")
        await studio.deal(studio.reader, "Ts 9d Kh 8c")
        copies.backup(str(tmp_path / "data"), str(tmp_path / "backup"))
        hole = pb.Read(kind=pb.READ_KIND_CARD, card="8c").SerializeToString()
        assert (tmp_path / "data/journal.db-wal").stat().st_size
        for place in (tmp_path / "data", tmp_path / "backup"):
            # With no key the same search finds it, so the search is a fair one.
            assert (hole in files_of(place), b"<Card:8C>" in files_of(place)) == (not sealed, not sealed)
            if sealed:
                secret = (tmp_path / "sealing.key").read_text().strip()
                assert secret.encode() not in files_of(place) and bytes.fromhex(secret) not in files_of(place)
                with closing(open_store(str(place))) as store, pytest.raises(Sealed):
                    list(store.rows(TABLE))


def test_a_padded_length_never_depends_on_a_card():
    chance = random.Random(19)
    for _ in range(300):
        filler, sizes = "x" * chance.choice([0, 90, 120, 127, 16_300, chance.randrange(200)]), set()
        for card in ("4s", "10h"):
            waiting = pb.Proposal(ruling=pb.Ruling(reason=filler, correct_card={"read": 7, "card": card}))
            given = pb.Read(card=card, raw=chance.randbytes(chance.randrange(513)), stream=filler)
            lengths = []
            for record in (
                pb.Record(input={"read": given}),
                pb.Record(snapshot={"proposal": waiting, "earlier_proposals": [waiting] * 19}),
                pb.Record(input={"command": {"rule": {"ruling": waiting.ruling}}}),
                pb.Record(input={"command": {"rule": {"ruling": {"approve": {"card": card}}}}}),
            ):
                data = record.SerializeToString()
                stored = padded(data, record_size(record))
                assert unpadded(stored) == data
                lengths.append(len(stored))
            sizes.add(tuple(lengths))
        assert len(sizes) == 1


def cards_in_the_clear(location):
    with closing(open_store(location)) as store:
        rows = [row for row in store.stored_rows("t1") if not row.sealed]
        assert store.sealed_from("t1") == (len(rows) + 1 if len(rows) < store.head("t1") else None)
        return [card for row in rows if (card := pb.Record.FromString(row.record).input.read.card)]


def test_a_shoe_opens_when_it_is_retired_and_not_before(scribe, location):
    scribe.play(3)
    assert not cards_in_the_clear(location)
    scribe.change_shoe()
    scribe.play(1)
    with closing(open_store(location)) as store:
        records = [
            pb.Record.FromString(row.record) for row in store.rows("t1", 1, store.sealed_from("t1") - 1)
        ]
    [retired] = (e.shoe_retired for record in records for e in record.events if e.HasField("shoe_retired"))
    assert len(cards_in_the_clear(location)) == retired.dealt + retired.burned


def continuous(scribe):
    settings = pb.Settings()
    settings.CopyFrom(scribe.table.latest_settings)
    settings.continuous_shuffler, settings.cut_card_after, settings.burn_cards = True, 0, 0
    scribe.send(pb.Input(configure=settings))


def test_a_continuous_shuffler_opens_each_round_at_its_end(scribe, location):
    continuous(scribe)
    open_round(scribe, "Ts 9d Kh 8c")
    void_round(scribe)
    open_round(scribe, "2s 3d 4h 5c")
    scribe.commit()
    assert cards_in_the_clear(location) == ["Ts", "9d", "Kh", "8c"]


def test_a_card_that_waits_through_a_halt_keeps_its_shoe_sealed(scribe, location):
    scribe.play(1)
    scribe.rule(pb.Ruling(halt=HALT))
    scribe.draw("Ah")
    scribe.rule(pb.Ruling(close=HALT))
    scribe.commit()
    assert not scribe.table.has_shoe and not cards_in_the_clear(location)
    scribe.rule(pb.Ruling(void_round=HALT))
    scribe.commit()
    assert cards_in_the_clear(location)[-1] == "Ah"


def test_a_closed_table_has_nothing_sealed(scribe, location):
    scribe.play(1)
    scribe.rule(pb.Ruling(close=HALT))
    step_until(scribe, pb.DUE_KIND_NOTHING)
    scribe.send(pb.Input(read=pb.Read(kind=pb.READ_KIND_NOISE, raw=b"?")))
    scribe.commit()
    with closing(open_store(location)) as store:
        assert store.sealed_from("t1") is None
        assert len(list(store.rows("t1"))) == store.head("t1")


def test_in_lively_play_with_restarts_no_card_of_the_shoe_in_use_is_ever_open(tmp_path, key):
    data, chance = str(tmp_path / "data"), random.Random(19)
    with open_history(data, None, key) as (store, signer), closing(open_store(data)) as keyless:
        scribe, seen, shoes, reads = Scribe(store, signer, "t1", LIVELY), 0, 0, []
        while shoes < 2:
            scribe.step()
            scribe.commit()
            for row in store.rows("t1", seen + 1):
                record, seen = pb.Record.FromString(row.record), row.sequence
                if any(event.HasField("shoe_retired") for event in record.events):
                    assert all(keyless.row("t1", each) == store.row("t1", each) for each in reads)
                    shoes, reads = shoes + 1, []
                elif record.input.read.card and scribe.table.has_shoe:
                    reads.append(seen)
            assert not reads or keyless.sealed_from("t1") <= reads[0]
            if not scribe.table.has_stakes and chance.random() < 0.05:
                scribe = Scribe(store, signer, "t1", LIVELY)


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE records SET record = substr(record, 1, 40) WHERE sequence = :at",
        "UPDATE records SET record = x'00' || x'ffffffffffffffff' WHERE sequence = :at",
        "UPDATE records SET record = (SELECT record FROM records WHERE sequence = :at + 1)"
        " WHERE sequence = :at",
        "UPDATE spans SET wrapped = x'01'",
        "UPDATE spans SET published = zeroblob(32)",
        "UPDATE spans SET published = 'text'",
        "DELETE FROM spans",
    ],
)
def test_a_change_to_a_sealed_record_or_its_key_is_damage(tmp_path, key, change):
    with open_history(str(tmp_path / "data"), None, key) as (store, signer):
        Scribe(store, signer, "t1", ALONE).play(1)
        at = store.sealed_from("t1")
    with closing(sqlite3.connect(tmp_path / "data/journal.db", isolation_level=None)) as db:
        db.execute(change, {"at": at})
    with (
        closing(open_store(str(tmp_path / "data"), sealing_key=key)) as store,
        pytest.raises(Damaged) as found,
    ):
        list(store.rows("t1"))
    assert found.value.sequence == at
