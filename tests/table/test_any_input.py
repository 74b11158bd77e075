"""Any input at any moment: a seeded walk through the table's states that checks its invariants."""

from collections import Counter
from random import Random

from cutcard import v1 as pb
from cutcard.audit.verify.amendments import Standings
from cutcard.audit.verify.money import Books
from cutcard.audit.verify.verdict import TableVerdict
from cutcard.blackjack.round.phases import PHASES
from cutcard.blackjack.rules.cards import DECK
from cutcard.table import PAGE, PHASES_BY_KIND, Table
from tests.table.game import EUR, Game, kinds, of, settings
from tests.table.oracle import random_rules

CLOCKS = (
    "betting",
    "offers",
    "decision",
    "wallet",
    "overdue",
    "idle_seat",
    "assumed_end",
    "video_lag",
    "follow",
)
CROWD = ("c1", "c2", "c3", "p2")
COMMON = {"seating": "common", "split_deal": "one_at_a_time", "bet_behind": False}
SWITCHES = ("assume_peek", "assume_reveal", "assume_end", "dealer_entry")


class Walk:
    def __init__(self, seed):
        self.random = random = Random(seed)
        self.wallet = random.random() < 0.6
        self.game = Game(ready=False, **self.options())
        self.twin = Table("t")
        self.checked = 0
        self.results = {}
        # By round, and then by player and seat.
        self.positions = {}
        self.tips = []
        self.standings = Standings(1)
        self.books = Books(self.standings, TableVerdict("t"))
        # The wallet's books: every transfer, and the debits that it refused outright.
        self.transfers = {}
        self.untaken = set()
        self.seen = Counter()
        self.phase = None
        self.proposals = []

    def options(self):
        random = self.random
        return {
            "rules": random_rules(random)
            | {"decks": random.choice((1, 2, 8))}
            | random.choice(({}, {}, COMMON)),
            "timers": {f"{name}_ms": random.choice((0, 500, 9000)) for name in CLOCKS},
            "limits": [
                EUR | random.choice(({}, {"second_supervisor_above": 600})),
                EUR
                | {"currency": "JPY", "max_tip": 100, "max_behind_seat": 2000, "max_round_payout": 20_000},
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
        if game.table.has_backlog:
            return game.apply(carry_on={})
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
            case "BETS" if game.table.has_stakes and random.random() < 0.3:
                return game.act("close_betting")
            case "BETS" if game.table.most_players > 7 and random.random() < 0.6:
                return self.join_the_crowd()
            case "OFFERS" | "DECISION" if asked := self.asked_in_the_crowd():
                return self.play_in_the_crowd(random.choice(asked))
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

    def join_the_crowd(self):
        game, random = self.game, self.random
        bet = {"player": random.choice(CROWD), "currency": random.choice(("EUR", "EUR", "JPY"))}
        if game.table.state().settings.rules.bet_behind:
            bet["behind"] = {"skip_doubles": random.random() < 0.3, "skip_splits": random.random() < 0.3}
            return game.bet(random.randint(1, 3), random.choice((1, 505, 1000)), **bet)
        return game.bet(0, random.choice((1, 505, 1000)), perfect_pairs=random.choice((0, 10)), **bet)

    def asked_in_the_crowd(self):
        every = [
            position for player in (*CROWD, "p1", "p3") for position in self.game.table.positions(player)
        ]
        return [position for position in every if position.offers or position.choices]

    def play_in_the_crowd(self, position):
        game, random, who = self.game, self.random, {"player": position.player}
        if position.offers:
            fields = {"round": game.table.round_id, "seat": position.seat}
            events = game.send(answer_offer=who | fields | {"offer": random.choice(position.offers)})
        else:
            choice = random.choice([*position.choices, max(position.choices)])
            events = game.send(decide=who | {"prompt": position.prompt, "choice": choice})
        assert not of(events, "refused")

    def standing(self):
        """Any settled round, as the journal would give it."""
        standing = pb.RoundResult()
        standing.CopyFrom(self.random.choice([*self.results.values(), standing]))
        standing.positions.extend(self.positions.get(standing.round, {}).values())
        return standing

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
        standing = self.standing()
        wagers = [p.wager.id for each in (*standing.seats, *standing.positions) for p in each.payouts]
        wager = random.choice(wagers or ["none"])
        some = random.choice(({"player": random.choice(CROWD)}, {"path": random.choice(("", "H", "S"))}))
        hand = {"seat": random.randint(0, 2), "hand": random.choice((1, 1, 2)), "percent": read % 3 * 100}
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
                {"void_seat": some},
                {"void_settled": {"round": standing.round} | some, "standing": standing},
                {"adjust_hand": {"round": standing.round} | hand, "standing": standing},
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
        who = {"player": random.choice(("p1", "p2", "p3", "c1", "c2", "", "\0"))}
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
            {"place_bet": who | seat | round | by_dealer | stake | {"behind": {}}},
            {"tip": who | stake},
            {"tip": who | {"amount": 5, "currency": "JPY"}},
            {"decide_ahead": who | seat | round | {"choice": random.randint(0, 6)}},
            *(
                {"decide_ahead": round | {"seat": n, "player": f"p{n}", "choice": random.randint(0, 4)}}
                for n in (2, 3)
            ),
            {"cancel_bet": who | seat | round | by_dealer},
            {"ready": who | round},
            {"answer_offer": who | seat | round | by_dealer | {"offer": random.randint(0, 5)}},
            {"decide": who | by_dealer | {"prompt": game.table.due.prompt, "choice": random.randint(0, 6)}},
            *[{"act": round | {"act": random.randint(0, len(pb.Act.keys()))}}] * 3,
            *({"act": round | {"act": act}} for act in (pb.ACT_CUT_CARD, pb.ACT_KEEP_SHOE)),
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
            {"carry_on": {}},
            {"transfer_parked": {"cause": "refused"}},
            random.choice(({}, {"reloaded": {"config": "c"}}, {"retire": {}})),
        ]
        roll = random.random()
        if roll < 0.15:
            return game.rule(**self.any_ruling())
        if roll < 0.18:
            lineage = f"b{game.sequence}" if roll < 0.155 else of(game.events, "table_started")[-1].lineage
            gap, software = random.random() < 0.5, {"code": "c"} if game.sequence % 2 else None
            return game.start(lineage, nonce=f"n{game.sequence}", reader_gap=gap, software=software)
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
                # Only a secret card can show that a correction is impossible, so no preview says so.
                assert made.effect == preview or made.effect.lines_phrase[0].code == "effect-not-corrected"
                self.seen[made.ruling.WhichOneof("kind")] += 1
            assert self.twin.apply(input) == events
            assert "due" not in kinds(events)[:-1]
            self.keep_books(input, events)
            self.books.take(pb.Record(input=input, events=events))
            self.follow_phase(events)
        self.checked = self.game.sequence
        assert [each.id for each in table.state().proposals] == self.proposals
        state, twin = table.state(), self.twin.state()
        state.ClearField("last_result")
        twin.ClearField("last_result")
        assert (state, table.timer, table.snapshot()) == (twin, self.twin.timer, self.twin.snapshot())
        assert state.due == of(self.game.records[self.last_due][1], "due")[0]
        if table.has_backlog:
            return
        assert not (table.halted and table.timer)
        if any(debit.round == table.round_id for debit in table.pending_debits()):
            assert self.game.due in ("BETS", "OFFERS", "WALLET", "RULING") or state.due.paths
        if (snapshot := self.twin.snapshot()) is not None:
            self.twin = Table.restore("t", snapshot)

    def follow_proposals(self, events):
        """None comes or goes unannounced."""
        self.proposals += [proposal.id for proposal in of(events, "ruling_proposed")]
        for closed in of(events, "proposal_closed"):
            self.proposals.remove(closed.proposal)
            self.seen[pb.ProposalOutcome.Name(closed.outcome)] += 1

    @property
    def is_plain(self):
        """Only the seats have played, each in its turn."""
        return not self.seen["player_event"]

    def follow_phase(self, events):
        before, self.phase = self.phase, PHASES_BY_KIND[self.twin.due.kind]
        # An act that is assumed, a held card or a player who left takes the table through a phase at once.
        settings = self.twin.state().settings
        skips = settings.assume_peek or settings.assume_reveal or "settings_changed" in kinds(events)
        skips |= any(decided.timed_out for decided in of(events, "decided")) or "offers_closed" in kinds(
            events
        )
        skips |= any(dealt.read < self.game.sequence for dealt in of(events, "card_dealt"))
        # So do a decision ahead, a bet behind that follows, and a backlog.
        skips |= bool(of(events, "decided") or of(events, "player_event")) and not self.is_plain
        skips |= before == "payouts" or bool(of(events, "round_ended") and not self.is_plain)
        if before in PHASES and self.phase in PHASES and self.phase != before and not skips:
            assert self.phase in PHASES[before].then

    def keep_books(self, input, events):
        if "due" in kinds(events):
            self.last_due = input.sequence - 1
        told = of(events, "player_event")
        wagers = [*of(events, "wager"), *(e.wager for e in told), *(e.tip.wager for e in told)]
        failed = {wager.id for wager in wagers if wager.state == pb.WAGER_STATE_FAILED}
        self.tips += [e.tip.wager for e in told if e.tip.wager.state == pb.WAGER_STATE_CONFIRMED]
        for each in told:
            self.seen[f"player_{each.WhichOneof('kind')}"] += 1
            if (position := each.amended.after if each.HasField("amended") else each.settled).seat:
                self.positions.setdefault(each.round, {})[each.player, position.seat] = position
        answer = input.wallet_answer
        if answer.nothing_taken and not answer.debited and answer.wager in failed:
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

    def catch_up(self):
        while self.game.table.has_backlog or (
            self.game.table.pending_debits() and not self.game.table.has_stakes
        ):
            self.do_what_is_due()

    def bring_back_to_betting(self):
        game = self.game
        game.start(of(game.events, "table_started")[-1].lineage)
        self.catch_up()
        game.rule(halt={})
        # A card that the shoe cannot hold halts the table once more.
        for _ in range(2):
            for proposal in of(game.rule(void_round={}), "ruling_proposed"):
                game.rule(supervisor="sam", approve={"proposal": proposal.id})
            self.catch_up()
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
            for seat in (*result.seats, *self.positions.get(result.round, {}).values()):
                owed[seat.player, seat.currency] += seat.net if self.wallet and seat.player else 0
        for tip in self.tips:
            owed[tip.player, tip.currency] -= tip.amount if self.wallet else 0
        assert balances == owed


def test_any_input_at_any_moment(monkeypatch):
    seen = Counter()
    for seed in range(100):
        # With a page of 2, any input may come in the middle of a backlog.
        monkeypatch.setattr("cutcard.table.table.PAGE", 2 if seed % 2 else PAGE)
        walk = Walk(seed)
        for _ in range(walk.random.randint(20, 500)):
            walk.step()
        walk.bring_back_to_betting()
        walk.check_money()
        walk.standings.close()
        seen += walk.seen
    every_ruling = {field.name for field in pb.Ruling.DESCRIPTOR.oneofs_by_name["kind"].fields} - {
        "approve",
        "reject",
        "withdraw",
    }
    assert set(pb.ProposalOutcome.keys()[1:]) <= set(seen)
    assert {f"player_{kind.name}" for kind in pb.PlayerEvent.DESCRIPTOR.oneofs[0].fields} <= set(seen)
    assert every_ruling | set(pb.Event.DESCRIPTOR.fields_by_name) <= set(seen)


def test_a_table_that_is_not_watched_plays_and_pays_the_same():
    left_out, seen = {"card_dealt", "decided", "revealed", "due"}, Counter()
    for seed in range(12):
        walk, unwatched = Walk(seed), Table("t", watched=False)
        while walk.game.sequence < 200 and walk.game.due != "RULING":
            walk.do_what_is_due()
        for input, events in walk.game.records:
            assert unwatched.apply(input) == [each for each in events if kinds([each])[0] not in left_out]
            seen.update(kinds(events))
        assert (unwatched.state(), unwatched.timer) == (walk.game.table.state(), walk.game.table.timer)
    assert seen["round_ended"] > 40
    assert left_out | {"player_event", "transfer"} <= set(seen)
