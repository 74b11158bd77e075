"""Seeded play at a real table, by honest players and by players who are told the hole card."""

from collections import Counter
from random import Random

from cutcard import engines
from cutcard import v1 as pb
from cutcard.audit.reports.protection import Protection
from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.rules.cards import DECK, VALUE
from cutcard.blackjack.rules.hands import total
from cutcard.blackjack.rules.options import PRESETS
from cutcard.sim.people import TableView, act, command
from cutcard.sim.people.judgement import best_choice
from cutcard.table import Table, rules_to_proto

DEALERS = ("ada", "bea", "cy", "dot")
SHIFT_ROUNDS = 25
HONEST = ("book", "sloppy", "always_insures", "counter")
# `blatant` will hit 19 against 20. `careful` never hits 17. `insurer` only insures. `told_tens` learns only
# whether it is a ten. `now_and_then` is sloppy, and is careful in one round of four. `partner` is sloppy, and
# is careful when ada deals.
CHEATS = ("blatant", "careful", "insurer", "told_tens", "now_and_then", "partner")


class Room:
    def __init__(self, seed, players, rules=PRESETS["classic"], *, continuous=False, protection=None):
        self.protection, self.table, self.view = protection or Protection(), Table("t"), TableView("t")
        self.rng, self.sequence, self.rules, self.continuous = Random(seed), 0, rules, continuous
        self.players, self.dealer, self.cards, self.hole, self.told = players, "", [], "", False
        self.strategy = analyse(rules).strategy
        settings = pb.Settings(
            engine=engines.CURRENT.number,
            rules=rules_to_proto(rules),
            limits=[pb.Limits(currency="EUR", min_bet=1, max_bet=10**6)],
            cut_card_after=0 if continuous else min(rules.decks * 39, rules.decks * 52 - 36),
            continuous_shuffler=continuous,
            assume_peek=True,
            assume_reveal=True,
        )
        self.apply(start=pb.Start(settings=settings))

    def flags_after(self, rounds):
        while self.view.rounds_ended < rounds:
            self.step(self.table.due)
        return [flag for flag in self.protection.findings().flags if flag.test.startswith("hole_card")]

    def apply(self, **input):
        self.sequence += 1
        events = self.table.apply(pb.Input(sequence=self.sequence, **input))
        assert not any(event.HasField("refused") for event in events), events
        self.view.see(self.sequence, events)
        self.protection.take("t", events, self.rules.decks)

    def step(self, due):
        dealer = DEALERS[self.view.rounds_ended // SHIFT_ROUNDS % len(DEALERS)]
        if dealer != self.dealer:
            self.dealer = dealer
            self.apply(command=command("sign_in", dealer=dealer))
            return
        match due.kind:
            case pb.DUE_KIND_SHOE:
                self.shuffle()
                self.apply(command=command("change_shoe"))
            case pb.DUE_KIND_BETS:
                self.bet(due.round)
            case pb.DUE_KIND_CARD:
                card = self.cards.pop()
                self.hole = card if due.face_down else self.hole
                self.apply(read=pb.Read(kind=pb.READ_KIND_CARD, card=card))
            case pb.DUE_KIND_OFFERS:
                for seat, name in self.places():
                    if self.view.dealer_hand.cards[0][0] == "A" and self.insures(name):
                        self.ask("answer_offer", name, round=due.round, seat=seat, offer=pb.OFFER_INSURANCE)
                if self.table.due.kind == pb.DUE_KIND_OFFERS:
                    self.apply(command=act(pb.ACT_CLOSE_OFFERS, due.round))
            case pb.DUE_KIND_DECISION:
                for name, hands, number, choices in self.asked(due):
                    self.ask(
                        "decide", name, prompt=due.prompt, choice=self.choice(name, hands, number, choices)
                    )
            case _:
                self.apply(command=act(pb.ACT_END, due.round))

    def ask(self, what, name, **fields):
        self.apply(command=command(what, player=name, **fields))

    def shuffle(self):
        self.cards = self.rng.sample(DECK * self.rules.decks, 52 * self.rules.decks)

    def places(self):
        return [(1 if self.rules.common else seat, name) for seat, name in enumerate(self.players, 1)]

    def bet(self, round):
        if self.continuous:
            self.shuffle()
        self.told, self.paths = self.rng.random() < 0.25, dict.fromkeys(self.players, "")
        for seat, name in self.places():
            self.ask("place_bet", name, round=round, seat=seat, amount=100)
        self.apply(command=act(pb.ACT_CLOSE_BETTING, round))

    def asked(self, due):
        if not self.rules.common:
            return [(self.players[due.seat - 1], self.view.hands[due.seat], due.hand, due.choices)]
        on = {path.name: path for path in due.paths}
        paths = ((name, on.get(self.paths[name])) for name in self.players)
        return [(name, path.hands, path.hand, path.choices) for name, path in paths if path]

    def knows(self, name):
        sometimes = {"now_and_then": self.told, "partner": self.dealer == DEALERS[0]}
        return sometimes.get(name, name in CHEATS)

    def share(self, *values):
        """Of the cards that nobody has seen: what a perfect counter knows."""
        unseen = Counter(VALUE[card] for card in (*self.cards, self.hole))
        return sum(unseen[value] for value in values) / unseen.total()

    def insures(self, name):
        if self.knows(name):
            return VALUE[self.hole] == 10
        if name == "counter":
            return self.share(10) > 1 / 3
        return name == "always_insures" or (name != "book" and self.rng.random() < 0.3)

    def choice(self, name, hands, number, choices):
        cards, up_card = hands[number - 1].cards, self.view.dealer_hand.cards[0]
        choice = best_choice(self.strategy, choices, cards, up_card, split=len(hands) > 1, free=False)
        points, soft = total(cards)
        stiff = 12 <= points <= 16 and not soft
        if self.knows(name) and name != "insurer":
            choice = self.cheat(name, points, soft, up_card) or choice
        elif name == "counter" and stiff and VALUE[up_card] == 10 and self.share(2, 3, 4, 5, 6) > 0.42:
            # No counter plays so, since this is the way to be right about the hole card most often.
            choice = pb.CHOICE_STAND
        elif name in ("sloppy", "now_and_then", "partner") and stiff and self.rng.random() < 0.2:
            choice = self.rng.choice((pb.CHOICE_HIT, pb.CHOICE_STAND))
        choice = choice if choice in choices else pb.CHOICE_HIT if points < 12 else pb.CHOICE_STAND
        choice = choice if choice in choices else choices[0]
        self.paths[name] += " HSDPR"[choice]
        return choice

    def cheat(self, name, points, soft, up_card):
        if name == "told_tens":
            no_ten = VALUE[self.hole] != 10 and VALUE[up_card] == 10
            return pb.CHOICE_STAND if no_ten and 14 <= points <= 16 and not soft else None
        dealer = total([up_card, self.hole])
        if 12 <= dealer.points <= 16 and not dealer.soft and not soft:
            return pb.CHOICE_STAND if points >= 12 else pb.CHOICE_DOUBLE if points >= 9 else None
        if dealer.points >= 17 and points < (dealer.points if name == "blatant" else 17):
            return pb.CHOICE_HIT
        return None
