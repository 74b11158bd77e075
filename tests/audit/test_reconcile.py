import json
import tracemalloc

import pytest
from click.testing import CliRunner

from cutcard import v1 as pb
from cutcard.audit import reconcile as module
from cutcard.audit.reconcile import MARGIN_MS, MEANINGS, Kind, reconcile
from cutcard.cli.audit.reconcile import command
from cutcard.errors import CutcardError
from cutcard.journal.keys import load_signer
from cutcard.journal.log import Log
from cutcard.journal.opening import open_store
from cutcard.wallet.protocols.calls import OPERATIONS, Operation, transaction_uuid
from cutcard.wallet.statements.reading import Line
from tests.wallet.desk import debit, rollback, win

NOON_MS = 1_800_000_000_000
BET = debit("w1", 1000)
WIN = win(BET, 2000)
TAKEN = pb.WalletAnswer(wager="w1", debited=True)
DECLINED = pb.WalletAnswer(wager="w1", nothing_taken=True)
PARKED = pb.Event(transfer_parked={"transfer": WIN, "cause": "RS_ERROR_USER_DISABLED"})
OUTSIDE, WIN_BACK_OUTSIDE, BET_BACK_OUTSIDE = (
    pb.Event(ruling_made={"ruling": {"resolve_transfer": {"transfer": it.id, "settled_outside": True}}})
    for it in (WIN, rollback(WIN), rollback(BET))
)
ADJUSTED = [rollback(WIN), win(BET, 1000, 1)]


class Journal:
    def __init__(self, directory):
        self.location = str(directory / "data")
        self.store = open_store(self.location, write=True)
        self.log = Log.open(self.store, "bj1", load_signer(self.location, None, self.store))

    def write(self, steps, time_ms=NOON_MS, delivered=True):
        for step in steps:
            record = pb.Record(input={"sequence": self.log.size + 1, "time_ms": time_ms})
            if isinstance(step, pb.WalletAnswer):
                record.input.wallet_answer.CopyFrom(step)
            else:
                record.events.append(pb.Event(transfer=step) if isinstance(step, pb.Transfer) else step)
            self.log.add(record)
        self.store.commit([self.log.take()])
        if delivered:
            self.store.commit(
                [], [item.transfer.id for item in self.store.outbox(self.log.table) if not item.parked]
            )

    def differences(self, booked, **period):
        lines = [each if isinstance(each, Line) else line(each) for each in booked]
        return [(each.kind, each.transfer) for each in reconcile(self.store, lines, {}, **period).listed]


def line(transfer, **changes):
    fields = {
        "operation": OPERATIONS[transfer.kind],
        "currency": "EUR",
        "amount": transfer.amount * 1000,
        "user": "u",
    }
    return Line(2, transaction_uuid(transfer.id), **fields | changes)


@pytest.fixture
def journal(tmp_path):
    journal = Journal(tmp_path)
    yield journal
    journal.store.close()


AGREEING = {
    "a win": ([BET, TAKEN, WIN], [WIN, BET]),
    "signs": (
        [BET, TAKEN, WIN, rollback(WIN)],
        [line(BET, amount=-1_000_000), WIN, line(rollback(WIN), amount=-2_000_000)],
    ),
    "a loss left out": ([BET, TAKEN, win(BET, 0)], [BET]),
    "a declined bet": ([BET, DECLINED], []),
    "a debit under way": ([BET], [BET]),
    "a lost reply": ([BET, rollback(BET)], [BET, rollback(BET)]),
    "a lost request": ([BET, rollback(BET)], [line(rollback(BET), amount=0)]),
    "a cancelled bet left out": ([BET, TAKEN, rollback(BET)], []),
    "an adjustment": ([BET, TAKEN, WIN, *ADJUSTED], [BET, WIN, *ADJUSTED]),
    "settled outside": ([BET, TAKEN, WIN, PARKED, OUTSIDE], [BET]),
    "paid and taken back outside": (
        [BET, TAKEN, WIN, OUTSIDE, *ADJUSTED, WIN_BACK_OUTSIDE],
        [BET, ADJUSTED[1]],
    ),
    "refunded outside": ([BET, TAKEN, rollback(BET), BET_BACK_OUTSIDE], [BET]),
    "refunded outside, and booked as 0": (
        [BET, TAKEN, rollback(BET), BET_BACK_OUTSIDE],
        [BET, line(rollback(BET), amount=0)],
    ),
}
DIFFERING = {
    "a free bet": ([BET, TAKEN, WIN], [WIN], Kind.MISSING, "w1"),
    "an unpaid win": ([BET, TAKEN, WIN], [BET], Kind.MISSING, "w1-win0"),
    "a stake kept": ([BET, rollback(BET)], [BET], Kind.MISSING, "w1-back"),
    "a stake kept by a rollback of 0": (
        [BET, rollback(BET)],
        [BET, line(rollback(BET), amount=0)],
        Kind.AMOUNT,
        "w1-back",
    ),
    "a win kept": ([BET, TAKEN, WIN, *ADJUSTED], [BET, WIN, ADJUSTED[1]], Kind.MISSING, "w1-win0-back"),
    "a gift": ([BET, rollback(BET)], [rollback(BET)], Kind.UNMATCHED_ROLLBACK, "w1-back"),
    "declined yet taken": ([BET, DECLINED], [BET], Kind.NOT_TAKEN, "w1"),
    "the least amount": ([BET, TAKEN, WIN], [BET, line(WIN, amount=2_000_001)], Kind.AMOUNT, "w1-win0"),
    "a win taken": ([BET, TAKEN, WIN], [BET, line(WIN, amount=-2_000_000)], Kind.AMOUNT, "w1-win0"),
    "a refund taken": (
        [BET, rollback(BET)],
        [BET, line(rollback(BET), amount=-1_000_000)],
        Kind.AMOUNT,
        "w1-back",
    ),
    "currency": ([BET, TAKEN], [line(BET, currency="USD")], Kind.CURRENCY, "w1"),
    "kind": ([BET, TAKEN], [line(BET, operation=Operation.WIN)], Kind.CALL, "w1"),
    "user": ([BET, TAKEN, WIN], [BET, line(WIN, user="v")], Kind.USER, "w1-win0"),
    "twice": ([BET, TAKEN, WIN], [BET, WIN, WIN], Kind.REPEATED, "w1-win0"),
    "a stranger": ([BET, TAKEN], [BET, debit("w9")], Kind.UNKNOWN, None),
    "parked": ([BET, TAKEN, WIN, PARKED], [BET], Kind.PARKED, "w1-win0"),
    "paid both ways": ([BET, TAKEN, WIN, OUTSIDE], [BET, WIN], Kind.ALSO_SETTLED_OUTSIDE, "w1-win0"),
    "refunded both ways": (
        [BET, TAKEN, rollback(BET), BET_BACK_OUTSIDE],
        [BET, rollback(BET)],
        Kind.ALSO_SETTLED_OUTSIDE,
        "w1-back",
    ),
    "refunded outside, never taken": ([BET, TAKEN, rollback(BET), BET_BACK_OUTSIDE], [], Kind.MISSING, "w1"),
    "paid outside, then again": (
        [BET, TAKEN, WIN, PARKED, OUTSIDE, *ADJUSTED],
        [BET, line(ADJUSTED[0], amount=0), ADJUSTED[1]],
        Kind.UNDOES_SETTLED_OUTSIDE,
        "w1-win0-back",
    ),
}


@pytest.mark.parametrize("case", AGREEING)
def test_books_that_agree(journal, case):
    steps, booked = AGREEING[case]
    journal.write(steps)
    assert journal.differences(booked) == []


@pytest.mark.parametrize("case", DIFFERING)
def test_books_that_differ(journal, case):
    steps, booked, kind, transfer = DIFFERING[case]
    journal.write(steps)
    assert journal.differences(booked) == [(kind, transfer)]
    assert MEANINGS[kind]


def held(*transfers):
    return [*transfers, *(pb.Event(transfer_parked={"transfer": it, "cause": "HELD"}) for it in transfers)]


# What the restored journal ordered, what the wallet has besides the bet, and what is listed.
AFTER_A_RESTORE = {
    "voided, never paid": (held(rollback(BET)), [], [(Kind.HELD, "w1-back")]),
    "voided, and refunded before": (held(rollback(BET)), [rollback(BET)], []),
    "voided, and paid before": (
        held(rollback(BET)),
        [WIN],
        [(Kind.ALREADY_SETTLED, "w1-back"), (Kind.UNKNOWN, "w1-win0")],
    ),
    "won, and refunded before": (
        held(WIN),
        [rollback(BET)],
        [(Kind.ALREADY_SETTLED, "w1-win0"), (Kind.UNKNOWN, "w1-back")],
    ),
    "won, and paid another amount before": (held(WIN), [win(BET, 1000)], [(Kind.AMOUNT, "w1-win0")]),
    "voided, and adjusted before": (
        [WIN, *held(rollback(WIN), rollback(BET))],
        [WIN, *ADJUSTED],
        [(Kind.ALREADY_SETTLED, "w1-back"), (Kind.UNKNOWN, "w1-win1")],
    ),
    "another wager paid": (
        held(rollback(BET)),
        [win(debit("w10"), 2000)],
        [(Kind.HELD, "w1-back"), (Kind.UNKNOWN, None)],
    ),
}


@pytest.mark.parametrize("case", AFTER_A_RESTORE)
def test_a_held_transfer_is_told_from_one_whose_wager_the_wallet_has_settled(journal, case):
    steps, booked, listed = AFTER_A_RESTORE[case]
    journal.write([BET, TAKEN, *steps])
    assert journal.differences([BET, *booked]) == listed
    assert all(MEANINGS[kind] for kind, _ in listed)


def test_a_win_still_in_the_outbox_is_told_from_a_lost_one(journal):
    journal.write([BET, TAKEN, WIN], delivered=False)
    assert journal.differences([BET]) == [(Kind.UNDELIVERED, WIN.id)]
    assert journal.differences([BET, WIN]) == []


def test_a_period_may_cut_through_a_round(journal):
    journal.write([old := debit("w0")], NOON_MS - 2 * MARGIN_MS)
    journal.write([BET, TAKEN], NOON_MS - 1)
    journal.write([rollback(BET)], NOON_MS)
    assert journal.differences([rollback(BET)], since_ms=NOON_MS) == []
    assert journal.differences([BET, rollback(BET)], since_ms=NOON_MS) == []
    assert journal.differences([], since_ms=NOON_MS) == [(Kind.MISSING, "w1-back")]
    assert journal.differences([old, rollback(BET)], since_ms=NOON_MS) == [(Kind.UNKNOWN, None)]
    assert journal.differences([BET], until_ms=NOON_MS) == []


def test_a_line_in_the_margin_is_compared_too(journal):
    journal.write([BET, TAKEN], NOON_MS - 1)
    journal.write([rollback(BET)], NOON_MS)
    assert journal.differences([rollback(BET)], until_ms=NOON_MS) == [(Kind.UNMATCHED_ROLLBACK, "w1-back")]


def test_other_tables_rows_are_compared_but_not_required(journal):
    journal.write([BET, TAKEN, WIN])
    journal.log = Log.open(journal.store, "bj2", load_signer(journal.location, None, journal.store))
    journal.write([other := win(debit("x"), 5)])
    assert (
        journal.differences([other], tables=["bj2"])
        == journal.differences([BET, other], tables=["bj2"])
        == []
    )
    assert journal.differences([BET], tables=["bj2"]) == [(Kind.MISSING, other.id)]
    with pytest.raises(CutcardError, match="no table 'bj3'"):
        journal.differences([BET], tables=["bj3"])


def test_comparing_nothing_is_not_agreement(journal):
    journal.write([BET, TAKEN])
    with pytest.raises(CutcardError, match="nothing to compare"):
        journal.differences([], since_ms=NOON_MS + 1)


def test_memory_does_not_grow_with_the_statement(journal, monkeypatch):
    monkeypatch.setattr(module, "MAX_LISTED", 10)
    tracemalloc.start()
    try:
        result = reconcile(journal.store, (line(debit(f"w{n}")) for n in range(5000)), {})
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (result.differences, len(result.listed)) == (5000, 10)
    assert peak < 300_000


def test_the_command(journal, tmp_path):
    journal.write([BET, TAKEN, WIN])
    statement = tmp_path / "statement.csv"

    def run(paid, *options):
        rows = [f"{transaction_uuid(BET.id)};Bet;eur;10,00", f"{transaction_uuid(WIN.id)};Win;eur;{paid}"]
        statement.write_text("\n".join(["Transaction UUID;Type;Currency;Amount", *rows]))
        arguments = [str(statement), "--data", journal.location, "--amounts", "major", *options]
        return CliRunner().invoke(command, arguments)

    agreed, differed = run("20,00"), run("19,99")
    assert (agreed.exit_code, differed.exit_code) == (0, 1)
    assert "agree" in agreed.output
    assert all(word in differed.output for word in ("w1-win0", "20.00", "19.99", "1 difference"))
    assert "ambiguous" in str(run("20,000").exception)
    assert run("20,000", "--decimal-mark", ",").exit_code == 0
    report = json.loads(run("20,00", "--json", "--minor-digits", "eur=3").output)
    assert (report["ok"], report["transfers"], report["differences"]) == (False, 2, 2)
    assert (report["listed"][0]["journal_amount"], report["listed"][0]["statement_amount"]) == (
        100_000,
        1_000_000,
    )
