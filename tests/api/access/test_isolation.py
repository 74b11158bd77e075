"""Nothing of one operator is in anything that another can read, beyond the felt.

Three casinos play seeded rounds with failing wallets and rulings. Every name of a casino's has that casino's
word in it. All along, each calls every RPC of the service, with requests that are built from the protos.
A new RPC is covered at once if `Game.values` knows its fields, and fails the test until it does.
"""

import asyncio
import random
import re
from collections import Counter
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field

import grpc
import pytest

from cutcard import v1 as pb
from cutcard.journal.positions import positions_of
from cutcard.wallet.protocols.calls import Operation
from tests.rig import METHODS, TABLE, reason_of, rig, until
from tests.wallet.desk import PATIENT_MS, WatchedWallet, answer, key_in

ROUNDS = 4
TABLE_SETTINGS = {
    "rules": {"bet_behind": True},
    "limits": {"EUR": {"min_bet": 100, "max_bet": 50_000, "min_tip": 100, "max_tip": 500}},
}
# They start a process, so they are called only at the end.
SLOW = {"GetReport", "GetRules"}
# With no request id, and yet they change something.
CHANGING = {"RegisterPlayer", "RegisterPlayers", "ErasePlayer", "BlockPlayer", "SetPlayerLimits"}
# Any other field of a request that reads must be a flag, or be in `Game.values`.
LEFT_EMPTY = {
    "page_size",
    "page_token",
    "since_ms",
    "until_ms",
    "max_rounds",
    "dealer",
    "shoe",
    "irregularity",
    "since_day",
    "until_day",
}


@dataclass
class Casino:
    word: str
    gateways: tuple[str, ...]
    max_bet: int
    declines: str
    refuses: str = ""
    # By role and name.
    tokens: dict = field(default_factory=dict)
    # All that it has been sent.
    heard: list = field(default_factory=list, repr=False)

    @property
    def players(self):
        return [(gateway, f"{self.word}-{number}") for gateway in self.gateways for number in (1, 2)]


def casinos():
    """No operator names the last."""
    return [
        Casino("north", ("north-web", "north-app"), 17_317, "USER_DISABLED", "DUPLICATE_TRANSACTION"),
        Casino("south", ("south-web",), 19_319, "LIMIT_REACHED", "TRANSACTION_DOES_NOT_EXIST"),
        Casino("loner", ("loner-web",), 0, "NOT_ENOUGH_MONEY"),
    ]


def only_reads(rpc):
    name = rpc.method.partition("/")[2]
    commands = rpc.streams_requests or "request_id" in rpc.request_type.DESCRIPTOR.fields_by_name
    return not commands and name not in CHANGING


class Game:
    def __init__(self, r, casinos, chance):
        self.r, self.casinos, self.chance = r, casinos, chance
        self.rounds, self.answered, self.requests = [], set(), 0

    async def ask(self, casino, token, method, request=None, **fields):
        """Gives all that came back, an error too, as text. The casino has then heard it."""
        rpc, told = METHODS[method], []
        head = (await self.r.state()).sequence if rpc.streams_responses else 0
        if rpc.streams_requests:
            request = iter([request])
        call = self.r.call(method, request, token=token, **fields)
        try:
            if rpc.streams_responses:
                async for response in call:
                    told.append(str(response))
                    reached = map(int, re.findall(r"^  sequence: (\d+)", told[-1], re.M))
                    if not rpc.streams_requests and max(reached, default=0) >= head:
                        break
                call.cancel()
            else:
                told.append(str(await call))
            self.answered.add(method)
        except grpc.aio.AioRpcError as error:
            assert reason_of(error) != "INTERNAL", method
            told.append(f"{reason_of(error)}: {error.details()}")
        casino.heard.append((method, "".join(told)))
        return casino.heard[-1][1]

    def values(self, casino, state):
        pick = self.chance.choice
        self.requests += 1
        spare = f"{casino.word}-spare"
        return {
            "table": TABLE,
            "tables": [TABLE],
            "request_id": f"probe-{self.requests}",
            "round": state.round,
            "prompt": state.due.prompt,
            "seat": pick([seat.seat for seat in state.seats] or [7]),
            "player": spare,
            "players": [spare],
            "operator": "",
            "with_states": True,
            "flags": pick([True, False]),
            "amount": pick([1, 10**9]),
            "currency": "EUR",
            "offer": pb.OFFER_INSURANCE,
            "choice": pb.CHOICE_DOUBLE,
            "unblock": True,
            "limits": [],
            "wallet_token": f"{casino.word}-token",
            "after_sequence": 0,
            "old_size": 1,
            "new_size": 0,
            "witnesses": [],
            "cursors": [{"table": TABLE, "after_sequence": 0}],
            "commands": [{"ready": {"table": TABLE, "request_id": f"s{self.requests}", "player": spare}}],
        }

    def request(self, rpc, values):
        fields = rpc.request_type.DESCRIPTOR.fields_by_name
        if only_reads(rpc):
            flags = (name for name, each in fields.items() if each.type == each.TYPE_BOOL)
            values = dict.fromkeys(flags, values["flags"]) | values
            unknown = fields.keys() - values.keys() - LEFT_EMPTY
            assert not unknown, f"say in `Game.values` what to give {rpc.method} for these"
        given = {name: values[name] for name in fields if name in values}
        if "players" in given and fields["players"].message_type:
            given["players"] = [{"player": name, "wallet_token": "token"} for name in given["players"]]
        if only_reads(rpc) and given.get("round") and "table" in given:
            del given["table"]
        return rpc.request_type(**given)

    async def sweep(self, *, last=False):
        """Each token calls each RPC, or until the last time a few."""
        state = await self.r.state()
        for casino in self.casinos:
            for (role, _), token in casino.tokens.items():
                for method, rpc in METHODS.items():
                    if role not in rpc.roles:
                        if last:
                            told = await self.ask(casino, token, method, rpc.request_type())
                            assert told.startswith("FORBIDDEN"), method
                    elif last or (method not in SLOW and self.chance.random() < 0.03):
                        await self.probe(casino, token, method, state, last)

    async def probe(self, casino, token, method, state, last):
        rpc, variants = METHODS[method], [{}]
        fields = rpc.request_type.DESCRIPTOR.fields_by_name
        if only_reads(rpc):
            own = ["", *(name for pair in casino.players for name in (pair[1], ":".join(pair)))]
            variants = [{"player": name, "players": [name]} for name in own if "player" in fields]
            variants += [{"round": round} for round in ["", *self.rounds] if "round" in fields]
            variants = variants or [{"flags": False}, {"flags": True}]
        if not last or rpc.streams_responses:
            variants = [variants[0], self.chance.choice(variants[1:] or variants)][not last :]
        for variant in variants:
            await self.ask(casino, token, method, self.request(rpc, self.values(casino, state) | variant))

    async def pry(self, casino, other):
        """To name another's player or operator gives just what it gives to name nobody."""
        state, stranger = await self.r.state(), Casino(casino.word, (), 0, "")
        gateway, player = other.players[0]
        for (role, _), token in casino.tokens.items():
            for method, rpc in METHODS.items():
                fields = rpc.request_type.DESCRIPTOR.fields_by_name
                if role not in rpc.roles or not only_reads(rpc):
                    continue
                for name, value in (
                    ("player", player),
                    ("player", f"{gateway}:{player}"),
                    ("operator", other.word),
                ):
                    if name not in fields and f"{name}s" not in fields:
                        continue
                    told = []
                    for word in (other.word, "nobod"):
                        asked = value.replace(other.word, word)
                        values = self.values(casino, state) | {name: asked, f"{name}s": [asked], "round": ""}
                        values["with_states"] = values["flags"] = False
                        text = await self.ask(stranger, token, method, self.request(rpc, values))
                        told.append(text.replace(asked, "ASKED"))
                    assert len(set(told)) == 1, (method, name)

    async def command(self, casino, gateway, method, **fields):
        return await self.ask(casino, casino.tokens[pb.ROLE_GATEWAY, gateway], method, **fields)

    async def rule(self, about, **kind):
        """A supervisor's reason may name anyone."""
        ruling = pb.Ruling(supervisor="supervisor-1", reason=f"{about} complained", **kind)
        with suppress(grpc.aio.AioRpcError):
            await self.r.call("Rule", ruling=ruling)

    async def settled(self):
        async def quiet():
            state = await self.r.state()
            return all(w.state != pb.WAGER_STATE_PENDING for s in state.seats for w in s.wagers) and state

        return await until(quiet)

    async def take_bets(self, round):
        pick = self.chance.choice
        for seat, casino in enumerate([*self.casinos, *self.casinos[:2]], 1):
            gateway, player = casino.players[seat // 4 * -1]
            fields = {"player": player, "seat": seat}
            await self.command(casino, gateway, "TakeSeat", **fields)
            for amount in (pick([1000, 10**8]), 1500):
                await self.command(casino, gateway, "PlaceBet", round=round, amount=amount, **fields)
                await self.settled()
            if seat == 4:
                await self.command(casino, gateway, "Ready", round=round, player=player)
            if seat == 5 and len(self.rounds) % 3:
                method, more = [("CancelBet", {"round": round}), ("LeaveSeat", {})][len(self.rounds) % 3 - 1]
                await self.command(casino, gateway, method, **fields, **more)

        for casino in self.casinos:
            gateway, player = pick(casino.players)
            behind = {"seat": pick([1, 2, 3]), "amount": 1000, "behind": {}}
            await self.command(casino, gateway, "PlaceBet", round=round, player=player, **behind)
            await self.command(casino, gateway, "Tip", player=player, amount=100, currency="EUR")

    async def play(self):
        r, pick = self.r, self.chance.choice
        round = (await r.due(pb.DUE_KIND_BETS)).round
        while not any(seat.wagers for seat in (await self.settled()).seats):
            await self.take_bets(round)
        await self.sweep()
        with suppress(grpc.aio.AioRpcError):
            await r.act("close_betting")
        while (state := await self.settled()).round == round:
            due, seats = state.due, {seat.seat: seat.player for seat in state.seats}
            if due.kind == pb.DUE_KIND_CARD:
                ace_up = not (due.seat or state.dealer_hand.cards or len(self.rounds) % 3)
                await r.deal(r.reader, ("A" if ace_up else pick("23456789TJQK")) + pick("shdc"))
            elif due.kind in (pb.DUE_KIND_WALLET, pb.DUE_KIND_PAYOUTS):
                continue
            elif due.kind == pb.DUE_KIND_OFFERS and not due.offers:
                await r.act("close_offers")
            elif due.kind in (pb.DUE_KIND_OFFERS, pb.DUE_KIND_DECISION):
                await self.choose(state, seats)
            elif due.kind == pb.DUE_KIND_RULING:
                await self.rule("", void_round={})
            else:
                await r.act(pb.DueKind.Name(due.kind).removeprefix("DUE_KIND_"))
        self.rounds.append(round)
        await self.amend()
        await self.sweep()

    def whose(self, reference):
        gateway, _, player = reference.partition(":")
        return next(each for each in self.casinos if gateway in each.gateways), gateway, player

    async def choose(self, state, seats):
        due, pick = state.due, self.chance.choice
        seat = due.seat or due.offers[0].seat
        if due.seat and (last := max(each.seat for each in state.seats if each.hands)) > seat:
            casino, gateway, player = self.whose(seats[last])
            ahead = {"round": state.round, "seat": last, "choice": pb.CHOICE_STAND}
            await self.command(casino, gateway, "DecideAhead", player=player, **ahead)
        casino, gateway, player = self.whose(seats[seat])
        if self.chance.random() < 0.1:
            await self.rule(seats[seat], halt={})
            await self.sweep()
            await self.rule(seats[seat], **pick([{"void_seat": {"seat": seat}}, {"resume": {}}]))
            await self.rule(seats[seat], resume={})
        elif due.offers:
            offer = pick([pb.OFFER_DECLINE, *due.offers[0].offers])
            await self.command(
                casino, gateway, "AnswerOffer", round=state.round, seat=seat, player=player, offer=offer
            )
        else:
            await self.command(
                casino, gateway, "Decide", prompt=due.prompt, player=player, choice=pick(due.choices)
            )

    async def amend(self):
        pick, round = self.chance.choice, self.chance.choice(self.rounds)
        if seats := (await self.r.call("GetRound", round=round)).result.seats:
            seat = pick(seats)
            adjust = {"round": round, "wager": seat.payouts[0].wager.id, "payout": 777}
            kind = pick([{"adjust": adjust}, {"void_settled": {"round": round, "seat": seat.seat}}])
            await self.rule(seat.player, **kind)
        # How many are parked by now is a matter of timing, which must not steer the play.
        pick = random.Random(self.chance.random()).choice
        parked = [it.transfer for it in (await self.r.call("ListParkedTransfers")).transfers]
        # Each casino keeps one, so that it is sure to be told of a refusal.
        counts = Counter(it.operator for it in parked)
        if spare := [it for it in parked if counts[it.operator] > 1]:
            transfer = pick(spare)
            how = {"transfer": transfer.id, "settled_outside": pick([True, False])}
            await self.rule(transfer.player, resolve_transfer=how)

    async def rest(self):
        store = self.r.service.node.store

        def only_parked():
            stuck = {(it.transfer.player, it.transfer.round) for it in store.outbox(TABLE) if it.parked}
            return all((it.transfer.player, it.transfer.round) in stuck for it in store.outbox(TABLE))

        await until(only_parked)


def failing(casino, seed):
    """Each casino's wallet has statuses of its own, and soon uses them."""
    calls = Counter()

    async def hook(call, fields, _):
        status = {Operation.BET: casino.declines, Operation.WIN: casino.refuses}.get(call)
        # By player, since the calls of several come in any order.
        calls.update([call, key := (call, fields["supplier_user"])])
        unlucky = random.Random(f"{seed} {key} {calls[key]}").random() < 0.12
        return answer(fields, f"RS_ERROR_{status}") if status and (calls[call] == 1 or unlucky) else None

    return hook


def secrets_of(casino, journal):
    sessions = re.findall(rf'player: "{casino.word}[^}}]*?session: "(\w+)"', journal)
    assert sessions
    limit = [f"{casino.max_bet / 100:.2f}"] * bool(casino.max_bet)
    return {casino.word, casino.declines, casino.refuses, *limit, *sessions} - {""}


@pytest.mark.parametrize("seed", [1])
async def test_nothing_of_one_operator_reaches_another(tmp_path, seed):
    north, south, loner = everyone = casinos()
    key = key_in(tmp_path)
    async with AsyncExitStack() as stack:
        wallets = {}
        for casino in everyone:
            wallet = await stack.enter_async_context(WatchedWallet(key, opening_balance=10_000))
            wallet.hook = failing(casino, seed)
            wallets[casino.word] = {"url": wallet.url, "key": str(key), "timeout_ms": PATIENT_MS}
        operators = {
            each.word: {
                "gateways": list(each.gateways),
                "limits": {"EUR": {"max_bet": each.max_bet}},
                "wallet": wallets[each.word],
            }
            for each in (north, south)
        }
        r = await stack.enter_async_context(
            rig(tmp_path, operators=operators, wallet=wallets["loner"], defaults=TABLE_SETTINGS)
        )
        game = Game(r, everyone, random.Random(seed))
        for casino in everyone:
            for gateway in casino.gateways:
                casino.tokens[pb.ROLE_GATEWAY, gateway] = r.service.issue(gateway, pb.ROLE_GATEWAY)
            if casino.word in operators:
                name = f"{casino.word}-audit"
                casino.tokens[pb.ROLE_AUDITOR, name] = r.service.issue(name, pb.ROLE_AUDITOR, casino.word)
            for gateway, player in casino.players:
                details = {"name": player, "wallet_user": f"{player}-user", "wallet_token": f"{player}-token"}
                await game.command(casino, gateway, "RegisterPlayer", player=player, **details)
                await game.command(casino, gateway, "PlaceBet", player=player, seat=1, amount=10**8)
        await r.open_table()
        for _ in range(ROUNDS):
            await game.play()
        await r.call("ChangeShoe")
        await game.rest()
        await game.pry(north, south)
        await game.pry(south, north)
        await game.pry(loner, north)
        await game.sweep(last=True)

        rows = await asyncio.to_thread(list, r.service.node.store.rows(TABLE))
        journal = "\n".join(str(pb.Record.FromString(row.record)) for row in rows)
        store = r.service.node.store
        seats = [
            seat for round in game.rounds for seat in (await r.call("GetRound", round=round)).result.seats
        ]
        seats += (each for round in game.rounds for each in positions_of(store, store.round(round)))

    readable = {name for name, rpc in METHODS.items() if rpc.roles & {pb.ROLE_GATEWAY, pb.ROLE_AUDITOR}}
    assert readable - game.answered == {"GetProof"}, "these never answered, so they were not really tried"
    for casino in everyone:
        own = secrets_of(casino, journal)
        heard = "\n".join(text for _, text in casino.heard)
        # The search would find them: each is told its own, but for the sessions, which are the pit's.
        told = {secret for secret in own if secret in heard}
        assert told >= {casino.word, casino.declines, casino.refuses} - {""}
        turned_away = 'cause: "refused"' in heard
        assert turned_away == (casino is north), "only its wallet turns players away"
        for other in everyone:
            for method, text in other.heard if other is not casino else ():
                leaked = [secret for secret in own if secret in text]
                assert not leaked, (other.word, method)
    for casino in (north, south):
        staked = sum(s.staked for s in seats if s.operator == casino.word)
        reports = [text for method, text in casino.heard if method == "GetReport" and "FORBIDDEN" not in text]
        assert re.findall(r"^  staked: (\d+)", reports[0], re.M)[:1] == [str(staked)]
