"""The studio in which the live stores are played: its files, its readers and its people."""

import asyncio
import json
import os
import secrets
import signal
import socket
import time
from collections import Counter
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, contextmanager
from datetime import datetime
from pathlib import Path
from string import Template

from cutcard import v1 as pb
from cutcard.agent import Agent
from cutcard.client import Client
from cutcard.wallet.protocols import Reply, Request, Status, registry
from cutcard_drivers.emulator import EmulatedReader
from cutcard_drivers.events import DECK
from cutcard_drivers.framing import Framing
from cutcard_drivers.port import PortSettings
from tests.releases.partners import Witness
from tests.releases.running import Folder, until

TOKENS = {
    "studio": "gateway",
    "south": "gateway",
    "former": "gateway",
    "maria": "dealer",
    "sam": "supervisor",
    "sue": "supervisor",
    "alex": "auditor",
    "south-audit": "auditor --operator south",
    "shoes": "agent",
}
# Each player's gateway. Nobody registers the stranger.
PLAYERS = dict.fromkeys(["ann", "bob", "cat", "dan", "eve", "stranger"], "studio")
PLAYERS |= dict.fromkeys(["fay", "gus", "hal", "ivy", "jon"], "south")
NORTH = '[operators.north]\ngateways = ["studio"]\n\n[operators.north.wallet]'
RED_DECKS, BLUE_DECK = range(4), 9
REPEAT_MS = 50


def set_clock(when):
    """For this process and those that it starts."""
    os.environ["STAGED_CLOCK_NS"] = "0"
    os.environ["STAGED_CLOCK_NS"] = str(
        int(datetime.fromisoformat(when).timestamp()) * 10**9 - time.time_ns()
    )


def tag(card, deck):
    return f"04A1{deck:02X}{sorted(DECK).index(card):02X}"


class TagReader:
    """An `rfid` reader's end of its port. Each card comes from the first deck that still has it."""

    def __init__(self, port):
        self.port, self.line, self.out = port, None, Counter()

    def present(self, card):
        """With `Th/0`, it is the ten of hearts of deck 0."""
        card, _, deck = card.partition("/")
        self.line.sendall(f"{tag(card, int(deck or self.out[card]))}\r\n".encode())
        self.out[card] += not deck


class Table:
    """One table, with everyone who works or plays at it."""

    def __init__(self, name, clients, shoe):
        self.name, self.clients, self.shoe = name, clients, shoe
        self.dealer, self.pit = clients["maria"], clients["sam"]

    def gateway(self, player):
        return self.clients[PLAYERS[player]]

    async def seen(self, condition=lambda state: state.due.kind != pb.DUE_KIND_WALLET):
        async def look():
            state = await self.pit.table(self.name)
            return state if condition(state) else None

        return await until(look, f"table {self.name}")

    async def due(self, kind):
        state = await self.seen(lambda state: state.due.kind == pb.DueKind.Value(f"DUE_KIND_{kind.upper()}"))
        return state.due

    async def answered(self, player):
        async def look():
            found = await self.gateway(player).positions(self.name, [player])
            return all(w.state != pb.WAGER_STATE_PENDING for each in found.positions for w in each.wagers)

        await until(look, f"{player}'s wallet")

    async def new_shoe(self):
        await self.dealer.sign_in(self.name)
        await self.dealer.change_shoe(self.name)
        await self.deal("2s")

    async def bet(self, seat, player, amount, **more):
        round = (await self.due("bets")).round
        await self.gateway(player).place_bet(self.name, round, seat, player, amount, **more)
        await self.answered(player)

    async def behind(self, seat, player, amount, **more):
        round = (await self.due("bets")).round
        await self.gateway(player).bet_behind(self.name, round, seat, player, amount, **more)
        await self.answered(player)

    async def tip(self, player, amount):
        update = await self.gateway(player).tip(self.name, player, amount)
        confirmed = pb.WAGER_STATE_CONFIRMED
        await self.update(update.sequence, lambda event: event.player_event.tip.wager.state == confirmed)

    async def act(self, *acts):
        for act in acts:
            await self.dealer.act(self.name, (await self.seen()).round, pb.Act.Value(f"ACT_{act.upper()}"))

    async def update(self, after, condition):
        async with asyncio.timeout(60), aclosing(self.pit.updates(self.name, after)) as updates:
            async for update in updates:
                if any(map(condition, update.events)):
                    break
        return update

    async def deal(self, cards):
        """Gives the read of each card."""
        reads, kinds = [], ("card_dealt", "card_set_aside", "reader_noted")
        for card in cards.split():
            after = (await self.seen()).sequence
            self.shoe.present(card)
            reads.append((await self.update(after, lambda event: event.WhichOneof("kind") in kinds)).sequence)
        return reads

    async def decide(self, **choices):
        for player, choice in choices.items():
            prompt, choice = (await self.due("decision")).prompt, pb.Choice.Value(f"CHOICE_{choice.upper()}")
            await self.gateway(player).decide(self.name, prompt, player, choice)
            await self.answered(player)

    async def stand_ahead(self, seat, player):
        round = (await self.seen()).round
        await self.gateway(player).decide_ahead(self.name, round, seat, player, pb.CHOICE_STAND)

    async def rule(self, by="sam", **kind):
        return await self.clients[by].rule(self.name, pb.Ruling(reason="Seen on the video", **kind))

    async def propose(self, **kind):
        return (await self.rule(**kind)).events[0].ruling_proposed.id

    async def start(self, player, amount, cards, **more):
        for seat in (await self.seen()).seats:
            if seat.seat == 1 and (sitting := seat.player.partition(":")[2]) != player:
                await self.gateway(sitting).leave_seat(self.name, 1, sitting)
        await self.bet(1, player, amount, **more)
        await self.act("close_betting")
        return await self.deal(cards)

    async def finish(self, *standing):
        await self.decide(**dict.fromkeys(standing, "stand"))
        await self.act("reveal", "end")
        return (await self.seen()).last_result


class Studio(Folder):
    """On SQLite the hub88 wallet is the operator north's, and on PostgreSQL it is `[wallet]`."""

    def __init__(self, path, data):
        super().__init__(path, data)
        self.on_postgres = data.startswith("postgresql:")
        self.heard = {"hub88": [], "betwin": []}
        path.mkdir()
        self.run("wallet key", "key create --sealing agent.key")
        self.write("wallet.secret", secrets.token_hex(32))
        self.write("witness.key", secrets.token_hex(32))
        self.write("witness.pub", Witness(path / "witness.key").key)
        sets = dict.fromkeys(RED_DECKS, "red") | {BLUE_DECK: "blue"}
        rows = [f"{tag(card, deck)},{card},{sets[deck]},{deck}" for deck in sets for card in sorted(DECK)]
        self.write("cards.csv", "\n".join(["code,card,set,deck", *rows]))

    def write(self, name, text):
        (self.path / name).write_text(text.strip() + "\n")

    def configure(self, pit=""):
        keys = ['signing_key = "signing.key"'] * self.on_postgres
        keys += ['sealing_key = "store.key"'] * self.has("store.key")
        text = Template(Path(__file__).with_suffix(".toml").read_text()).safe_substitute(
            keys="\n".join(keys),
            witness=(self.path / "witness.pub").read_text().strip(),
            wallet="[wallet]" if self.on_postgres else NORTH,
            pit=pit,
        )
        self.write("cutcard.toml", text)

    async def reload(self, pit=""):
        def reloads():
            return self.service.log.read_text().count('"event": "reloaded"')

        async def look():
            return reloads() > before

        before = reloads()
        self.configure(pit)
        self.service.process.send_signal(signal.SIGHUP)
        await until(look, "the reload")

    def stop(self):
        self.service.process.terminate()
        self.service.process.wait()

    @contextmanager
    def disabled(self, protocol):
        """The wallet refuses every call for good."""

        def refuse(path, fields):
            response = registry.lookup(protocol).write_reply(
                Request(path[1:], fields), Reply(Status.USER_DISABLED)
            )
            return response.http_status, response.fields

        relay = self.service.relays[protocol]
        usual, relay.refuse = relay.refuse, refuse
        yield
        relay.refuse = usual

    def _make_tokens(self):
        made = self.run(*(f"token create {name} --role {role} --data STORE" for name, role in TOKENS.items()))
        tokens = {name: token.strip() for name, token in zip(TOKENS, made, strict=True)}
        self.write("tokens.json", json.dumps(tokens, indent=1))
        for name, token in tokens.items():
            self.write(f"{name}.token", token)

    async def _table(self, stack, name, clients):
        if name == "crowd":
            shoe = TagReader(stack.enter_context(socket.create_server(("127.0.0.1", 0))))
            address, framing = (
                f"socket://127.0.0.1:{shoe.port.getsockname()[1]}",
                Framing(repeat_ms=REPEAT_MS),
            )
            port = PortSettings("rfid", address, card_table=self.path / "cards.csv", framing=framing)
        else:
            shoe = stack.enter_context(EmulatedReader("ssi"))
            port = PortSettings("ssi", shoe.address)
        spool, key = self.path / "spool", self.path / "agent.key"
        agent = Agent(name, port, spool, [self.service.listen], self.token("shoes"), sealing_key=key)
        await stack.enter_async_context(agent)
        if name == "crowd":
            shoe.line = stack.enter_context(shoe.port.accept()[0])
        table = Table(name, clients, shoe)
        await table.seen(lambda state: state.reader_up and not agent.waiting)
        return table

    @asynccontextmanager
    async def open(self, when, *tables, staged=""):
        """Serves from that time on. Gives those tables, each with its agent."""
        set_clock(when)
        self.configure()
        async with AsyncExitStack() as stack:
            self.service = stack.enter_context(self.served(STAGED=staged))
            if not self.has("tokens.json"):
                self._make_tokens()
            clients = {
                name: await stack.enter_async_context(
                    Client(self.service.listen, self.token(name), batched=name == "south")
                )
                for name in TOKENS
            }
            yield [await self._table(stack, name, clients) for name in tables]
        for protocol, relay in self.service.relays.items():
            self.heard[protocol] += relay.heard
