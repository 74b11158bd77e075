"""Journals for the audit's tests, and the means to forge them as someone careful would."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from cutcard import v1 as pb
from cutcard.audit.export.bundle import Selection, write_bundle
from cutcard.audit.export.selection import header_of
from cutcard.audit.segment import Segment, hashed_record
from cutcard.audit.verify.verifier import Known, verify_bundle, verify_store
from cutcard.journal.keys import read_key_file
from cutcard.journal.opening import open_store
from cutcard.journal.store import Batch
from cutcard.journal.tlog.merkle import Frontier, leaf_hash
from cutcard.journal.tlog.notes import Checkpoint, Verifier, sign_checkpoint
from cutcard.sim.direct.history import Play, Scribe, open_history

LIVELY = Play(careless=True, slip_rate=0.03, wallet=True, currencies=("EUR", "JPY"))
HALT = pb.Ruling.Simple()


def step_until(scribe, kind):
    while scribe.table.due.kind != kind:
        scribe.step()


def open_round(scribe, cards):
    """Takes the bets of a round, and deals those cards."""
    step_until(scribe, pb.DUE_KIND_CARD)
    for card in cards.split():
        scribe.draw(card)


def decide(scribe, choice, player="player-1"):
    request = pb.DecideRequest(prompt=scribe.table.due.prompt, player=player, choice=choice)
    return scribe.command(pb.Command(decide=request))


def void_round(scribe):
    scribe.rule(pb.Ruling(halt=HALT))
    scribe.rule(pb.Ruling(void_round=HALT))
    return scribe.results[-1]


def amend(scribe, standing, **kind):
    """Gives the round as amended."""
    events = scribe.rule(pb.Ruling(**kind), standing)
    return next(event.round_amended.after for event in events if event.HasField("round_amended"))


def adjust(scribe, standing, more):
    payout = standing.seats[0].payouts[0]
    ruling = pb.Ruling.Adjust(round=standing.round, wager=payout.wager.id, payout=payout.amount + more)
    return amend(scribe, standing, adjust=ruling)


@dataclass(frozen=True)
class Journal:
    data: Path
    # Every checkpoint, as kept outside.
    checkpoints: Path
    key: Verifier
    # Table t1's rounds, as they ended.
    rounds: list

    @property
    def known(self):
        return Known([self.key], [self.checkpoints])

    def copy(self, directory):
        return replace(self, data=shutil.copytree(self.data, directory / "copy"))

    def sql(self, *statements):
        with closing(sqlite3.connect(self.data / "journal.db")) as database, database:
            for statement in statements:
                assert database.execute(statement).rowcount or statement.startswith("DELETE"), statement

    def logs(self):
        with closing(open_store(str(self.data))) as store:
            return {table: list(store.rows(table)) for table in store.tables()}


def make_journal(directory):
    """Two tables with a wallet, slips, two shoes, a void round, and a round amended twice."""
    with open_history(str(directory / "data")) as (store, signer):
        scribe = Scribe(store, signer, "t1", LIVELY)
        scribe.play(4)
        step_until(scribe, pb.DUE_KIND_DECISION)
        void_round(scribe)
        adjusted = adjust(scribe, scribe.results[1], 700)
        scribe.play(1)
        amend(scribe, adjusted, void_settled=pb.Ruling.VoidSettled(round=adjusted.round, seat=2))
        scribe.change_shoe()
        scribe.play(3)
        Scribe(store, signer, "t2", LIVELY).play(3)
    kept = keep_checkpoints(str(directory / "data"), directory / "checkpoints.txt")
    return Journal(directory / "data", kept, signer.verifier, scribe.results)


def keep_checkpoints(location, path):
    with closing(open_store(location)) as store:
        path.write_bytes("".join(row.checkpoint for t in store.tables() for row in store.rows(t)).encode())
    return path


def edited(row, edit):
    record = pb.Record.FromString(row.record)
    edit(record)
    # Protobuf may write a map's entries in another order each time, which would be an edit too.
    if record == pb.Record.FromString(row.record):
        return row
    return replace(row, record=record.SerializeToString())


def renumbered(rows):
    return [
        edited(row, lambda record, n=n: setattr(record.input, "sequence", n)) for n, row in enumerate(rows, 1)
    ]


def rehashed(rows, signer=None):
    """With every derived column made to fit, and with a signer, every checkpoint too."""
    tree, mended = Frontier(), []
    for sequence, row in enumerate(rows, 1):
        leaf = leaf_hash(row.record)
        row = replace(row, sequence=sequence, leaf=leaf, peak=tree.append(leaf))
        if signer and row.checkpoint:
            origin = Checkpoint.parse(row.checkpoint).origin
            row = replace(row, checkpoint=sign_checkpoint(signer, origin, sequence, tree.root()))
        mended.append(row)
    return mended


def own_signer(journal):
    return read_key_file(journal.data / "signing.key").signer


def verify_as_store(journal, logs, known):
    """Puts the logs in place of the journal's, with an index that fits them."""
    journal.sql(
        *(
            f"DELETE FROM {name}"
            for name in ("records", "rounds", "round_tags", "amendments", "retired_shoes", "settled_outside")
        )
    )
    with closing(open_store(str(journal.data), write=True)) as store:
        assert not store.commit([Batch(table, 0, rows) for table, rows in logs.items()])
    return verify_store(str(journal.data), known)


def verify_as_bundle(journal, logs, known):
    path = journal.data.parent / "forged.jsonl"
    sections = [Segment(table, 1, len(rows), (), map(hashed_record, rows)) for table, rows in logs.items()]
    with closing(open_store(str(journal.data))) as store, path.open("wb") as file:
        write_bundle(file.write, header_of(store, Selection()), sections)
    return verify_bundle(path, known)
