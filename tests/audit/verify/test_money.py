"""The books catch money that does not balance with no help from replay, as for a fault in the table."""

from contextlib import closing

import pytest

from cutcard import v1 as pb
from cutcard.audit.verify.amendments import Standings
from cutcard.audit.verify.money import Books
from cutcard.audit.verify.verdict import TableVerdict
from cutcard.audit.wrong import Wrong
from cutcard.sim.direct.history import Play, Scribe, open_history
from tests.audit.journals import step_until


def balance(records):
    verdict = TableVerdict("t1")
    with closing(Standings(1)) as standings:
        books = Books(standings, verdict)
        for record in records:
            books.take(record)
    return verdict


def find(records, kind):
    return next(record for record in records if any(event.HasField(kind) for event in record.events))


def first(record, kind):
    return next(getattr(event, kind) for event in record.events if event.HasField(kind))


def add(message, **amounts):
    for name, amount in amounts.items():
        setattr(message, name, getattr(message, name) + amount)


def drop_last_transfer(record):
    del record.events[max(n for n, event in enumerate(record.events) if event.HasField("transfer"))]


@pytest.mark.parametrize(
    ("kind", "spoil", "problem"),
    [
        ("round_ended", lambda r: add(first(r, "round_ended").seats[0], net=1), "does not add up"),
        (
            "round_ended",
            lambda r: add(first(r, "round_ended").seats[0].payouts[0], amount=1),
            "does not add up",
        ),
        (
            "round_ended",
            lambda r: add(first(r, "round_ended").seats[0].payouts[0].wager, amount=1),
            "not staked so",
        ),
        ("round_ended", lambda r: first(r, "round_ended").seats.pop(), "neither settled nor given back"),
        ("round_ended", lambda r: add(first(r, "transfer"), amount=1), "matches no stake or payout"),
        ("round_ended", lambda r: add(first(r, "transfer"), player="x"), "matches no stake or payout"),
        ("round_ended", lambda r: r.events.add(transfer=first(r, "transfer")), "matches no stake or payout"),
        ("round_amended", lambda r: first(r, "round_amended").after.moved.add(amount=1), "miscounts"),
        ("round_ended", drop_last_transfer, "no win is sent"),
        ("transfer", lambda r: add(first(r, "transfer"), amount=1), "not what was debited"),
        ("round_amended", lambda r: add(first(r, "transfer"), amount=1), "do not add up to the change"),
        ("round_amended", drop_last_transfer, "do not add up to the change"),
        ("round_amended", lambda r: first(r, "round_amended").after.seats.pop(), "changes the stakes"),
    ],
)
def test_money_that_does_not_balance(honest, kind, spoil, problem):
    records = [pb.Record.FromString(row.record) for row in honest.logs()["t1"]]
    assert balance(records).rounds == 9
    spoil(find(records, kind))
    with pytest.raises(Wrong, match=problem):
        balance(records)


@pytest.mark.parametrize("nothing_taken", [False, True])
def test_changed_and_refused_bets_balance(tmp_path, nothing_taken):
    with open_history(str(tmp_path)) as (store, signer):
        scribe = Scribe(store, signer, "t1", Play(careless=True))
        settings = pb.Settings()
        settings.CopyFrom(scribe.table.latest_settings)
        settings.wallet = True
        scribe.send(pb.Input(configure=settings))
        step_until(scribe, pb.DUE_KIND_BETS)
        for amount, debited in ((500, True), (600, False)):
            bet = pb.PlaceBetRequest(round=scribe.table.round_id, seat=1, player="p", amount=amount)
            scribe.journal(pb.Input(command=pb.Command(place_bet=bet)))
            [debit] = scribe.table.pending_debits()
            answer = pb.WalletAnswer(
                wager=debit.id, debited=debited, nothing_taken=nothing_taken and not debited
            )
            scribe.journal(pb.Input(wallet_answer=answer))
        cancel = pb.CancelBetRequest(round=scribe.table.round_id, seat=1, player="p")
        scribe.command(pb.Command(cancel_bet=cancel))
        scribe.change_shoe()
        scribe.commit()
        records = [pb.Record.FromString(row.record) for row in store.rows("t1")]
    assert balance(records).money == {}
    last = next(r for r in reversed(records) if any(e.transfer.reference for e in r.events))
    last.events.remove(next(event for event in last.events if event.transfer.reference))
    with pytest.raises(Wrong, match="neither settled nor given back"):
        balance(records)
