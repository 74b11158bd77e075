"""The books catch a crowd's money that does not add up."""

from contextlib import closing

import pytest

from cutcard import v1 as pb
from cutcard.audit.verify.amendments import Standings
from cutcard.audit.verify.money import Books
from cutcard.audit.verify.verdict import TableVerdict
from cutcard.audit.wrong import Wrong
from tests.table.crowd.crowd import COMMON, Crowd, told
from tests.table.game import EUR, of


@pytest.fixture
def records():
    """A tip, a round that ann wins and bo loses, and a ruling that voids ann."""
    game = Crowd(COMMON, wallet=True, limits=[EUR | {"max_tip": 100}])
    game.send(tip={"player": "bo", "amount": 100})
    game.begin("Th 9d 4s 8c ann:hit bo:stand 6h ann:stand reveal end", "ann", "bo")
    standing = game.standing()
    game.rule(void_settled={"round": standing.round, "player": "ann"}, standing=standing)
    return [pb.Record(input=input, events=events) for input, events in game.records]


def balance(records):
    verdict = TableVerdict("t")
    with closing(Standings(1)) as standings:
        books = Books(standings, verdict)
        for record in records:
            books.take(record)
    return verdict.money["EUR"]


def test_a_tip_is_no_part_of_the_balance(records):
    money = balance(records)
    assert (money.staked, money.paid, money.house) == (1000, 500, 500)


@pytest.mark.parametrize(
    ("pick", "field", "fault"),
    [
        (lambda events, _: told(events, "tip")[-1].wager, "amount", "is not what was debited"),
        (lambda events, _: told(events, "settled")[0].payouts[0], "amount", "does not add up"),
        (lambda events, _: of(events, "round_ended")[0].crowd[0], "paid", "are not those of its crowd"),
        (lambda _, last: last.input.standing.positions[0], "paid", "rules on a position"),
        (lambda _, last: of(last.events, "transfer")[0], "amount", "transfers do not add up"),
        (lambda _, last: of(last.events, "round_amended")[0].after.crowd[0], "paid", "do not follow"),
    ],
)
def test_one_more_anywhere_is_caught(records, pick, field, fault):
    message = pick([event for record in records for event in record.events], records[-1])
    setattr(message, field, getattr(message, field) + 1)
    with pytest.raises(Wrong, match=fault):
        balance(records)
