"""The simulator: its play through the real table, its arithmetic, and its use of several cores."""

from dataclasses import replace
from itertools import chain, repeat
from random import Random
from statistics import fmean, stdev

import pytest

from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.rules.cards import DECK, VALUE
from cutcard.blackjack.rules.hands import is_blackjack, total
from cutcard.blackjack.rules.options import OPTIONS, PRESETS, Rules, make_rules
from cutcard.sim.direct import simulate as simulator
from cutcard.sim.direct.heads_up import BET, HeadsUp
from cutcard.sim.direct.simulate import Sums, simulate

CHARLIE = "charlie"


class Stacked:
    """Stands for chance: makes a fresh shoe give these cards."""

    def __init__(self, decks, cards):
        self.shoe, self.cards = list(DECK * decks), cards

    def random(self):
        size, place = len(self.shoe), self.shoe.index(self.cards.pop(0))
        self.shoe[place] = self.shoe[-1]
        self.shoe.pop()
        return (place + 0.5) / size


@pytest.mark.parametrize(
    ("rules", "cards", "bets"),
    [
        (PRESETS["american"], "As 9d Kc 7h", 1.5),
        (PRESETS["american"], "Ts Ad 6c 7h", -0.5),
        (PRESETS["american"], "Ts Ad 9c Kh", -1),
        # Against 18: 8 3 doubles to 21 and wins two bets, 8 9 loses, and 8 K pushes.
        (PRESETS["american"], "8s 6d 8c Th 8d 3c Tc 9s Kd 2h", 1),
        (PRESETS["european"], "As Td Ac 9h 9s Ad", -2),
        (make_rules({"decks": 1, "max_hands": 1, "surrender": "early"}), "Ts Ad 3c Kh", -0.5),
    ],
)
def test_a_round_is_played_by_the_chart_and_paid_by_the_table(rules, cards, bets):
    chance = Stacked(rules.decks, cards.split())
    game = HeadsUp(rules, analyse(rules).strategy, chance, cut_card=False)
    assert list(game.shoes(1)) == [(1, bets * BET)]
    assert chance.cards == []


def plain_round(rules, strategy, draw):
    """The player's net in bets, by the rule book and with none of the table's code."""
    first, dealer = [draw()], [draw()]
    first.append(draw())
    if rules.hole_card != "none":
        dealer.append(draw())
    up = dealer[0]
    peeks = VALUE[up] in {"peek_ace_ten": (1, 10), "peek_ace": (1,)}.get(rules.hole_card, ())
    if peeks and rules.surrender == "early" and strategy.surrenders_early(first, up):
        return -0.5
    natural = is_blackjack(first)
    if peeks and is_blackjack(dealer):
        return 0 if natural else -1
    hands = plain_turns(rules, strategy, draw, first, up)
    while total(dealer).points < 17 or (total(dealer) == (17, True) and rules.soft_17 == "hit"):
        dealer.append(draw())
    if natural:
        return 0 if is_blackjack(dealer) else {"3:2": 1.5, "6:5": 1.2}[rules.blackjack_pays]
    if not hands:
        return -1 if is_blackjack(dealer) and rules.surrender == "late" else -0.5
    won = sum(mine == CHARLIE for mine, _, _ in hands)
    hands = [hand for hand in hands if hand[0] != CHARLIE]
    if is_blackjack(dealer):
        lost = sum(paid for _, paid, _ in hands)
        return won - (min(lost, 1) if rules.dealer_blackjack_takes == "original" else lost)
    theirs = total(dealer).points
    for mine, paid, free in hands:
        if mine > 21 or mine < theirs <= 21:
            won -= paid
        elif mine != theirs and (theirs, rules.dealer_22) != (22, "push"):
            won += paid + free
    return won


def plain_turns(rules, strategy, draw, first, up):
    """Each hand's total with its paid and free stakes, or none for a surrender."""
    doubles = {"any": range(21), "9-11": (9, 10, 11), "10-11": (10, 11)}[rules.double_on]
    waiting, played = [first], []
    while waiting:
        hand, act = waiting.pop(0), None
        given = [bool(played) and rules.free_split and VALUE[hand[0]] != 10]
        while total(hand).points < 21 and len(hand) != rules.charlie and act not in ("stand", "double"):
            if len(hand) == 1:
                hand.append(draw())
                continue
            count, two = 1 + len(waiting) + len(played), len(hand) == 2
            aces = count > 1 and VALUE[hand[0]] == 1
            pair = two and VALUE[hand[0]] == VALUE[hand[1]]
            free = rules.hit_split_aces or not aces
            legal = {
                "stand": True,
                "hit": free,
                "double": free
                and two
                and total(hand)[0] in doubles
                and (count == 1 or rules.double_after_split),
                "split": pair and count < rules.max_hands and (rules.resplit_aces or not aces),
                "surrender": two and count == 1 and rules.surrender != "none",
            }
            act = strategy.choose(
                hand, up, [each for each in legal if legal[each]], split=count > 1, free=given[0]
            )
            if act == "surrender":
                return []
            if act == "split":
                waiting.insert(0, [hand.pop()])
                if rules.split_deal == "both_first":
                    hand.append(draw())
                    waiting[0].append(draw())
            elif act != "stand":
                if act == "double":
                    given.append(rules.free_double and total(hand).points in (9, 10, 11))
                hand.append(draw())
        charlie = len(hand) == rules.charlie and total(hand).points <= 21
        played.append((CHARLIE if charlie else total(hand).points, given.count(False), given.count(True)))
    return played


class Watched(HeadsUp):
    def _play_round(self):
        self.dealt = []
        return super()._play_round()

    def _deal(self):
        self.dealt.append(super()._deal())
        return self.dealt[-1]


def check_against_the_rule_book(rules, strategy, rng, rounds):
    game = Watched(rules, strategy, rng, cut_card=False)
    for _, net in game.shoes(rounds):
        # The table draws nothing for the dealer when that can change nothing.
        cards = chain(game.dealt, repeat("9c"))
        assert net == round(plain_round(rules, strategy, cards.__next__) * BET), (rules, game.dealt)


def test_under_any_mix_of_rules_each_round_nets_what_the_rule_book_says():
    # Another game's chart is not the best one, but asks for every act whether or not it is allowed.
    rng, strategy = Random(1), analyse(PRESETS["american"]).strategy
    for _ in range(30):
        rules = Rules(**{key: rng.choice(values) for key, values in OPTIONS.items() if key != "seating"})
        check_against_the_rule_book(rules, strategy, rng, 60)


def test_a_seed_gives_the_same_figures_on_any_number_of_cores():
    rounds, progress = simulator.BATCH_ROUNDS + 100, []
    one = simulate(PRESETS["live"], rounds, 7, workers=1, on_progress=progress.append)
    two = simulate(PRESETS["live"], rounds, 7, workers=2)
    assert (one.workers, two.workers, one.shoes, progress[-1]) == (1, 2, rounds, rounds)
    assert replace(two, workers=1, rounds_per_second=one.rounds_per_second) == one
    assert one.standard_error_percent == pytest.approx(112 / rounds**0.5, rel=0.05)
    assert one.house_edge_percent == pytest.approx(0.797, abs=3 * one.standard_error_percent)


def test_with_a_fresh_shoe_the_error_is_that_of_a_plain_mean():
    nets = [1, -1, -1, 1.5, 0, -2, -0.5]
    sums = Sums.over((1, int(net * BET)) for net in nets)
    assert sums.house_edge_percent == pytest.approx(-100 * fmean(nets))
    assert sums.standard_error_percent == pytest.approx(100 * stdev(nets) / len(nets) ** 0.5)
    assert Sums.over([(40, BET)]).standard_error_percent is None


def test_the_error_is_right_when_the_rounds_of_a_shoe_depend_on_each_other():
    rng = Random(1)

    def shoe():
        rounds = rng.randint(5, 15)
        return rounds, rounds * rng.choice((BET, -BET, -BET))

    runs = [Sums.over(shoe() for _ in range(100)) for _ in range(400)]
    seen = stdev(run.house_edge_percent for run in runs)
    assert fmean(run.standard_error_percent for run in runs) == pytest.approx(seen, rel=0.1)
