"""Game protection on seeded play: cheats are flagged, and honest play no more often than stated."""

import pickle
from math import comb
from random import Random
from statistics import fmean

import pytest

from cutcard import v1 as pb
from cutcard.audit.reports.protection import Protection, tails
from cutcard.audit.reports.protection.frequencies import ShoeCards, TableCards
from cutcard.blackjack.rules.cards import DECK, VALUE
from cutcard.blackjack.rules.hands import total

# A bettor gives a stake from the true count, their last stake, its result (1, 0 or -1), and chance.
HONEST = {
    "flat": lambda count, last, won, rng: 10,
    "random": lambda count, last, won, rng: rng.choice((0, 10, 20, 50)),
    "drifting": lambda count, last, won, rng: max(10, last + rng.choice((-5, 0, 0, 5))),
    "martingale": lambda count, last, won, rng: 10 if won > 0 or last > 1000 else last * (1 - won),
    "paroli": lambda count, last, won, rng: 10 if won < 0 or last > 80 else last * (1 + won),
    "dalembert": lambda count, last, won, rng: max(10, last - won),
}
COUNTERS = {
    "ramp": lambda count, last, won, rng: 10 * min(max(int(count), 1), 8),
    "back_counter": lambda count, last, won, rng: 10 if count >= 1 else 0,
    # Raises only after a win and cuts only after a loss, to look like a gambler.
    "covered": lambda count, last, won, rng: (max if won > 0 else min)(last, 40 if count >= 1 else 10),
    "ramp_with_odd_cents": lambda count, last, won, rng: (
        500 * min(max(int(count), 1), 8) + rng.randint(-9, 9)
    ),
    "ramp_give_or_take_a_fifth": lambda count, last, won, rng: (
        min(max(int(count), 1), 8) * rng.randint(400, 590)
    ),
}


def play_shoe(rng, shoe, bettors, *, decks=8, without=()):
    """The events of a shoe dealt to three quarters, for players who hit to 17 against a high card."""
    cards = list(DECK * decks)
    for card in without:
        cards.remove(card)
    rng.shuffle(cards)
    drawn = running = 0
    last = dict.fromkeys(bettors, (10, 0))

    def fill(hand, target):
        nonlocal drawn
        while (points := total(hand.cards).points) < target or len(hand.cards) < 2:
            hand.cards.append(cards[drawn])
            hand.reads.append(drawn := drawn + 1)
        return points

    yield pb.Event(shoe_loaded=pb.ShoeLoaded(shoe=shoe, decks=decks))
    while drawn < min(len(cards) * 0.75, len(cards) - 14 - 4 * len(bettors)):
        event, start = pb.Event(), drawn
        result = event.round_ended
        result.shoe = shoe
        dealer = fill(result.dealer_hand, 17)
        for name, bettor in bettors.items():
            if stake := bettor(running * 52 / (52 * decks - start), *last[name], rng):
                seat = result.seats.add(player=name, currency="EUR")
                seat.payouts.add(wager=pb.Wager(kind=pb.WAGER_KIND_BET, amount=stake))
                mine = fill(seat.hands.add(), 12 if result.dealer_hand.cards[0][0] in "23456" else 17)
                won = -1 if mine > 21 else 1 if dealer > 21 else (mine > dealer) - (mine < dealer)
                last[name] = stake, won
        running += sum((1 < VALUE[card] < 7) - (VALUE[card] in (1, 10)) for card in cards[start:drawn])
        yield event


def watched(seed, shoes, bettors, protection=None, table="t", **shoe):
    rng, protection = Random(seed), protection or Protection()
    for number in range(shoes):
        protection.take(table, play_shoe(rng, f"{table}-{seed}-s{number}", bettors, **shoe))
    return protection


def flagged(protection):
    return {(flag.kind, flag.subject, flag.test) for flag in protection.findings().flags}


def tens(count):
    return ([card for card in DECK if VALUE[card] == 10] * 8)[:count]


@pytest.mark.parametrize("name", COUNTERS)
def test_a_counter_is_flagged_and_those_beside_them_are_not(name):
    protection = watched(1, 50, {**HONEST, name: COUNTERS[name]})
    assert flagged(protection) == {("player", name, "stakes")}
    [flag] = protection.findings().flags
    assert "Hi-Lo true count in" in flag.evidence
    assert flag.p_value < flag.false_alarm_rate <= 0.01


def test_a_counter_who_adds_a_whole_chip_at_random_is_flagged_in_the_end():
    def bettor(count, last, won, rng):
        return COUNTERS["ramp"](count, last, won, rng) + rng.choice((0, 10))

    [flag] = watched(1, 80, {"flat": HONEST["flat"], "noisy": bettor}).findings().flags
    assert (flag.subject, "factor of 2.5" in flag.evidence) == ("noisy", True)


def test_one_shoe_short_of_tens_is_flagged_among_honest_ones():
    protection = watched(2, 1, HONEST, watched(1, 30, HONEST), without=tens(40))
    flags = watched(3, 5, HONEST, protection).findings().flags
    assert flags[0].test == "tens"
    assert {(flag.kind, flag.subject) for flag in flags} == {("shoe", "t-2-s0")}


def test_a_table_whose_shoes_all_lack_a_few_tens_is_flagged():
    protection = watched(2, 30, HONEST, watched(1, 30, HONEST), table="short", without=tens(8))
    assert ("table", "short", "tens") in flagged(protection)
    assert {subject for _, subject, _ in flagged(protection)} == {"short"}


def test_a_missing_rank_is_flagged_by_chi_square():
    [flag] = watched(1, 1, HONEST, without=["5s", "5h", "5d", "5c"] * 7).findings().flags
    assert (flag.kind, flag.test) == ("shoe", "ranks")
    assert "rank 5" in flag.evidence


def test_honest_reports_are_flagged_no_more_often_than_stated():
    reports = [watched(seed, 5, HONEST, decks=6).findings() for seed in range(100)]
    assert all(report.shoes == 5 and report.tables == 1 and report.players >= 4 for report in reports)
    assert fmean(bool(report.flags) for report in reports) <= reports[0].false_alarm_rate == 0.01


def test_a_long_run_of_progression_bets_is_not_taken_for_counting():
    # These stakes do lean with the count, by enough to be flagged if a fair coin were the yardstick.
    findings = watched(1, 150, {"dalembert": HONEST["dalembert"]}).findings()
    assert (findings.players, findings.flags) == (1, ())


def test_p_values_allow_for_dealing_without_replacement():
    rng, shoes, tables = Random(1), [], []
    for _ in range(300):
        table = TableCards("t")
        for seen in (150, 250, 312, 400):
            shoe = ShoeCards("s", 8)
            shoe.take(rng.sample(DECK * 8, seen))
            shoes.append(shoe.outcomes()[0].p_value)
            table = table.plus(shoe)
        tables += [outcome.p_value for outcome in table.outcomes()]
    for p_values in (shoes, tables):
        assert fmean(p_values) == pytest.approx(0.5, abs=0.04)
        assert fmean(p_value < 0.1 for p_value in p_values) == pytest.approx(0.1, abs=0.035)


def test_tails_match_tables_and_plain_sums():
    assert tails.chi_square(26.217, 12) == pytest.approx(0.01, rel=1e-3)
    assert tails.normal(-2.5758) == pytest.approx(0.01, rel=1e-3)
    assert tails.hypergeometric(0, 5, 16, 52) == pytest.approx(2 * comb(36, 5) / comb(52, 5))
    assert tails.hypergeometric(5, 5, 16, 52) == pytest.approx(2 * comb(16, 5) / comb(52, 5))
    by_sum = sum(comb(50, hits) * 0.6**hits * 0.4 ** (50 - hits) for hits in range(40, 51))
    assert tails.binomial(40, 50, 0.6) == pytest.approx(by_sum)
    assert tails.binomial(10**7, 10**7, 0.6) == 0


def test_memory_does_not_grow_with_history():
    early, late = (len(pickle.dumps(watched(1, shoes, HONEST, decks=4))) for shoes in (60, 240))
    assert late < early * 1.1


def test_asking_for_findings_changes_nothing():
    asked, unasked = watched(1, 5, HONEST), watched(1, 5, HONEST)
    asked.findings()
    later = [watched(2, 5, COUNTERS, each, without=tens(40)).findings() for each in (asked, unasked)]
    assert later[0].flags
    assert later[0] == later[1]


def test_a_shoe_whose_start_was_not_seen_is_left_out():
    protection = Protection()
    protection.take("t", list(play_shoe(Random(1), "s", COUNTERS, without=tens(100)))[1:])
    assert protection.findings() == Protection().findings()


def shuffled_rounds(seed, rounds, *, decks, without=()):
    """The shuffler was loaded before the report begins. One player's stake follows the last cards."""
    rng, protection, stake = Random(seed), Protection(), 10
    for _ in range(rounds):
        shoe = play_shoe(rng, "s1", {"counter": lambda *_, stake=stake: stake}, decks=decks, without=without)
        _, event = next(shoe), next(shoe)
        event.round_ended.cards_returned = True
        protection.take("t", [event], decks)
        stake = 10 if 10 in map(VALUE.get, event.round_ended.dealer_hand.cards) else 80
    return protection


def test_a_continuous_shuffler_is_tested_round_by_round():
    honest = shuffled_rounds(1, 2500, decks=1).findings()
    assert (honest.shoes, honest.tables, honest.players, honest.flags) == (0, 1, 0, ())
    assert ("table", "t", "tens") in flagged(shuffled_rounds(1, 1200, decks=2, without=tens(5)))


def test_cards_that_came_out_twice_or_from_another_set_are_flagged():
    protection = Protection()
    codes = ["foreign_card", "misread", *["returned_card"] * 6]
    protection.take("t", [pb.Event(irregularity={"code": c, "round": f"r{n}"}) for n, c in enumerate(codes)])
    assert [(flag.test, flag.evidence) for flag in protection.findings().flags] == [
        ("returned_card", "a card came out a second time from one shoe, 6 times; latest: r3, r4, r5, r6, r7"),
        ("foreign_card", "a card of another set came out, once; latest: r0"),
    ]
