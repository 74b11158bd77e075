"""A side bet's return against its theory."""

from random import Random

from cutcard import v1 as pb
from cutcard.audit.reports.side_bets import SideTakings, by_side_bet
from cutcard.blackjack.maths.side_bets import odds_of
from cutcard.blackjack.rules.cards import DECK
from cutcard.blackjack.rules.options import Rules
from cutcard.blackjack.side_bets.built_in import BUILT_IN


def test_void_stakes_are_left_out_and_engine_1s_are_known_by_their_kind():
    payouts = [
        pb.Payout(wager={"kind": pb.WAGER_KIND_BET}),
        pb.Payout(wager={"kind": pb.WAGER_KIND_TWENTY_ONE_PLUS_THREE}),
        pb.Payout(wager={"kind": pb.WAGER_KIND_SIDE_BET, "side_bet": "hot_3"}, outcome=pb.OUTCOME_VOID),
    ]
    assert by_side_bet([pb.SeatResult(payouts=payouts)]) == {"21+3": [payouts[1]]}


def test_about_one_honest_report_in_twenty_passes_the_margin():
    bet, random, shoe = BUILT_IN["royal_match"], Random(1), DECK * 8
    odds, outside = odds_of(bet, Rules()), 0
    for _ in range(200):
        takings = SideTakings()
        for _ in range(150):
            stake = random.choice((100, 200))
            paid = bet.pay(stake, random.sample(shoe, 2), ["9c"]).amount
            takings.add([pb.Payout(wager={"amount": stake}, amount=paid)], bet.title, odds)
        report = takings.report(bet.name)
        outside += abs(report.actual_percent - report.theoretical_percent) > report.margin_percent
    assert 3 <= outside <= 18
