"""Random rules and random play, against the oracle's own account of each round."""

from collections import Counter
from random import Random

import pytest

from cutcard import v1 as pb
from cutcard.blackjack.rules.cards import DECK
from cutcard.table import CODES, Table
from tests.table.game import Game, codes, kinds, nets, of, one
from tests.table.oracle import Cards, Round, count, random_rules


def play_shoe(seed, slip_rate):
    """Yields the table, and each of a shoe's rounds with its events."""
    random = Random(seed)
    rules = random_rules(random)
    game, cards = Game(rules), Cards(random, rules["decks"])
    while cards.gone.total() <= 52 * rules["decks"] // 3:
        round = Round(random, rules, cards, slip_rate)
        if cards.gone.total() >= 52 * rules["decks"]:
            return
        round.begin_on(game)
        yield game, round, game.play(" ".join(round.tokens))


def test_a_faultless_dealer_raises_no_slip_and_money_is_conserved():
    outcomes = Counter()
    for seed in range(150):
        for _, round, events in play_shoe(seed, 0):
            assert (codes(events), nets(events)) == ([], round.nets), round.script(True)
            for seat in one(events, "round_ended").seats:
                assert seat.staked == sum(payout.wager.amount for payout in seat.payouts)
                assert seat.paid == sum(payout.amount for payout in seat.payouts) == seat.staked + seat.net
                outcomes.update(payout.outcome for payout in seat.payouts)
    assert set(pb.Outcome.values()) - set(outcomes) == {0, pb.OUTCOME_VOID, pb.OUTCOME_ADJUSTED}


@pytest.mark.parametrize("first_seed", [0, 300, 600])
def test_every_injected_slip_gets_its_code_and_every_card_is_accounted_for(first_seed):
    seen, rounds = Counter(), 0
    for seed in range(first_seed, first_seed + 300):
        fates, game = {}, None
        for game, round, events in play_shoe(seed, 0.08):  # noqa: B007 - the last table is checked below
            assert (codes(events), nets(events)) == (round.codes, round.nets), round.script(True)
            assert one(events, "round_ended").irregularities == round.codes
            seen.update(round.codes)
            rounds += 1
            for event in events:
                if event.HasField("card_dealt"):
                    fates[event.card_dealt.read] = pb.FATE_DEAL
                elif event.HasField("card_set_aside"):
                    fates[event.card_set_aside.read] = event.card_set_aside.fate
        assert sorted(fates) == [input.sequence for input, _ in game.records if input.read.card]
        tally = Counter(fates.values())
        assert set(tally) <= {pb.FATE_DEAL, pb.FATE_BURN, pb.FATE_STRIKE}
        retired = one(game.send(change_shoe={}), "shoe_retired")
        assert (retired.dealt, retired.burned) == (tally[pb.FATE_DEAL], tally[pb.FATE_BURN])
        assert retired.dealt + retired.burned + retired.left == 52 * retired.decks
    assert rounds > 1000
    assert set(seen) == set(CODES) - {"shoe_empty", "returned_card", "foreign_card"}


def outside_view(game):
    """All that leaves the table, after its latest input."""
    probes = [
        {"read": {"kind": pb.READ_KIND_CARD, "card": "2c"}},
        *({"command": {"act": {"round": game.table.round_id, "act": act}}} for act in pb.Act.values()),
    ]
    early = [game.table.is_early(game.input(**probe)) for probe in probes]
    return game.records[-1][1], game.table.state(), game.table.timer, early


@pytest.mark.parametrize("slip_rate", [0, 0.1])
def test_nothing_before_the_reveal_depends_on_the_hole_card(slip_rate):
    compared = 0
    for seed in range(150):
        random = Random(seed)
        rules = random_rules(random) | {"decks": 8}
        cards = Cards(random, 8)
        round = Round(random, rules, cards, slip_rate)
        if round.hole_token is None or "impossible_card" in round.codes:
            continue
        up, hole = round.dealer[:2]
        peeks = rules["hole_card"] == "peek_ace_ten" or (rules["hole_card"] == "peek_ace" and up[0] == "A")
        other = random.choice(
            [
                card
                for card in DECK
                if card != hole
                and cards.gone[card] < 8
                and not (peeks and (count([up, card])[0] == 21) != (count([up, hole])[0] == 21))
            ]
        )
        games = Game(rules), Game(rules)
        for game in games:
            round.begin_on(game)
        for place, token in enumerate(round.tokens):
            games[1].play(other if place == round.hole_token else token)
            if "revealed" in kinds(games[0].play(token)):
                break
            assert outside_view(games[0]) == outside_view(games[1])
        compared += 1
    assert compared > 80


def test_a_replay_and_a_restart_from_any_snapshot_give_the_same_events():
    restarts = 0
    for seed in range(60):
        *_, (game, _, _) = play_shoe(seed, 0.05)
        replayed, restarted = Table("t"), Table("t")
        for input, events in game.records:
            assert replayed.apply(input) == restarted.apply(input) == events
            snapshot = restarted.snapshot()
            assert snapshot == replayed.snapshot()
            assert snapshot is not None or not of(events, "round_ended")
            if snapshot is not None:
                assert snapshot.ByteSize() < 700
                restarted = Table.restore("t", pb.Snapshot.FromString(snapshot.SerializeToString()))
                restarts += 1
    assert restarts > 300
