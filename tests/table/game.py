"""A table with a clock, a journal and short names for its inputs."""

from google.protobuf import json_format

from cutcard import v1 as pb
from cutcard.blackjack.rules.options import make_rules
from cutcard.engines import CURRENT
from cutcard.table import Table, rules_to_proto
from cutcard.wording import fill

EUR = {"currency": "EUR", "min_bet": 1, "max_bet": 100_000, "min_side_bet": 1, "max_side_bet": 1000}
TIMERS = {"betting_ms": 15_000, "offers_ms": 8000, "decision_ms": 10_000, "wallet_ms": 3000}
OFFERS = {"insure": "INSURANCE", "even_money": "EVEN_MONEY", "surrender": "SURRENDER", "decline": "DECLINE"}


def settings(rules=None, timers=TIMERS, limits=(EUR,), engine=CURRENT.number, **more):
    rules = rules_to_proto(make_rules(rules or {}))
    return pb.Settings(rules=rules, engine=engine, timers=timers, limits=limits, **more)


def of(events, kind):
    return [getattr(event, kind) for event in events if event.WhichOneof("kind") == kind]


def one(events, kind):
    (found,) = of(events, kind)
    return found


def kinds(events):
    return [event.WhichOneof("kind") for event in events]


def codes(events):
    return [slip.code for slip in of(events, "irregularity")]


def reason(events):
    assert kinds(events) == ["refused"]
    return pb.Reason.Name(events[0].refused.refusal.reason).removeprefix("REASON_")


def nets(events):
    return {seat.seat: seat.net for seat in one(events, "round_ended").seats}


def transfers(events):
    """Each as (kind, its id less the round's, amount, round_closed)."""
    return [
        (
            pb.TransferKind.Name(each.kind).removeprefix("TRANSFER_KIND_").lower(),
            each.id.removeprefix(f"{each.round}-"),
            each.amount,
            each.round_closed,
        )
        for each in of(events, "transfer")
    ]


def as_dict(message):
    return json_format.MessageToDict(message, preserving_proto_field_name=True)


class Game:
    def __init__(self, rules=None, *, ready=True, **more):
        self.table = Table("t")
        self.settings = settings(rules, **more)
        self.now_ms = 1_000_000
        self.records = []
        self.start()
        if ready:
            self.send(sign_in={"dealer": "dee"})
            self.send(change_shoe={})

    @property
    def due(self):
        return pb.DueKind.Name(self.table.due.kind).removeprefix("DUE_KIND_")

    @property
    def sequence(self):
        return len(self.records)

    @property
    def events(self):
        return [event for _, events in self.records for event in events]

    def input(self, **kind):
        return pb.Input(sequence=self.sequence + 1, time_ms=self.now_ms, **kind)

    def apply(self, **kind):
        input = self.input(**kind)
        events = self.table.apply(input)
        self.records.append((input, events))
        return [fill(pb.Event.FromString(event.SerializeToString())) for event in events]

    def start(self, lineage="a", **more):
        return self.apply(start={"lineage": lineage, "settings": self.settings, **more})

    def send(self, **command):
        return self.apply(command=command)

    def bet(self, seat=1, amount=1000, **more):
        fields = {"round": self.table.round_id, "seat": seat, "player": f"p{seat}", "amount": amount}
        return self.send(place_bet=fields | more)

    def act(self, name):
        return self.send(act={"round": self.table.round_id, "act": f"ACT_{name.upper()}"})

    def decide(self, choice, **more):
        due = self.table.due
        fields = {"prompt": due.prompt, "player": f"p{due.seat}", "choice": f"CHOICE_{choice.upper()}"}
        return self.send(decide=fields | more)

    def card(self, card, **more):
        return self.apply(read={"kind": pb.READ_KIND_CARD, "card": card, **more})

    def wait(self):
        """Lets the running timer run out."""
        timer = self.table.timer
        self.now_ms = max(self.now_ms, timer.deadline_ms)
        return self.apply(timeout={"timer": timer.id})

    def wallet(self, debited=True, **more):
        """Answers the oldest debit."""
        wager = self.table.pending_debits()[0].id
        return self.apply(wallet_answer={"wager": wager, "debited": debited, **more})

    def _ruling(self, supervisor="sue", standing=None, answers=None, **kind):
        rule = {"ruling": {"supervisor": supervisor, "reason": "seen", **kind}, "halt": answers}
        return {"command": {"rule": rule}, "standing": standing}

    def rule(self, **kind):
        return self.apply(**self._ruling(**kind))

    def preview(self, **kind):
        return fill(self.table.preview(self.input(**self._ruling(**kind))))

    def read_of(self, card, nth=0):
        return [input.sequence for input, _ in self.records if input.read.card == card][nth]

    def hands(self):
        """The felt as the state shows it. Seat 0 is the dealer."""
        state = self.table.state()
        hands = {seat.seat: " | ".join(" ".join(hand.cards) for hand in seat.hands) for seat in state.seats}
        return hands | {0: " ".join(state.dealer_hand.cards) + (" ?" if state.dealer_hand.face_down else "")}

    def deal(self, tokens="", bets=None):
        """Takes the bets, closes the betting and plays the tokens."""
        for seat, amount in (bets or {1: 1000}).items():
            self.bet(seat, amount)
        while self.table.pending_debits():
            self.wallet()
        self.act("close_betting")
        return self.play(tokens)

    def play(self, tokens):
        """As in a round script, but nothing is implied, and a refusal fails the test."""
        events = []
        for token in tokens.split():
            events += self._token(token)
            assert not of(events, "refused"), (token, events[-1])
        return events

    def _token(self, token):
        match token.split(":"):
            case ["hit" | "stand" | "double" | "split" | "surrender"]:
                return self.decide(token)
            case ["peek" | "reveal" | "end" | "close_offers" | "cut_card" | "call_supervisor"]:
                return self.act(token)
            case ["resume" | "halt"]:
                return self.rule(**{token: {}})
            case ["void"]:
                return self.rule(void_round={})
            case ["timeout"]:
                return self.wait()
            case ["??"]:
                return self.apply(read={"kind": pb.READ_KIND_MISREAD})
            case ["gap"]:
                return self.apply(read={"kind": pb.READ_KIND_GAP})
            case [seat, offer]:
                fields = {"round": self.table.round_id, "seat": int(seat), "player": f"p{seat}"}
                return self.send(answer_offer=fields | {"offer": f"OFFER_{OFFERS[offer]}"})
        return self.card(token)
