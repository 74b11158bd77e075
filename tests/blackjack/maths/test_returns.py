"""The solver's short cuts against brute force: every card dealt in its real order, the hole card first."""

from functools import cache
from itertools import product

import pytest

from cutcard.blackjack.maths.returns import NO_CARDS, Cell, Returns
from cutcard.blackjack.rules.options import make_rules


def points(cards):
    return sum(cards) + 10 if 1 in cards and sum(cards) <= 11 else sum(cards)


def draws(shoe):
    for index, left in enumerate(shoe):
        if left:
            yield index + 1, left / sum(shoe), (*shoe[:index], left - 1, *shoe[index + 1 :])


@cache
def dealer_totals(hard, ace, shoe, hits_soft_17):
    soft = ace and hard <= 11
    best = hard + 10 * soft
    if best > 17 or (best == 17 and not (soft and hits_soft_17)):
        return {min(best, 23): 1.0}
    totals = dict.fromkeys(range(17, 24), 0.0)
    for card, chance, rest in draws(shoe):
        for total, share in dealer_totals(hard + card, ace or card == 1, rest, hits_soft_17).items():
            totals[total] += chance * share
    return totals


def brute_force(rules, pair, up, act):
    """After `act` the player splits whenever allowed, doubles on 11 if allowed, and hits under 13."""
    shoe = tuple(rules.decks * (16 if card == 10 else 4) - (*pair, up).count(card) for card in range(1, 11))
    peeks = up in {"peek_ace_ten": (1, 10), "peek_ace": (1,)}.get(rules.hole_card, ())

    split, free_split = act == "split", rules.free_split and pair[0] != 10

    @cache
    def play(hole, shoe, done, hand, next_act, waiting):
        """`done` has each finished hand's total (0 for a Charlie), and its paid and free stakes."""
        if len(hand) == 1 or next_act in ("double", "hit"):
            frees = rules.free_double and 9 <= points(hand) <= 11
            after = "" if next_act != "double" else "doubled free" if frees else "doubled"
            return sum(p * play(hole, rest, done, (*hand, c), after, waiting) for c, p, rest in draws(shoe))
        aces = split and hand[0] == 1
        room = len(done) + 1 + waiting < rules.max_hands
        if split and hand == pair and room and (rules.resplit_aces or not aces):
            return play(hole, shoe, done, hand[:1], "", waiting + 1)
        charlie = len(hand) == rules.charlie and points(hand) <= 21
        if not (next_act or charlie) and points(hand) < 13 and (rules.hit_split_aces or not aces):
            doubles = len(hand) == 2 and points(hand) == 11 and rules.double_after_split
            return play(hole, shoe, done, hand, "double" if doubles else "hit", waiting)
        free = bool(done and free_split) + (next_act == "doubled free")
        total = 0 if charlie else max(points(hand), 16)
        done = tuple(sorted((*done, (total, 1 + bool(next_act) - free, free))))
        return play(hole, shoe, done, pair[:1], "", waiting - 1) if waiting else settle(hole, shoe, done)

    def settle(hole, shoe, done):
        charlies = sum(not mine for mine, _, _ in done)
        if points((up, hole)) == 21:
            lost = sum(paid for mine, paid, _ in done if mine)
            return charlies - (min(lost, 1) if rules.dealer_blackjack_takes == "original" else lost)
        totals = dealer_totals(up + hole, 1 in (up, hole), shoe, rules.soft_17 == "hit")
        return charlies + sum(
            chance * {1: paid + free, 0: 0, -1: -paid}[against(mine, total)]
            for total, chance in totals.items()
            for mine, paid, free in done
            if mine
        )

    def against(mine, total):
        if mine <= 21 and total == 22 and rules.dealer_22 == "push":
            return 0
        return -1 if mine > 21 else 1 if total > 21 else (mine > total) - (mine < total)

    def given(hole, shoe):
        blackjack = points((up, hole)) == 21
        if blackjack and peeks:
            return -1
        if act == "surrender":
            return -1 if blackjack and rules.surrender == "late" else -0.5
        return play(hole, shoe, (), pair[:1], "", 1) if split else play(hole, shoe, (), pair, act, 0)

    return sum(chance * given(hole, rest) for hole, chance, rest in draws(shoe))


@pytest.mark.parametrize(
    ("changes", "pair", "up", "act"),
    [
        ("max_hands=4 resplit_aces=true", (1, 1), 10, "split"),
        ("max_hands=3 resplit_aces=true hole_card=peek_ace_ten", (1, 1), 10, "split"),
        ("max_hands=4", (1, 1), 1, "split"),
        ("hit_split_aces=true", (1, 1), 9, "split"),
        ("max_hands=3 dealer_blackjack_takes=original", (10, 10), 10, "split"),
        ("double_after_split=true hole_card=none", (9, 9), 10, "split"),
        ("soft_17=hit hole_card=no_peek", (6, 5), 1, "double"),
        ("dealer_blackjack_takes=original", (10, 4), 10, "double"),
        ("soft_17=hit", (2, 3), 1, "hit"),
        ("", (10, 2), 10, "hit"),
        ("surrender=late", (10, 6), 10, "surrender"),
        ("surrender=in_turn", (10, 6), 10, "surrender"),
        ("surrender=in_turn", (10, 6), 1, "surrender"),
        ("surrender=early hole_card=none", (10, 6), 1, "surrender"),
        ("charlie=5", (2, 2), 10, "hit"),
        ("charlie=5", (2, 2), 1, "hit"),
        ("charlie=5 dealer_blackjack_takes=original", (2, 2), 10, "hit"),
        ("free_double=true dealer_22=push", (6, 5), 10, "double"),
        ("free_double=true dealer_22=push", (6, 6), 7, "double"),
        ("free_split=true max_hands=4 resplit_aces=true dealer_22=push", (1, 1), 10, "split"),
        ("free_split=true free_double=true double_after_split=true", (9, 9), 10, "split"),
        ("free_split=true double_after_split=true dealer_blackjack_takes=original", (9, 9), 10, "split"),
    ],
)
def test_an_act_returns_what_brute_force_finds(changes, pair, up, act):
    # One deck, where each card that has gone matters most.
    rules = make_rules({"decks": 1, **dict(change.split("=") for change in changes.split())})
    returns = Returns(rules, up)
    for total in range(4, 21):
        plan = ("double", "hit") if total == 11 else ("hit",) if total < 13 else ("stand",)
        for soft, cards, free in product((False, True), range(2, 7), (False, True)):
            returns.plans[Cell(total, soft, cards, free)] = plan
    hand = NO_CARDS.take(pair[0]).take(pair[1])
    solved = getattr(returns, act)(hand) - returns.fixed_loss(hand)
    assert solved == pytest.approx(brute_force(rules, pair, up, act), abs=5e-5)
