"""Game protection and reports where there is a crowd, on seeded play at a real table."""

import json
from random import Random

import pytest
from click.testing import CliRunner

from cutcard import engines
from cutcard import v1 as pb
from cutcard.audit.reports import report
from cutcard.audit.reports.protection import Protection
from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.rules.cards import DECK, VALUE
from cutcard.blackjack.rules.options import PRESETS
from cutcard.cli.audit.report import report as report_command
from cutcard.journal.positions import positions_of
from cutcard.journal.store import RoundQuery
from cutcard.sim.direct.history import COUNTER, Play, Scribe, open_history
from cutcard.sim.people import TableView, act, command
from cutcard.sim.people.judgement import best_choice
from cutcard.table import Table, rules_to_proto
from tests.audit.reports.test_protection import COUNTERS, HONEST, flagged, play_shoe, tens

SEATS = {1: "partner", 2: "habit", 3: "book"}
CHEATS = {("partner", "poor_splits"), ("emptier", "failed_follows")}


class Room:
    """The partner splits low pairs for a whale who does not follow, and the emptier pays only for the
    follows that look good. Two look like them and are honest: a seat that splits low pairs whoever is behind,
    and a player whose wallet is often short.
    """

    def __init__(self, seed):
        self.protection, self.table, self.view = Protection(), Table("t"), TableView("t")
        self.rng, self.sequence, self.cards = Random(seed), 0, []
        self.strategy = analyse(PRESETS["classic"]).strategy
        settings = pb.Settings(
            engine=engines.CURRENT.number,
            rules=rules_to_proto(PRESETS["classic"]),
            limits=[pb.Limits(currency="EUR", min_bet=1, max_bet=10**6)],
            cut_card_after=300,
            assume_peek=True,
            assume_reveal=True,
            wallet=True,
        )
        self.apply(start=pb.Start(settings=settings))
        self.apply(command=command("sign_in", dealer="dealer"))

    def flagged_after(self, rounds):
        while self.view.rounds_ended < rounds:
            self.step(self.table.due)
        return {(flag.subject, flag.test) for flag in self.protection.findings().flags}

    def apply(self, **input):
        self.sequence += 1
        events = self.table.apply(pb.Input(sequence=self.sequence, **input))
        self.view.see(self.sequence, events)
        self.protection.take("t", events)
        for debit in self.table.pending_debits()[:1]:
            self.apply(wallet_answer=pb.WalletAnswer(wager=debit.id, debited=self.pays(debit.player)))

    def pays(self, player):
        if not self.view.dealer_hand.cards:
            return True
        if player == "emptier":
            first, second = self.view.hands[3][0].cards[0], self.view.dealer_hand.cards[0]
            return len(self.view.hands[3]) == 1 or first[0] == "A" or second[0] in "456"
        return player != "short" or self.rng.random() < 0.6

    def step(self, due):
        match due.kind:
            case pb.DUE_KIND_SHOE:
                self.cards = self.rng.sample(DECK * 8, 416)
                self.apply(command=command("change_shoe"))
            case pb.DUE_KIND_BETS:
                self.bet(due.round)
            case pb.DUE_KIND_CARD:
                self.apply(read=pb.Read(kind=pb.READ_KIND_CARD, card=self.cards.pop()))
            case pb.DUE_KIND_DECISION:
                choice = self.choice(due)
                self.apply(
                    command=command("decide", prompt=due.prompt, player=SEATS[due.seat], choice=choice)
                )
            case _:
                what = pb.ACT_CLOSE_OFFERS if due.kind == pb.DUE_KIND_OFFERS else pb.ACT_END
                self.apply(command=act(what, due.round))

    def bet(self, round):
        skips = pb.Behind(skip_splits=True)
        bets = [(seat, player, 100, None) for seat, player in SEATS.items()]
        bets += [(1, "whale", 5000, skips), (3, "emptier", 5000, pb.Behind()), (3, "short", 500, pb.Behind())]
        bets += [(2, "passer-by", 5000, skips)] * (self.rng.random() < 0.5)
        for seat, player, amount, behind in bets:
            bet = command("place_bet", round=round, seat=seat, player=player, amount=amount, behind=behind)
            self.apply(command=bet)
        self.apply(command=act(pb.ACT_CLOSE_BETTING, round))

    def choice(self, due):
        hands = self.view.hands[due.seat]
        cards, up_card = hands[due.hand - 1].cards, self.view.dealer_hand.cards[0]
        if due.seat < 3 and pb.CHOICE_SPLIT in due.choices and VALUE[cards[0]] in (2, 3, 6, 7):
            return pb.CHOICE_SPLIT
        return best_choice(self.strategy, due.choices, cards, up_card, split=len(hands) > 1, free=False)


def test_both_tricks_are_flagged_and_the_honest_players_who_look_like_them_are_not():
    assert Room(1).flagged_after(1200) == CHEATS


def test_a_counter_and_a_short_shoe_are_flagged_where_everyone_is_in_the_crowd():
    rng, protection, bettors = Random(1), Protection(), {"flat": HONEST["flat"], "ramp": COUNTERS["ramp"]}
    for number in range(15):
        for event in play_shoe(rng, f"s{number}", bettors, without=tens(60 * (number == 0))):
            for seat in event.round_ended.seats:
                protection.take("t", [pb.Event(player_event={"player": seat.player, "settled": seat})])
                event.round_ended.common.cards.extend(seat.hands[0].cards)
                event.round_ended.common.reads.extend(seat.hands[0].reads)
            if event.round_ended.seats:
                del event.round_ended.seats[:]
            protection.take("t", [event])
    assert flagged(protection) >= {("player", "ramp", "stakes"), ("shoe", "s0", "tens")}
    assert ("player", "flat", "stakes") not in flagged(protection)


@pytest.mark.parametrize("preset", ["classic", "unlimited"])
def test_a_report_has_the_crowds_money_its_counter_and_the_tips_apart(tmp_path, preset, monkeypatch):
    play = Play(
        rules=PRESETS[preset], players=("ann",), crowd=(COUNTER, "bo"), tip_rate=0.05, dealers=("dee",)
    )
    with open_history(str(tmp_path)) as (store, signer):
        scribe = Scribe(store, signer, "t1", play)
        scribe.play(150)
        entries = store.rounds(RoundQuery(), 150)
        counter = [each for entry in entries for each in positions_of(store, entry, COUNTER)]
        answer = report.latest(store, RoundQuery(), 1000)
        monkeypatch.setattr(report, "MAX_POSITIONS", 6)
        cut = report.latest(store, RoundQuery(), 1000)
    parts = [part for result in scribe.results for part in (*result.seats, *result.crowd)]
    tips = sum(total.amount for result in scribe.results for total in result.tips)
    [money] = answer.currencies
    assert (money.staked, money.paid) == (sum(p.staked for p in parts), sum(p.paid for p in parts))
    assert [(total.dealer, total.amount) for total in answer.tips] == [("dee", tips)]
    assert (cut.rounds, cut.truncated) == (3 if preset == "classic" else 2, True)

    printed = CliRunner().invoke(report_command, ["--data", str(tmp_path), "--by", "player", "--json"])
    found = json.loads(printed.stdout)
    [line] = (line for line in found["money"] if line["player"] == COUNTER)
    assert (line["rounds"], line["house"]) == (150, -sum(each.net for each in counter))
    assert [line["amount"] for line in found["tips"]] == [tips] != [0]
    assert found["protection"]["shoes"] > 0 < found["protection"]["players"]
