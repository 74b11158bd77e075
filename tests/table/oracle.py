"""A second blackjack, written as one straight run of a round and sharing no logic with the table.

It plays at random, and keeps the tokens, the nets and the slips that the table should find.
"""

from collections import Counter
from dataclasses import dataclass

from cutcard.blackjack.rules.cards import DECK
from cutcard.blackjack.rules.options import OPTIONS

POINTS = dict(zip("A23456789TJQK", (11, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10), strict=True))


def random_rules(random):
    return {key: random.choice(values) for key, values in OPTIONS.items() if key != "seating"}


def count(cards):
    """The total, and whether it is soft."""
    points, aces = sum(POINTS[card[0]] for card in cards), sum(card[0] == "A" for card in cards)
    while points > 21 and aces:
        points, aces = points - 10, aces - 1
    return points, aces > 0


def side_odds(first, second, up):
    """For perfect pairs and for 21+3: the odds, or -1 for a loss."""
    pair = -1
    if first[0] == second[0]:
        pair = 25 if first == second else 12 if {first[1], second[1]} in ({"h", "d"}, {"s", "c"}) else 6
    low, middle, high = sorted("23456789TJQKA".index(card[0]) for card in (first, second, up))
    flush = len({first[1], second[1], up[1]}) == 1
    if low == high:
        return pair, 100 if flush else 30
    if (low + 1, low + 2) == (middle, high) or (low, middle, high) == (0, 1, 12):
        return pair, 40 if flush else 10
    return pair, 5 if flush else -1


class Cards:
    """A shoe that favours a few ranks, so that splits, blackjacks and offers come up often."""

    def __init__(self, random, decks):
        self.random, self.decks, self.gone = random, decks, Counter()
        self.favoured = random.choice(["A", "AT", "AAK8", "8", "2A6", "56T", "TK", "A23456789T"])

    def draw(self):
        while True:
            card = self.random.choice(DECK)
            if self.random.random() < 0.5:
                card = self.random.choice(self.favoured) + card[1]
            if self.gone[card] < self.decks:
                self.gone[card] += 1
                return card


@dataclass
class Hand:
    cards: list
    stakes: int = 1
    free: int = 0


class Round:
    def __init__(self, random, rules, cards, slip_rate=0.0):
        self.random, self.rules, self.cards, self.slip_rate = random, rules, cards, slip_rate
        seats = sorted(random.sample(range(1, 8), random.randint(1, 2 if rules["decks"] < 3 else 7)))
        self.bets = {seat: random.choice((1, 3, 505, 1000, 9999)) for seat in seats}
        self.side_bets = {seat: (random.randint(1, 99), 7) for seat in seats if random.random() < 0.3}
        self.tokens, self.codes = [], []
        self.hands = {seat: [Hand([])] for seat in seats}
        self.took, self.dealer = {}, []
        self.held, self.strays, self.face_down, self.hole_token = None, 0, False, None
        self.peek_to_come = self.turns_over = self.complete = False

        self._deal()
        self._offers()
        if not self._peek():
            for seat in seats:
                self._turn(seat)
        self._dealer()
        self.nets = {seat: self._net(seat, self.dealer) + self.side_nets.get(seat, 0) for seat in seats}

    def _card(self):
        card, self.held = self.held, None
        if card is None:
            self._maybe_slip(card_due=True)
            card = self.cards.draw()
            self.tokens.append(card)
        return card

    def _deal(self):
        for (hand,) in self.hands.values():
            hand.cards.append(self._card())
        self.dealer.append(self._card())
        for (hand,) in self.hands.values():
            hand.cards.append(self._card())
        if self.rules["hole_card"] != "none":
            self.dealer.append(self._card())
            self.face_down, self.hole_token = True, len(self.tokens) - 1
        self.up = POINTS[self.dealer[0][0]]
        self.peek_to_come = self.up in {"peek_ace_ten": (10, 11), "peek_ace": (11,)}.get(
            self.rules["hole_card"], ()
        )
        self.side_nets = {}
        for seat, (pair, three) in self.side_bets.items():
            odds = side_odds(*self.hands[seat][0].cards, self.dealer[0])
            self.side_nets[seat] = pair * odds[0] + three * odds[1]

    def _natural(self, seat):
        hands = self.hands[seat]
        return len(hands) == 1 and len(hands[0].cards) == 2 and count(hands[0].cards)[0] == 21

    def _charlie(self, hand):
        return len(hand.cards) == self.rules["charlie"] and count(hand.cards)[0] <= 21

    def _offers(self):
        silent = False
        for seat in self.random.sample(list(self.bets), len(self.bets)):
            open_offers = {
                "insure": self.up == 11 and self.rules["insurance"],
                "even_money": self.up == 11 and self.rules["even_money"] and self._natural(seat),
                "surrender": self.peek_to_come
                and self.rules["surrender"] == "early"
                and not self._natural(seat),
            }
            if offered := [name for name, is_open in open_offers.items() if is_open]:
                if offer := self.random.choice([*offered, None]):
                    self.took[seat] = {offer}
                    self.tokens.append(f"{seat}:{offer}")
                silent |= offer is None
        if silent:
            self.tokens.append("close_offers")

    def _peek(self):
        if not self.peek_to_come:
            return False
        self._maybe_slip()
        if self.peek_to_come:
            self.tokens.append("peek")
        self.peek_to_come = False
        return count(self.dealer)[0] == 21

    def _choices(self, hands, hand):
        rules, points, two = self.rules, count(hand.cards)[0], len(hand.cards) == 2
        aces = len(hands) > 1 and hand.cards[0][0] == "A"
        pair = two and POINTS[hand.cards[0][0]] == POINTS[hand.cards[1][0]]
        split = (
            ["split"] * 4 * (pair and len(hands) < rules["max_hands"] and (rules["resplit_aces"] or not aces))
        )
        if points >= 21 or self._charlie(hand) or (aces and not rules["hit_split_aces"] and not split):
            return []
        if aces and not rules["hit_split_aces"]:
            return ["stand", "timeout", *split]
        least = {"any": 0, "9-11": 9, "10-11": 10}[rules["double_on"]]
        double = (
            two and (not least or least <= points <= 11) and (len(hands) == 1 or rules["double_after_split"])
        )
        surrender = two and len(hands) == 1 and rules["surrender"] != "none"
        return ["hit", "stand", "timeout", *split] + ["double"] * double + ["surrender"] * surrender

    def _turn(self, seat):
        hands = self.hands[seat]
        if self.took.get(seat, set()) & {"even_money", "surrender"}:
            return
        for place, hand in enumerate(hands):
            while True:
                if len(hand.cards) == 1:
                    hand.cards.append(self._card())
                choices = self._choices(hands, hand)
                if not choices:
                    break
                self._maybe_slip()
                choice = self.random.choice(choices)
                self.tokens.append(choice)
                if choice == "timeout":
                    choice = "hit" if count(hand.cards)[0] < 12 else "stand"
                if choice == "split":
                    free = self.rules["free_split"] and hand.cards[0][0] not in "TJQK"
                    hands.insert(place + 1, Hand([hand.cards.pop()], int(not free), int(free)))
                    if self.rules["split_deal"] == "both_first":
                        hand.cards.append(self._card())
                        hands[place + 1].cards.append(self._card())
                if choice == "double":
                    free = self.rules["free_double"] and count(hand.cards) in {
                        (n, False) for n in (9, 10, 11)
                    }
                    hand.stakes, hand.free = hand.stakes + (not free), hand.free + free
                if choice in ("hit", "double"):
                    hand.cards.append(self._card())
                if choice == "surrender":
                    self.took.setdefault(seat, set()).add("surrender")
                if choice not in ("hit", "split"):
                    break

    def _dealer(self):
        self.turns_over = True
        if self.face_down:
            self._maybe_slip()
            self.tokens.append("reveal")
            self.face_down = False
        live = any(
            count(hand.cards)[0] <= 21 and not self._charlie(hand)
            for seat, hands in self.hands.items()
            for hand in hands
            if not self._natural(seat) and not self.took.get(seat, set()) & {"even_money", "surrender"}
        )
        while live and (
            count(self.dealer)[0] < 17
            or (count(self.dealer) == (17, True) and self.rules["soft_17"] == "hit")
        ):
            self.dealer.append(self._card())
        matters = any(self._net(seat, ["As", "Ks"]) != self._net(seat, ["Ts", "9s"]) for seat in self.bets)
        if len(self.dealer) == 1 and self.up >= 10 and matters:
            self.dealer.append(self._card())
        self.complete = True
        self._maybe_slip()
        self.tokens.append("end")

    def _net(self, seat, dealer):
        bet, took, points = self.bets[seat], self.took.get(seat, ()), count(dealer)[0]
        natural = points == 21 and len(dealer) == 2
        insurance = ("insure" in took) * (bet // 2) * (2 if natural else -1)
        if "even_money" in took:
            return bet
        if "surrender" in took:
            return insurance - bet + (0 if natural and self.rules["surrender"] == "late" else bet // 2)
        if self._natural(seat):
            return insurance + (
                0 if natural else bet * {"3:2": 15, "6:5": 12}[self.rules["blackjack_pays"]] // 10
            )
        won = lost = 0
        for hand in self.hands[seat]:
            own = count(hand.cards)[0]
            sign = -1 if natural or own > 21 else 1 if points > 21 else (own > points) - (own < points)
            if own <= 21 and points == 22 and self.rules["dealer_22"] == "push":
                sign = 0
            if sign > 0 or self._charlie(hand):
                won += bet * (hand.stakes + hand.free)
            elif sign < 0:
                lost += bet * hand.stakes
        if natural and self.rules["dealer_blackjack_takes"] == "original":
            lost = min(lost, bet)
        return insurance + won - lost

    def _maybe_slip(self, card_due=False):
        while self.random.random() < self.slip_rate:
            slips = [("misread", "?? resume"), ("reader_gap", "gap resume")]
            if not self.peek_to_come:
                slips.append(("wrongful_peek", "peek"))
            if not self.face_down:
                slips.append(("wrongful_reveal", "reveal"))
            elif not self.turns_over:
                slips.append(("early_reveal", "reveal resume"))
            if not self.complete:
                slips.append(("underdraw" if card_due and self.turns_over else "early_end", "end"))
            if spent := [card for card, gone in self.cards.gone.items() if gone == self.cards.decks]:
                slips.append(("impossible_card", f"{self.random.choice(spent)} resume"))
            if not card_due:
                code = "overdraw" if self.complete else "missed_peek" if self.peek_to_come else "early_draw"
                slips += [(code, None)] * 3
            code, tokens = self.random.choice(slips)
            self.codes.append(code)
            self.tokens += tokens.split() if tokens else self._extra_card()
            if code == "early_reveal":
                self.face_down = self.peek_to_come = False
                return

    def _extra_card(self):
        card = self.cards.draw()
        if self.complete:
            return [card]
        self.strays += 1
        if self.strays > 1:
            return [card, "resume"]
        if self.turns_over or self.rules["stray_card"] == "next_card":
            self.held = card
        return [card]

    def script(self, scripted):
        implied = {"close_offers"} | (set() if scripted else {"peek", "reveal", "end"})
        return {
            "rules": self.rules,
            "bets": self.bets,
            "side_bets": {seat: {"perfect_pairs": a, "21+3": b} for seat, (a, b) in self.side_bets.items()},
            "dealer": "scripted" if scripted else "faultless",
            "play": " ".join(token for token in self.tokens if token not in implied),
        }

    def begin_on(self, game):
        for seat, amount in self.bets.items():
            pairs, three = self.side_bets.get(seat, (0, 0))
            game.bet(seat, amount, perfect_pairs=pairs, twenty_one_plus_three=three)
        game.act("close_betting")
