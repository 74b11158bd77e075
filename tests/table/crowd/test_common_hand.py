"""The common hand: its results, its secrets, its wallets and its size. tests/cases has the worked rounds."""

from collections import Counter
from random import Random

import pytest

from cutcard import v1 as pb
from cutcard.blackjack.rules.cards import DECK
from cutcard.table import PAGE, Table
from tests.table.crowd.crowd import COMMON, OUTSIDERS, Crowd, crowd_nets, message, seen_by, told
from tests.table.game import TIMERS, Game, kinds, nets, of, one, reason, transfers
from tests.table.oracle import random_rules

SMALL_CARDS = [card for card in DECK if card[0] in "A23458"]


def play_together(rules, bets, random):
    """Gives each player's net, offer, decisions and cards, and the dealer's cards."""
    game, offers = Crowd(rules | {"seating": "common"}), {}
    choices, cards, dealers = {name: [] for name in bets}, {name: [] for name in bets}, []
    for name, (amount, side_bet) in bets.items():
        game.join(name, amount, twenty_one_plus_three=side_bet)
    game.act("close_betting")
    source = random.choice(
        (DECK, DECK, SMALL_CARDS, ("8s", "8h", "8d", "8c", "As", "Ah", "Td", "Kc", "3c", "2d"))
    )
    shoe = random.sample([*source] * 8, 70)
    while game.table.has_stakes:
        positions = [game.table.positions(name)[0] for name in bets]
        if game.due == "CARD":
            game.card(card := shoe.pop())
            dealers += [] if game.records[-1][1][0].card_dealt.seat else [card]
            for before in positions:
                after = game.table.positions(before.player)[0]
                if sum(len(h.cards) for h in after.hands) > sum(len(h.cards) for h in before.hands):
                    cards[before.player].append(card)
        elif game.due == "OFFERS":
            asked = random.choice([each for each in positions if each.offers])
            offers[asked.player] = offer = random.choice([*asked.offers, pb.OFFER_DECLINE])
            game.send(answer_offer={"round": game.table.round_id, "player": asked.player, "offer": offer})
        elif game.due == "DECISION":
            asked = random.choice([each for each in positions if each.choices])
            choice = pb.CHOICE_SPLIT if pb.CHOICE_SPLIT in asked.choices else pb.CHOICE_HIT
            choice = (
                choice if choice in asked.choices and random.random() < 0.4 else random.choice(asked.choices)
            )
            decide = {"prompt": asked.prompt, "player": asked.player, "choice": choice}
            events = game.wait() if random.random() < 0.05 else game.send(decide=decide)
            for each in (each for each in of(events, "player_event") if each.HasField("chosen")):
                choices[each.player].append(None if each.chosen.timed_out else each.chosen.choice)
        else:
            game.act(game.due)
    assert not of(game.events, "refused") and not of(game.events, "irregularity")
    return crowd_nets(game.events), offers, choices, cards, dealers


def play_alone(rules, bet, offer, choices, cards, dealers):
    game = Game(rules)
    game.bet(1, bet[0], twenty_one_plus_three=bet[1])
    game.act("close_betting")
    while game.table.has_stakes:
        due = game.table.due
        if game.due == "CARD":
            game.card((cards if due.seat else dealers).pop(0))
        elif game.due == "OFFERS":
            game.send(answer_offer={"round": due.round, "seat": 1, "player": "p1", "offer": offer})
        elif game.due == "DECISION" and (choice := choices.pop(0)):
            game.send(decide={"prompt": due.prompt, "player": "p1", "choice": choice})
        else:
            game.wait() if game.due == "DECISION" else game.act(game.due)
    assert not choices and not cards and not of(game.events, "refused")
    return nets(game.events)[1]


def test_each_player_nets_what_one_seat_would_on_the_same_cards():
    seen = Counter()
    for seed in range(200):
        random = Random(seed)
        rules = random_rules(random) | {"split_deal": "one_at_a_time", "bet_behind": False, "decks": 8}
        bets = {name: (random.choice((1, 505, 1000)), random.choice((0, 10))) for name in "abcde"}
        together, offers, choices, cards, dealers = play_together(rules, bets, random)
        for name, bet in bets.items():
            seen.update([*choices[name], pb.Offer.Name(offers.get(name, 0))])
            alone = play_alone(rules, bet, offers.get(name), choices[name], cards[name], [*dealers])
            assert together[name] == alone, (seed, name)
    assert set(seen) == {None, *pb.Choice.values()[1:], *pb.Offer.keys()}


def outside_view(game):
    events = [seen_by(viewer, events) for _, events in game.records for viewer in OUTSIDERS]
    return events, [viewer.state(game.table.state()) for viewer in OUTSIDERS]


def test_nobody_else_can_tell_a_decision_or_the_hole_card_before_its_time():
    games = []
    for hole, choice in (("8c", "hit"), ("7d", "stand"), ("Qs", "double"), ("2h", "split")):
        games.append(game := Crowd(COMMON))
        game.begin(f"5h 9d 5s {hole} ann:{choice}", "ann", "bo")
        assert game.table.state().crowd.deciding == 1
    assert all(outside_view(game) == outside_view(games[0]) for game in games)
    shown = [one(seen_by(OUTSIDERS[0], game.play("bo:stand")), "paths_changed") for game in games]
    assert ["".join(path.name for path in each.paths) for each in shown] == ["HS", "S", "DS", "PS"]


def test_nobody_else_can_tell_an_answer_while_the_offers_are_open():
    games = []
    for offer in (pb.OFFER_EVEN_MONEY, pb.OFFER_INSURANCE, pb.OFFER_DECLINE):
        games.append(game := Crowd(COMMON | {"even_money": True}))
        game.begin("Ah Ad Ks 8c", "ann", "bo")
        assert told(
            game.send(answer_offer={"round": game.table.round_id, "player": "ann", "offer": offer}), "chosen"
        )
    assert all(outside_view(game) == outside_view(games[0]) for game in games)


def test_a_card_drawn_during_a_step_stays_secret_until_the_step_has_closed():
    game = Crowd(COMMON | {"stray_card": "next_card"})
    game.begin("5h 9d 4s 8c ann:hit Kc", "ann", "bo")
    assert "Kc" not in str(game.events) + str(game.table.state()) + str(game.table.positions("ann"))
    assert one(game.play("bo:stand"), "card_dealt").card == "Kc"


def test_a_command_for_a_seat_is_told_that_there_are_none():
    game = Crowd(COMMON)
    game.join("p1")
    answers = [
        game.send(ready={"round": game.table.round_id, "player": "p1"}),
        game.send(take_seat={"seat": 1, "player": "p1"}),
        game.send(leave_seat={"seat": 1, "player": "p1"}),
    ]
    game.begin("Th 9d 4s 8c")
    answers.append(game.ahead(1, "stand"))
    assert [message(each) for each in answers] == ["this table plays a common hand, and has no seats"] * 4


def test_a_decision_for_a_closed_step_never_lands_on_the_next():
    game = Crowd(COMMON)
    game.begin("5h 9d 4s 8c ann:hit", "ann", "bo")
    closed = game.table.due.prompt
    game.play("timeout 2c")
    assert game.due == "DECISION"
    assert reason(game.decide("stand", player="bo", prompt=closed)) == "STALE_PROMPT"
    assert reason(game.decide("stand", player="cy")) == "NOT_FOUND"


def test_a_player_whose_double_is_refused_may_choose_again_in_the_time_that_is_left():
    game = Crowd(COMMON, wallet=True, timers=TIMERS | {"follow_ms": 700})
    game.begin("6h 9d 5s 8c", "ann", "bo")
    asked = game.table.due
    game.now_ms += 1000
    game.play("ann:double bo:stand")
    assert game.table.timer.duration_ms == 700
    game.now_ms += 200
    game.answer_for("ann", debited=False)
    assert (game.table.due.prompt, game.table.due.deadline_ms) == (asked.prompt, asked.deadline_ms)
    assert "the player cannot double" in message(game.decide("double", player="ann"))
    game.play("ann:hit")
    assert game.due == "CARD"


@pytest.mark.parametrize("waits", [1, 2])
def test_a_slow_wallet_holds_a_step_only_for_the_short_timer(waits):
    game = Crowd(COMMON, wallet=True, timers=TIMERS | {"follow_ms": 700})
    game.begin("6h 9d 5s 8c ann:double" + (" bo:stand" if waits == 1 else " timeout"), "ann", "bo")
    late = game.table.pending_debits()[0].id
    assert game.table.timer.duration_ms == 700
    events = game.wait()
    assert transfers(events) == [("rollback", "w3-back", 500, False)]
    assert {(each.choice, each.timed_out) for each in told(events, "chosen")} == {(pb.CHOICE_HIT, True)}
    assert game.due == "CARD"
    assert game.apply(wallet_answer={"wager": late, "debited": True}) == []


def large_round(players):
    game, names = Crowd(COMMON, wallet=True), [f"p{n:04}" for n in range(players)]
    for name in names:
        game.apply(wallet_answer={"wager": told(game.join(name), "wager")[0].id, "debited": True})
    game.begin("Th 9d 4s 8c")
    for name in names[:10]:
        game.decide("hit", player=name)
    game.wait()
    game.catch_up()
    game.play("6h timeout reveal end")
    game.catch_up()
    return game


def test_a_large_round_is_paid_a_page_at_a_time_and_nothing_public_grows_with_it():
    game = large_round(2 * PAGE + 100)
    pages = [events for _, events in game.records if told(events, "settled")]
    assert [len(told(events, "settled")) for events in pages] == [PAGE, PAGE, 100]
    assert "round_decided" in kinds(pages[0]) and "round_ended" in kinds(pages[-1])
    assert max(len(of(events, "player_event")) for _, events in game.records) == PAGE
    wins = [each for each in of(game.events, "transfer") if each.kind == pb.TRANSFER_KIND_WIN]
    assert len({win.id for win in wins if win.round_closed}) == len(wins) == 600
    (total,) = one(game.events, "round_ended").crowd
    assert (total.positions, total.staked, total.paid) == (600, 300_000, 10_000)

    def public_bytes(game):
        return sum(event.ByteSize() for event in seen_by(OUTSIDERS[1], game.events))

    assert public_bytes(game) < 1.2 * public_bytes(large_round(20))


def test_a_restart_in_the_middle_of_the_payouts_finishes_them():
    game = large_round(2 * PAGE + 1)
    for pages_left in (1, 2):
        again = Crowd(COMMON, wallet=True)
        again.table, again.records = Table("t"), game.records[:-pages_left]
        for input, _ in again.records:
            again.table.apply(input)
        assert again.table.snapshot() is None and reason(again.join("late")) == "UNAVAILABLE"
        again.start(reader_gap=True)
        again.catch_up()
        assert of(again.events, "transfer") == of(game.events, "transfer")
        assert again.due == "BETS" and again.table.snapshot() is not None
