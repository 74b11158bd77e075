"""Plays the hardest round for a common table: everyone bets, decides and wins at the same moment."""

import asyncio
import itertools
import secrets
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from cutcard import v1 as pb
from cutcard.client import Client
from cutcard.errors import CutcardError
from cutcard.sim.bench.load import Load, Outlet

TABLE = "common"
CONFIG = f"""
[tables.{TABLE}]
rules = {{ preset = "unlimited" }}
burn_cards = 0
"""
# 11 against a 6, with a ten in the hole. The common card makes 20, and the dealer's makes 26.
_DEAL, _COMMON_CARD, _DEALERS_CARD = ("5h", "6d", "6s", "Tc"), "9c", "Kd"
_PATIENCE_S = 120.0
_SENT_IN_A_TURN = 250
_OVER = (pb.WAGER_STATE_CONFIRMED, pb.WAGER_STATE_FAILED)


def stake_of(player: str) -> int:
    """From 1.00 to 200.00, since the table works out and words equal bets only once."""
    return 100 * (1 + int(player.removeprefix("player-")) % 200)


class Gateway:
    """It reads every event of its players, as one that passed them on would."""

    def __init__(self, players: Sequence[str], commands: Outlet, on_news: Callable[[], None]) -> None:
        self.players = players
        self.commands = commands
        # At the common table.
        self.due = pb.Due()
        self.heard: Counter[str] = Counter()
        self.card_sequence = 0
        # When each public update came, by table and sequence number.
        self.arrived_s: dict[tuple[str, int], float] = {}
        self._on_news = on_news

    async def watch(self, client: Client, tables: Sequence[str]) -> None:
        async for batch in client.watch_game(dict.fromkeys(tables, 0)):
            now_s = time.monotonic()
            for update in batch.updates:
                if update.public:
                    self.arrived_s[update.table, update.sequence] = now_s
                if update.table == TABLE:
                    self._hear(update)
            self._on_news()

    def _hear(self, update: pb.GameUpdate) -> None:
        for event in pb.Update.FromString(update.public).events:
            self.heard[event.WhichOneof("kind") or ""] += 1
            if event.HasField("due"):
                self.due = event.due
            elif event.HasField("card_dealt"):
                self.card_sequence = update.sequence
        for event in (event for player in update.players for event in player.events):
            own = event.player_event
            if own.wager.state in _OVER:
                self.heard["stake"] += 1
                self.heard["failed"] += own.wager.state == pb.WAGER_STATE_FAILED
            elif kind := own.WhichOneof("kind"):
                self.heard[kind] += 1


class CommonTable:
    """Each step gives its seconds, from the first command sent until every gateway has heard all of it."""

    def __init__(self) -> None:
        self.gateways: list[Gateway] = []
        # Each card's table, its sequence number and when it was drawn.
        self.cards: list[tuple[str, int, float]] = []
        self._news = asyncio.Event()
        self._ids = map(f"{secrets.token_hex(8)}-{{}}".format, itertools.count())

    async def open(
        self,
        load: Load,
        address: str,
        clients: Mapping[str, Client],
        players: int,
        others: Sequence[str] = (),
    ) -> None:
        """`clients` is by gateway. Each watches the `others` too."""
        self._dealer = load.commands(address, "dealer")
        self._present = await load.feed(address, TABLE)
        for index, (name, client) in enumerate(clients.items()):
            own = [f"player-{number:06}" for number in range(index, players, len(clients))]
            self.gateways.append(gateway := Gateway(own, load.commands(address, name), self._news.set))
            load.run(gateway.watch(client, [TABLE, *others]))
        self._tell(self._dealer, "sign_in")
        self._tell(self._dealer, "change_shoe")
        await self._until_due(pb.DUE_KIND_BETS)

    @property
    def failed_stakes(self) -> int:
        return sum(gateway.heard["failed"] for gateway in self.gateways)

    async def bet(self) -> float:
        due = await self._until_due(pb.DUE_KIND_BETS)
        return await self._all_send(
            "place_bet", "stake", lambda player: {"round": due.round, "amount": stake_of(player)}
        )

    async def deal(self, *, close_betting: bool) -> None:
        if close_betting:
            self.act(pb.ACT_CLOSE_BETTING)
        for card in _DEAL:
            await self._draw(card)

    async def decide(self, choice: pb.Choice.ValueType) -> float:
        due = await self._until_due(pb.DUE_KIND_DECISION)
        awaited = "stake" if choice == pb.CHOICE_DOUBLE else "chosen"
        return await self._all_send("decide", awaited, lambda _: {"prompt": due.prompt, "choice": choice})

    async def draw_common_card(self) -> None:
        await self._draw(_COMMON_CARD)

    async def play_the_dealers_hand(self) -> None:
        await self._until_due(pb.DUE_KIND_REVEAL)
        self.act(pb.ACT_REVEAL)
        await self._draw(_DEALERS_CARD)
        await self._until_due(pb.DUE_KIND_END)

    async def end(self) -> float:
        start_s, ended = time.monotonic(), self.gateways[0].heard["round_ended"]
        self.act(pb.ACT_END)
        await self.until(lambda gateway: gateway.heard["round_ended"] > ended, "the end of the round")
        if any(each.heard["settled"] != (ended + 1) * len(each.players) for each in self.gateways):
            raise CutcardError("a gateway was not given one result for each of its players")
        return time.monotonic() - start_s

    async def until(self, holds: Callable[[Gateway], bool], what: str) -> None:
        try:
            async with asyncio.timeout(_PATIENCE_S):
                while not all(map(holds, self.gateways)):
                    self._news.clear()
                    await self._news.wait()
        except TimeoutError:
            raise CutcardError(f"the gateways waited {_PATIENCE_S:g} s for {what}") from None

    async def _until_due(self, kind: pb.DueKind.ValueType) -> pb.Due:
        await self.until(lambda gateway: gateway.due.kind == kind, pb.DueKind.Name(kind))
        return self.gateways[0].due

    async def _all_send(self, kind: str, awaited: str, fields: Callable[[str], dict[str, Any]]) -> float:
        start_s = time.monotonic()
        wanted = {gateway: gateway.heard[awaited] + len(gateway.players) for gateway in self.gateways}
        for start in range(0, len(self.gateways[0].players), _SENT_IN_A_TURN):
            for gateway in self.gateways:
                for player in gateway.players[start : start + _SENT_IN_A_TURN]:
                    self._tell(gateway.commands, kind, player=player, **fields(player))
                # This process also times the other tables' cards.
                await asyncio.sleep(0.001)
        await self.until(lambda gateway: gateway.heard[awaited] >= wanted[gateway], f"every {kind}")
        return time.monotonic() - start_s

    async def _draw(self, card: str) -> None:
        await self._until_due(pb.DUE_KIND_CARD)
        drawn_s, before = time.monotonic(), self.gateways[0].card_sequence
        self._present(card)
        await self.until(lambda gateway: gateway.card_sequence > before, "a card")
        self.cards.append((TABLE, self.gateways[0].card_sequence, drawn_s))

    def act(self, act: pb.Act.ValueType) -> None:
        self._tell(self._dealer, "act", round=self.gateways[0].due.round, act=act)

    def _tell(self, outlet: Outlet, kind: str, **fields: Any) -> None:
        request: dict[str, Any] = {kind: {"table": TABLE, "request_id": next(self._ids), **fields}}
        outlet.put(pb.Command(**request))
