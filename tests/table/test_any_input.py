"""Any input at any moment: a seeded walk through the table's states that checks its invariants."""

from collections import Counter
from random import Random

import pytest

from cutcard import v1 as pb
from cutcard.blackjack.round.phases import PHASES
from cutcard.blackjack.rules.cards import DECK
from cutcard.table import PHASES_BY_KIND, Table
from tests.table.game import EUR, Game, kinds, of, settings
from tests.table.oracle import random_rules

CLOCKS = ("betting", "offers", "decision", "wallet", "overdue", "idle_seat", "assumed_end")
SWITCHES = ("assume_peek", "assume_reveal", "assume_end", "dealer_entry")


class Walk:
    def __init__(self, seed):
        self.random = random = Random(seed)
        self.wallet = random.random() < 0.6
        self.game = Game(ready=False, **self.options())
        self.twin = Table("t")
        self.checked = 0
        self.results = {}
        # The wallet's books: every transfer, and the debits that it refused outright.
        self.transfers = {}
        self.untaken = set()
        self.seen = Counter()
        self.phase = None
        self.proposals = []

    def options(self):
        random = self.random
        return {
            "rules": random_rules(random) | {"decks": random.choice((1, 2, 8))},
            "timers": {f"{name}_ms": random.choice((0, 500, 9000)) for name in CLOCKS},
            "limits": [
                EUR | random.choice(({}, {"second_supervisor_above": 600})),
                EUR | {"currency": "JPY"},
            ],
            "burn_cards": random.choice((0, 1, 3)),
            "cut_card_after": random.choice((0, 0, 30)),
            "wallet": self.wallet,
            "second_supervisor_for": random.choice(((), (), ("correction", "key_card"))),
        } | {name: random.random() < 0.3 for name in SWITCHES}

    def any_card(self):
        return self.random.choice(self.random.choice((DECK, DECK, ("As", "Ah", "8s", "8h", "Td", "Kd"))))

    def do_what_is_due(self):
        game, random, due = self.game, self.random, self.game.table.due
        if game.table.pending_debits():
            whys = ("nothing_taken", "needs_replaced_stake", "player_refused")
            return game.wallet(random.random() < 0.85, **{why: random.random() < 0.5 for why in whys})
        match game.due:
            case "NOTHING":
                return game.start() if game.table.retired else game.rule(open={})
            case "SIGN_IN":
                return game.send(sign_in={"dealer": "dee"})
            case "SHOE":
                return game.send(change_shoe={})
            case "BURN" | "CARD":
                return game.card(self.any_card())
            case "BETS" if game.table.has_stakes and random.random() < 0.5:
                return game.act("close_betting")
            case "BETS":
                seat = random.randint(1, 3)
                return game.bet(seat, random.choice((1, 505, 1000)), perfect_pairs=random.choice((0, 10)))
            case "OFFERS":
                offers = random.choice(due.offers)
                fields = {"round": due.round, "seat": offers.seat, "offer": random.choice(offers.offers)}
                return game.send(answer_offer=fields | self.as_owner(offers.seat))
            case "DECISION":
                choice = random.choice([*due.choices, max(due.choices)])
                return game.send(decide={"prompt": due.prompt, "choice": choice} | self.as_owner(due.seat))
            case "RULING":
                return game.rule(**(self.any_ruling() if random.random() < 0.7 else self.resume()))
        return game.act(game.due)

    def as_owner(self, number):
        player = next(seat.player for seat in self.game.table.state().seats if seat.seat == number)
        return {"player": player, "by_dealer": not player}

    def resume(self):
        fates = (pb.FATE_DEAL, pb.FATE_DEAL, pb.FATE_BURN, pb.FATE_STRIKE)
        return {
            "resume": {"reads": {q.read: self.random.choice(fates) for q in self.game.table.state().queued}}
        }

    def any_ruling(self):
        random, game = self.random, self.game
        reads = [input.sequence for input, _ in game.records[-25:] if input.read.card]
        read = random.choice([*reads[-6:], 0])
        standing = random.choice([*self.results.values(), pb.RoundResult()])
        wager = random.choice([p.wager.id for seat in standing.seats for p in seat.payouts] or ["none"])
        proposal = {"proposal": random.choice([each.id for each in game.table.state().proposals] or [0])}
        kind = random.choice(
            [
                *({name: {}} for name in ("halt", "resume", "void_round", "pause", "close", "open", "open")),
                {"key_card": {"card": random.choice((self.any_card(), "nonsense"))}},
                *[{"correct_card": {"read": read, "card": self.any_card()}}] * 3,
                *[{"insert_card": {"before_read": read, "card": self.any_card()}}] * 3,
                *[{"strike_card": {"read": read}}] * 3,
                *({name: {"seat": random.randint(0, 3)}} for name in ("void_seat", "free_seat")),
                {
                    "void_settled": {"round": standing.round, "seat": random.randint(0, 2)},
                    "standing": standing,
                },
                {
                    "adjust": {"round": standing.round, "wager": wager, "payout": read * 5 - 1},
                    "standing": standing,
                },
                *[{"approve": proposal | {"card": random.choice(("As", "As", "8s"))}}] * 3,
                {"reject": proposal},
                {"withdraw": proposal},
                {"key_card": {"card": "As"}},
                {"resolve_transfer": {"transfer": "x"}},
                {},
            ]
        )
        return kind | {"supervisor": random.choice(("sue", "sam"))}

    def do_anything(self):
        random, game = self.random, self.game
        who = {"player": random.choice(("p1", "p2", "p3", "", "\0"))}
        seat = {"seat": random.choice((0, 1, 1, 2, 2, 3, 8))}
        round = {"round": random.choice((game.table.round_id,) * 5 + ("other",))}
        by_dealer = {"by_dealer": random.random() < 0.3}
        stake = {
            "amount": random.choice((-1, 0, 7, 900, 2**62)),
            "currency": random.choice(("", "jpy", "USD")),
        }
        timer = game.table.timer
        wager = random.choice([*list(self.transfers)[-4:], ""])
        commands = [
            {"take_seat": who | seat},
            {"leave_seat": who | seat},
            {"place_bet": who | seat | round | by_dealer | stake},
            {"place_bet": seat | round | {"by_dealer": True, "amount": 50, "twenty_one_plus_three": 5}},
            {"cancel_bet": who | seat | round | by_dealer},
            {"ready": who | round},
            {"answer_offer": who | seat | round | by_dealer | {"offer": random.randint(0, 5)}},
            {"decide": who | by_dealer | {"prompt": game.table.due.prompt, "choice": random.randint(0, 6)}},
            *[{"act": round | {"act": random.randint(0, 8)}}] * 3,
            {"change_shoe": {}},
            {"sign_in": {"dealer": random.choice(("dee", "dan", ""))}},
            {"sign_out": {}},
            {},
        ]
        inputs = [
            *({"command": command} for command in commands),
            *[{"read": {"kind": pb.READ_KIND_CARD, "card": self.any_card()}}] * 4,
            {"read": {"kind": random.randint(0, 9), "stream": "s", "sequence": random.randint(0, 99)}},
            *[{"timeout": {"timer": timer.id if timer else 1}}] * 4,
            *[{"wallet_answer": {"wager": wager, "debited": random.random() < 0.5}}] * 2,
            {"configure": random.choice((settings(**self.options()), pb.Settings()))},
            {"clock_jumped": {"from_ms": game.now_ms - 100_000}},
            {"transfer_parked": {"cause": "refused"}},
            random.choice(({}, {}, {"retire": {}})),
        ]
        roll = random.random()
        if roll < 0.15:
            return game.rule(**self.any_ruling())
        if roll < 0.18:
            lineage = f"b{game.sequence}" if roll < 0.155 else of(game.events, "table_started")[-1].lineage
            return game.start(lineage, nonce=f"n{game.sequence}", reader_gap=random.random() < 0.5)
        return game.apply(**random.choice(inputs))

    def step(self):
        self.game.now_ms += self.random.randint(0, 300)
        if self.random.random() < 0.25:
            self.do_anything()
        else:
            self.do_what_is_due()
        self.check()

    def check(self):
        """The twin never sees a refused input, and restarts from every snapshot. It must not differ."""
        table = self.game.table
        for input, events in self.game.records[self.checked :]:
            self.seen.update(kinds(events))
            preview = self.twin.preview(input) if input.command.HasField("rule") else None
            if "refused" in kinds(events):
                assert len(events) == 1
                assert preview in (None, events[0].refused.refusal)
                continue
            self.follow_proposals(events)
            if preview is not None and kinds(events) != ["proposal_closed"]:
                (made,) = of(events, "ruling_made") + of(events, "ruling_proposed")
                assert made.effect == preview
                self.seen[made.ruling.WhichOneof("kind")] += 1
            assert self.twin.apply(input) == events
            assert "due" not in kinds(events)[:-1]
            self.keep_books(input, events)
            self.follow_phase(events)
        self.checked = self.game.sequence
        assert [each.id for each in table.state().proposals] == self.proposals
        state, twin = table.state(), self.twin.state()
        state.ClearField("last_result")
        twin.ClearField("last_result")
        assert (state, table.timer, table.snapshot()) == (twin, self.twin.timer, self.twin.snapshot())
        assert state.due == of(self.game.records[self.last_due][1], "due")[0]
        assert not (table.halted and table.timer)
        assert not table.pending_debits() or self.game.due in ("BETS", "OFFERS", "WALLET", "RULING")
        if (snapshot := self.twin.snapshot()) is not None:
            self.twin = Table.restore("t", snapshot)

    def follow_proposals(self, events):
        """None comes or goes unannounced."""
        self.proposals += [proposal.id for proposal in of(events, "ruling_proposed")]
        for closed in of(events, "proposal_closed"):
            self.proposals.remove(closed.proposal)
            self.seen[pb.ProposalOutcome.Name(closed.outcome)] += 1

    def follow_phase(self, events):
        before, self.phase = self.phase, PHASES_BY_KIND[self.twin.due.kind]
        # An act that is assumed, a held card or a player who left takes the table through a phase at once.
        settings = self.twin.state().settings
        skips = settings.assume_peek or settings.assume_reveal or "settings_changed" in kinds(events)
        skips |= any(decided.timed_out for decided in of(events, "decided")) or "offers_closed" in kinds(
            events
        )
        skips |= any(dealt.read < self.game.sequence for dealt in of(events, "card_dealt"))
        if before in PHASES and self.phase in PHASES and self.phase != before and not skips:
            assert self.phase in PHASES[before].then

    def keep_books(self, input, events):
        if "due" in kinds(events):
            self.last_due = input.sequence - 1
        answer = input.wallet_answer
        if answer.nothing_taken and not answer.debited and of(events, "wager"):
            self.untaken.add(answer.wager)
        for transfer in of(events, "transfer"):
            assert transfer.id not in self.transfers
            if transfer.kind == pb.TRANSFER_KIND_ROLLBACK:
                assert transfer.amount == self.transfers[transfer.reference].amount
            elif transfer.kind == pb.TRANSFER_KIND_DEBIT:
                earlier = [t for t in self.transfers.values() if t.round == transfer.round]
                assert not any(
                    t.round_closed
                    for t in earlier
                    if (t.player, t.currency) == (transfer.player, transfer.currency)
                )
            self.transfers[transfer.id] = transfer
        for result in of(events, "round_ended") + [amended.after for amended in of(events, "round_amended")]:
            self.results[result.round] = result

    def bring_back_to_betting(self):
        game = self.game
        game.start(of(game.events, "table_started")[-1].lineage)
        game.rule(halt={})
        # A card that the shoe cannot hold halts the table once more.
        for _ in range(2):
            for proposal in of(game.rule(void_round={}), "ruling_proposed"):
                game.rule(supervisor="sam", approve={"proposal": proposal.id})
        game.rule(open={})
        game.send(sign_in={"dealer": "dee"})
        game.send(change_shoe={})
        for card in DECK[: game.table.state().settings.burn_cards]:
            game.card(card)
        self.check()
        assert (game.due, game.table.has_stakes) == ("BETS", False)

    def check_money(self):
        balances, owed = Counter(), Counter()
        for id, transfer in self.transfers.items():
            undone = f"{id}-back" in self.transfers or id in self.untaken
            if transfer.kind != pb.TRANSFER_KIND_ROLLBACK and not undone:
                sign = 1 if transfer.kind == pb.TRANSFER_KIND_WIN else -1
                balances[transfer.player, transfer.currency] += sign * transfer.amount
        for result in self.results.values():
            for seat in result.seats:
                owed[seat.player, seat.currency] += seat.net if self.wallet and seat.player else 0
        assert balances == owed


@pytest.mark.parametrize("first_seed", [0, 1000])
def test_any_input_at_any_moment(first_seed):
    seen = Counter()
    for seed in range(first_seed, first_seed + 50):
        walk = Walk(seed)
        for _ in range(walk.random.randint(20, 500)):
            walk.step()
        walk.bring_back_to_betting()
        walk.check_money()
        seen += walk.seen
    every_ruling = {field.name for field in pb.Ruling.DESCRIPTOR.oneofs_by_name["kind"].fields} - {
        "approve",
        "reject",
        "withdraw",
    }
    assert set(pb.ProposalOutcome.keys()[1:]) <= set(seen)
    with_a_crowd = {"player_event", "paths_changed", "round_decided", "adjust_hand"}
    assert (every_ruling | set(pb.Event.DESCRIPTOR.fields_by_name)) - with_a_crowd <= set(seen)
