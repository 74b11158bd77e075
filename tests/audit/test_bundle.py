"""What goes into a bundle, and what becomes of one that is damaged, foreign or saved another way."""

import base64
import gzip
import json
import random
import stat
from contextlib import closing
from hashlib import sha256

import pytest

from cutcard import v1 as pb
from cutcard.audit.export.bundle import Selection
from cutcard.audit.export.lines import MAX_LINE_CHARS
from cutcard.audit.export.selection import StillSecret, export
from cutcard.audit.times import iso_time
from cutcard.audit.verify.verifier import Known, verify_bundle
from cutcard.errors import CutcardError
from cutcard.journal.opening import open_store
from cutcard.sim.direct.history import Play, Scribe, open_history
from tests.audit.journals import HALT, adjust, open_round


@pytest.fixture
def out(tmp_path):
    return tmp_path / "bundle.jsonl"


def run(data, out, **selection):
    with closing(open_store(str(data))) as store:
        return export(store, Selection(**selection), out)


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def records_of(path):
    return [
        pb.Record.FromString(base64.b64decode(line["record"])) for line in lines_of(path) if "record" in line
    ]


def rounds_of(path):
    return [
        e.round_ended.round for record in records_of(path) for e in record.events if e.HasField("round_ended")
    ]


def rewrite(path, lines):
    """With a checksum that fits."""
    body = "".join(json.dumps(line) + "\n" for line in lines[:-1])
    path.write_text(body + json.dumps({"sha256": sha256(body.encode()).hexdigest()}))


def test_a_bundle_is_private_and_replaces_no_file(honest, out):
    run(honest.data, out)
    assert stat.S_IMODE(out.stat().st_mode) == 0o600
    assert list(out.parent.iterdir()) == [out]
    with pytest.raises(CutcardError, match="exists"):
        run(honest.data, out)
    assert verify_bundle(out, honest.known).ok


def test_a_span_of_time_has_whole_rounds_and_says_that_it_is_a_part(honest, out):
    rounds = honest.rounds
    run(honest.data, out, tables=("t1",), since_ms=rounds[3].ended_ms - 1, until_ms=rounds[7].ended_ms)
    # The first is there only for its snapshot.
    assert rounds_of(out) == [result.round for result in rounds[2:7]]
    verdict = verify_bundle(out, honest.known)
    [table] = verdict.tables
    assert (verdict.ok, table.rounds, table.witnessed_to) == (True, 4, table.signed_to)
    span = f"from {iso_time(rounds[3].ended_ms - 1)} until {iso_time(rounds[7].ended_ms)}"
    assert f"only table t1, and only the time {span}" in verdict.unproven[0]
    assert "results were taken on trust" in table.unproven[0]
    assert f"from {iso_time(rounds[2].ended_ms)} to {iso_time(rounds[6].ended_ms)}" in table.unproven[1]
    assert f"checkpoints go on to record {rounds[-1].last_sequence}" in table.unproven[1]


def test_a_part_cannot_pass_for_the_whole(honest, out):
    run(honest.data, out, since_ms=honest.rounds[2].ended_ms)
    lines = lines_of(out)
    lines[0]["selection"]["since_ms"] = None
    rewrite(out, lines)
    assert "the records start at" in verify_bundle(out, Known([honest.key])).faults[0].problem


@pytest.mark.parametrize(
    ("exported", "claimed", "problem"),
    [
        (lambda r: {"round": r[0].round}, lambda r: {"round": r[2].round}, "and it does not"),
        (lambda r: {}, lambda r: {"round": r[2].round}, "and it does not"),
        (lambda r: {"since_ms": r[4].ended_ms}, lambda r: {"since_ms": r[1].ended_ms}, "it starts at"),
        (lambda r: {"tables": ("t1",)}, lambda r: {"tables": ["t2"]}, "other tables"),
    ],
)
def test_a_bundle_must_be_what_its_header_says(honest, out, exported, claimed, problem):
    run(honest.data, out, **exported(honest.rounds))
    lines = lines_of(out)
    lines[0]["selection"] |= claimed(honest.rounds)
    rewrite(out, lines)
    assert problem in verify_bundle(out, Known([honest.key])).faults[0].problem


def test_a_disputed_round_cannot_be_given_as_the_record_that_is_not_replayed(honest, out):
    run(honest.data, out, round=honest.rounds[3].round)
    header, section, first, *_, end = lines_of(out)
    header["selection"]["round"] = honest.rounds[2].round
    rewrite(out, [header, section | {"last": section["first"]}, first, end])
    assert "and it does not" in verify_bundle(out, honest.known).faults[0].problem


def test_a_table_that_is_left_out_of_a_span_is_named(honest, out):
    run(honest.data, out, tables=("t1",), since_ms=honest.rounds[1].ended_ms)
    lines = lines_of(out)
    lines[0]["selection"]["tables"] = []
    rewrite(out, lines)
    assert "no record of table t2" in verify_bundle(out, honest.known).unproven[1]


def root_by_rfc_9162(leaf, index, size, path):
    """Section 2.1.3.2, so that the proofs are checked by other code than that which made them."""
    last = size - 1
    for sibling in path:
        if index & 1 or index == last:
            leaf = sha256(b"\1" + sibling + leaf).digest()
            while index and not index & 1:
                index, last = index >> 1, last >> 1
        else:
            leaf = sha256(b"\1" + leaf + sibling).digest()
        index, last = index >> 1, last >> 1
    return leaf


def test_one_round_comes_with_its_amendments_and_their_proofs(honest, out):
    amended = honest.rounds[1]
    run(honest.data, out, round=amended.round)
    _, section, *entries, _ = lines_of(out)
    assert len(entries) == amended.last_sequence - amended.first_sequence + 1 + 2
    _, size, root = section["head"].split("\n")[:3]
    assert int(size) == honest.rounds[-1].last_sequence
    for entry in entries:
        leaf = sha256(b"\0" + base64.b64decode(entry["record"])).digest()
        path = [base64.b64decode(each) for each in entry["path"]]
        assert root_by_rfc_9162(leaf, entry["sequence"] - 1, int(size), path) == base64.b64decode(root)
    verdict = verify_bundle(out, honest.known)
    assert (verdict.ok, verdict.tables[0].rounds, verdict.tables[0].witnessed_to) == (True, 1, int(size))
    assert verdict.money["EUR"].paid == sum(s.paid for s in amended.seats if s.currency == "EUR") + 700


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda lines: lines[5]["path"].reverse(), "inclusion proof"),
        (lambda lines: lines[-2]["path"].pop(), "inclusion proof"),
        (lambda lines: lines.pop(-3), "had ended otherwise"),
        (lambda lines: lines.insert(-1, lines[-2]), "follows what should be the last"),
        (lambda lines: lines[1]["edge"].pop(), "incomplete"),
        (lambda lines: lines[1]["edge"].reverse(), "not those that were signed"),
    ],
)
def test_a_spoiled_proof(honest, out, spoil, problem):
    run(honest.data, out, round=honest.rounds[1].round)
    spoil(lines := lines_of(out))
    rewrite(out, lines)
    assert problem in verify_bundle(out, Known([honest.key])).faults[0].problem


def deal_and_halt(scribe):
    open_round(scribe, "5s 9d 6h Qc")
    scribe.rule(pb.Ruling(halt=HALT))


def queue_before_the_deal(scribe):
    scribe.command(
        pb.Command(place_bet={"round": scribe.table.round_id, "seat": 1, "player": "p", "amount": 5})
    )
    scribe.act(pb.ACT_CALL_SUPERVISOR)
    scribe.draw("Qc")
    scribe.rule(pb.Ruling(pause=HALT))


@pytest.mark.parametrize("begin", [deal_and_halt, queue_before_the_deal])
def test_no_card_of_an_open_round_is_exported_though_a_ruling_signed_it(tmp_path, out, begin):
    with open_history(str(tmp_path / "data")) as (store, signer):
        scribe = Scribe(store, signer, "t1", Play(players=("p",), careless=True))
        scribe.play(1)
        adjust(scribe, scribe.results[0], 1)
        begin(scribe)
        scribe.commit()
        assert store.last_checkpoint("t1").sequence == store.head("t1")
    done = run(tmp_path / "data", out)
    assert records_of(out)[-1].input.sequence == scribe.results[0].last_sequence + 1
    assert done.shoes_in_use == [scribe.results[0].shoe]
    assert verify_bundle(out, Known([signer.verifier])).ok


def test_retired_only_leaves_out_the_shoe_in_use(honest, out, tmp_path):
    done = run(honest.data, out, retired_only=True)
    assert done.shoes_in_use == []
    assert rounds_of(out) == [result.round for result in honest.rounds[:6]]
    cards = [record for record in records_of(out) if record.input.read.card]
    assert {record.table for record in cards} == {"t1"}
    assert cards[-1].input.sequence < honest.rounds[5].last_sequence
    assert verify_bundle(out, honest.known).ok
    with pytest.raises(StillSecret):
        run(honest.data, tmp_path / "round", round=honest.rounds[-1].round, retired_only=True)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\n\n").rstrip().encode(),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_a_bundle_saved_another_way_still_verifies(honest, out, save):
    run(honest.data, out, tables=("t2",))
    out.write_bytes(save(out.read_text()))
    assert verify_bundle(out, honest.known).ok


@pytest.mark.parametrize("name", ["bundle.jsonl", "bundle.jsonl.gz"])
def test_any_changed_byte_and_any_cut_is_caught(honest, tmp_path, name):
    path = tmp_path / name
    run(honest.data, path, round=honest.rounds[0].round)
    good, dice = path.read_bytes(), random.Random(1)
    assert verify_bundle(path, Known([honest.key])).ok
    for trial in range(90):
        # The first ten bytes of a gzip file hold no data.
        place = dice.randrange(10, len(good) - 1 if trial % 2 else 900)
        changed = good[:place] + bytes([good[place] ^ 1 << dice.randrange(8)]) + good[place + 1 :]
        path.write_bytes(changed if trial % 3 else good[:place])
        try:
            assert not verify_bundle(path, Known([honest.key])).ok, place
        except CutcardError as error:
            assert "not a bundle" in str(error) or "upgrade" in str(error)


@pytest.mark.parametrize("value", [None, True, -1, 2**70, 1.5, "", "\ud800", "é", [], [7], {}])
def test_a_field_of_any_type_gets_a_verdict_or_a_clear_error(honest, out, value):
    run(honest.data, out, round=honest.rounds[0].round)
    good = lines_of(out)
    for place in range(3):
        for name in good[place].keys() - {"lineage"}:
            if good[place][name] != value and (name, value) != ("head", ""):
                rewrite(out, [*good[:place], good[place] | {name: value}, *good[place + 1 :]])
                try:
                    assert not verify_bundle(out, Known([], [honest.checkpoints])).ok, name
                except CutcardError as error:
                    assert "not a bundle" in str(error) or "upgrade" in str(error)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"hello\n",
        b"{}\n",
        b"[" * 100_000,
        b"\x1f\x8bnot gzip",
        b"SQLite format 3\0" * 9,
        b"x" * (MAX_LINE_CHARS + 1),
    ],
    ids=range(7),
)
def test_a_foreign_file(out, content):
    out.write_bytes(content)
    with pytest.raises(CutcardError, match="is not a bundle"):
        verify_bundle(out, Known())


def test_a_newer_bundle(out):
    out.write_text('{"format": "cutcard-bundle", "version": 2}\n')
    with pytest.raises(CutcardError, match=r"version 2.*upgrade"):
        verify_bundle(out, Known())


def test_a_bundle_with_no_records_proves_nothing(honest, out):
    run(honest.data, out)
    lines = lines_of(out)
    rewrite(out, [lines[0], lines[-1]])
    assert not verify_bundle(out, Known([honest.key])).ok
