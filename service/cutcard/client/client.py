"""The client's calls, one for each thing that a gateway, a dealer or a supervisor does."""

import secrets
from collections.abc import AsyncGenerator, Callable, Iterable, Mapping, Sequence
from contextlib import aclosing
from operator import attrgetter
from typing import Self, TypeVar

import grpc

from cutcard import v1 as pb
from cutcard.client.batches import CommandStream
from cutcard.client.channel import Node, Tls
from cutcard.client.failures import Unavailable
from cutcard.client.nodes import Nodes
from cutcard.client.subscription import Tables, cursors_of, subscribe
from cutcard.errors import CutcardError

Request = TypeVar("Request")
Response = TypeVar("Response")

_REGISTERED_IN_A_CALL = 250

# The RPC for each field of `Command`.
_RPCS = {
    "take_seat": attrgetter("players.TakeSeat"),
    "leave_seat": attrgetter("players.LeaveSeat"),
    "place_bet": attrgetter("players.PlaceBet"),
    "cancel_bet": attrgetter("players.CancelBet"),
    "ready": attrgetter("players.Ready"),
    "answer_offer": attrgetter("players.AnswerOffer"),
    "decide": attrgetter("players.Decide"),
    "decide_ahead": attrgetter("players.DecideAhead"),
    "tip": attrgetter("players.Tip"),
    "act": attrgetter("dealer.Act"),
    "change_shoe": attrgetter("dealer.ChangeShoe"),
    "sign_in": attrgetter("dealer.SignIn"),
    "sign_out": attrgetter("dealer.SignOut"),
    "rule": attrgetter("pit.Rule"),
}


class Client:
    """Talks to a service's nodes: to the one that runs each table, or to any when that one gives no answer.

    A call is tried for `patience_s` and then raises `Unavailable`; a refusal raises `Refused` at once.
    With `batched`, commands share one stream, which costs a busy caller far less than a call for each.
    A token leaves this computer only over TLS, unless `insecure` allows it.
    Sentences come in `language`, such as "fi" or a browser's whole Accept-Language, if the service has it.
    """

    def __init__(
        self,
        addresses: str | Sequence[str],
        token: str | None = None,
        tls: Tls | None = None,
        *,
        patience_s: float = 30.0,
        batched: bool = False,
        insecure: bool = False,
        language: str = "",
    ) -> None:
        self._nodes = Nodes(
            addresses, token, tls, insecure=insecure, patience_s=patience_s, language=language
        )
        self.metadata = self._nodes.metadata
        self._batched = batched
        self._streams: dict[Node, CommandStream] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        for stream in list(self._streams.values()):
            await stream.close()
        await self._nodes.close()

    @property
    def channel(self) -> grpc.aio.Channel:
        """The channel to the node in use, for RPCs that have no method here. Send `metadata` with them."""
        return self._nodes.current.channel

    async def call(
        self,
        rpc: Callable[[grpc.aio.Channel], "grpc.aio.UnaryUnaryMultiCallable[Request, Response]"],
        request: Request,
    ) -> Response:
        """Makes, with retries, any call that is safe to repeat: `call(lambda c: Stub(c).Method, request)`."""
        return await self._ask(lambda node: rpc(node.channel), request)

    async def _ask(
        self, rpc: Callable[[Node], "grpc.aio.UnaryUnaryMultiCallable[Request, Response]"], request: Request
    ) -> Response:
        return await self._nodes.ask(
            lambda node, timeout_s: rpc(node)(request, timeout=timeout_s, metadata=self.metadata),
            getattr(request, "table", ""),
        )

    # Looking at tables

    async def caller(self) -> pb.GetCallerResponse:
        return await self._ask(lambda node: node.tables.GetCaller, pb.GetCallerRequest())

    async def tables(self) -> list[pb.TableState]:
        states: list[pb.TableState] = []
        request = pb.ListTablesRequest()
        while True:
            page = await self._ask(lambda node: node.tables.ListTables, request)
            states += page.tables
            if not page.next_page_token:
                return states
            request.page_token = page.next_page_token

    async def table(self, table: str, *, player: str = "") -> pb.TableState:
        request = pb.GetTableRequest(table=table, player=player)
        return (await self._ask(lambda node: node.tables.GetTable, request)).state

    async def positions(self, table: str, players: Iterable[str]) -> pb.GetPositionsResponse:
        request = pb.GetPositionsRequest(table=table, players=players)
        return await self._ask(lambda node: node.players.GetPositions, request)

    async def rules(self, table: str) -> pb.GetRulesResponse:
        return await self._ask(lambda node: node.tables.GetRules, pb.GetRulesRequest(table=table))

    def watch(
        self,
        tables: Tables,
        *,
        player: str = "",
        states: bool = False,
    ) -> AsyncGenerator[pb.WatchTablesResponse]:
        """Batches of updates, each table's in order with no gap and no repeat.

        A mapping gives the last sequence number already seen at each table. A table without one
        starts with its state. With `states`, a state also follows each burst of a table's updates.
        """
        request = pb.WatchTablesRequest(cursors=cursors_of(tables), player=player, with_states=states)
        return subscribe(self._nodes, lambda node: node.tables.WatchTables, request)

    def watch_game(self, tables: Tables, *, states: bool = False) -> AsyncGenerator[pb.WatchGameResponse]:
        """As `watch`, for a busy gateway: the public game once, and its players' events by player.

        `pb.Update.FromString(update.public)` reads an update's public part.
        """
        request = pb.WatchGameRequest(cursors=cursors_of(tables), with_states=states)
        return subscribe(self._nodes, lambda node: node.gateway.WatchGame, request)

    async def updates(self, table: str, after: int, *, player: str = "") -> AsyncGenerator[pb.Update]:
        """Every update of one table after that sequence number; 0 for its whole log."""
        async with aclosing(self.watch({table: after}, player=player)) as batches:
            async for batch in batches:
                for update in batch.updates:
                    yield update

    async def states(self, table: str, *, player: str = "") -> AsyncGenerator[pb.TableState]:
        """One table's state now, and again whenever it has changed."""
        async with aclosing(self.watch(table, player=player, states=True)) as batches:
            async for batch in batches:
                if batch.states:
                    yield batch.states[-1]

    # Commands

    async def send(self, command: pb.Command) -> pb.Update:
        """Sends any command. An empty request id is filled in, in place, and every retry carries it."""
        kind = command.WhichOneof("kind")
        if kind is None:
            raise CutcardError("the command is empty: set one of its fields")
        request = getattr(command, kind)
        request.request_id = request.request_id or secrets.token_hex(12)

        async def attempt(node: Node, timeout_s: float) -> pb.Update:
            if self._batched:
                return await self._stream(node).send(command, request.table, request.request_id, timeout_s)
            update: pb.Update = (
                await _RPCS[kind](node)(request, timeout=timeout_s, metadata=self.metadata)
            ).update
            return update

        try:
            return await self._nodes.ask(attempt, request.table, command=True)
        except Unavailable as error:
            error.request_id = request.request_id
            raise

    def _stream(self, node: Node) -> CommandStream:
        if node not in self._streams or self._streams[node].ended:
            self._streams[node] = CommandStream(node, self.metadata)
        return self._streams[node]

    async def take_seat(self, table: str, seat: int, player: str, *, request_id: str = "") -> pb.Update:
        request = pb.TakeSeatRequest(table=table, request_id=request_id, seat=seat, player=player)
        return await self.send(pb.Command(take_seat=request))

    async def leave_seat(self, table: str, seat: int, player: str, *, request_id: str = "") -> pb.Update:
        request = pb.LeaveSeatRequest(table=table, request_id=request_id, seat=seat, player=player)
        return await self.send(pb.Command(leave_seat=request))

    async def place_bet(
        self,
        table: str,
        round: str,
        seat: int,
        player: str,
        amount: int,
        *,
        currency: str = "",
        perfect_pairs: int = 0,
        twenty_one_plus_three: int = 0,
        side_bets: Mapping[str, int] | None = None,
        request_id: str = "",
    ) -> pb.Update:
        """At a common table `seat` is 0, here and in `cancel_bet` and `answer_offer`."""
        request = pb.PlaceBetRequest(
            table=table,
            request_id=request_id,
            round=round,
            seat=seat,
            player=player,
            amount=amount,
            currency=currency,
            perfect_pairs=perfect_pairs,
            twenty_one_plus_three=twenty_one_plus_three,
            side_bets=[pb.SideStake(name=name, amount=stake) for name, stake in (side_bets or {}).items()],
        )
        return await self.send(pb.Command(place_bet=request))

    async def bet_behind(
        self,
        table: str,
        round: str,
        seat: int,
        player: str,
        amount: int,
        *,
        currency: str = "",
        follow_doubles: bool = True,
        follow_splits: bool = True,
        request_id: str = "",
    ) -> pb.Update:
        """`cancel_bet` and `answer_offer` serve it as they do a seat's own bet."""
        request = pb.PlaceBetRequest(
            table=table,
            request_id=request_id,
            round=round,
            seat=seat,
            player=player,
            amount=amount,
            currency=currency,
            behind=pb.Behind(skip_doubles=not follow_doubles, skip_splits=not follow_splits),
        )
        return await self.send(pb.Command(place_bet=request))

    async def cancel_bet(
        self, table: str, round: str, seat: int, player: str, *, request_id: str = ""
    ) -> pb.Update:
        request = pb.CancelBetRequest(
            table=table, request_id=request_id, round=round, seat=seat, player=player
        )
        return await self.send(pb.Command(cancel_bet=request))

    async def ready(self, table: str, round: str, player: str, *, request_id: str = "") -> pb.Update:
        request = pb.ReadyRequest(table=table, request_id=request_id, round=round, player=player)
        return await self.send(pb.Command(ready=request))

    async def answer_offer(
        self,
        table: str,
        round: str,
        seat: int,
        player: str,
        offer: pb.Offer.ValueType,
        *,
        request_id: str = "",
    ) -> pb.Update:
        request = pb.AnswerOfferRequest(
            table=table, request_id=request_id, round=round, seat=seat, player=player, offer=offer
        )
        return await self.send(pb.Command(answer_offer=request))

    async def decide(
        self, table: str, prompt: int, player: str, choice: pb.Choice.ValueType, *, request_id: str = ""
    ) -> pb.Update:
        request = pb.DecideRequest(
            table=table, request_id=request_id, prompt=prompt, player=player, choice=choice
        )
        return await self.send(pb.Command(decide=request))

    async def decide_ahead(
        self,
        table: str,
        round: str,
        seat: int,
        player: str,
        choice: pb.Choice.ValueType,
        *,
        request_id: str = "",
    ) -> pb.Update:
        """`CHOICE_UNSPECIFIED` withdraws the decision."""
        request = pb.DecideAheadRequest(
            table=table, request_id=request_id, round=round, seat=seat, player=player, choice=choice
        )
        return await self.send(pb.Command(decide_ahead=request))

    async def tip(
        self, table: str, player: str, amount: int, *, currency: str = "", request_id: str = ""
    ) -> pb.Update:
        request = pb.TipRequest(
            table=table, request_id=request_id, player=player, amount=amount, currency=currency
        )
        return await self.send(pb.Command(tip=request))

    async def act(self, table: str, round: str, act: pb.Act.ValueType, *, request_id: str = "") -> pb.Update:
        return await self.send(
            pb.Command(act=pb.ActRequest(table=table, request_id=request_id, round=round, act=act))
        )

    async def change_shoe(self, table: str, *, request_id: str = "") -> pb.Update:
        return await self.send(
            pb.Command(change_shoe=pb.ChangeShoeRequest(table=table, request_id=request_id))
        )

    async def sign_in(self, table: str, dealer: str = "", *, request_id: str = "") -> pb.Update:
        return await self.send(
            pb.Command(sign_in=pb.SignInRequest(table=table, request_id=request_id, dealer=dealer))
        )

    async def sign_out(self, table: str, *, request_id: str = "") -> pb.Update:
        return await self.send(pb.Command(sign_out=pb.SignOutRequest(table=table, request_id=request_id)))

    async def rule(
        self, table: str, ruling: pb.Ruling, *, round: str = "", halt: int | None = None, request_id: str = ""
    ) -> pb.Update:
        """`halt` is the `state.halt.id` that the supervisor saw, which is 0 for a running table."""
        request = pb.RuleRequest(table=table, request_id=request_id, ruling=ruling, round=round, halt=halt)
        return await self.send(pb.Command(rule=request))

    # Calls that are not journaled

    async def preview_ruling(
        self, table: str, ruling: pb.Ruling, *, round: str = "", halt: int | None = None
    ) -> pb.RulingEffect:
        request = pb.PreviewRulingRequest(table=table, ruling=ruling, round=round, halt=halt)
        return (await self._ask(lambda node: node.pit.PreviewRuling, request)).effect

    async def rulings(self, table: str, round: str = "") -> pb.ListRulingsResponse:
        """Those that the table would take now, or those on one of its settled rounds."""
        request = pb.ListRulingsRequest(table=table, round=round)
        response: pb.ListRulingsResponse = await self._ask(lambda node: node.pit.ListRulings, request)
        return response

    async def incidents(self, table: str = "") -> list[pb.Update]:
        request = pb.ListIncidentsRequest(table=table)
        return list((await self._ask(lambda node: node.pit.ListIncidents, request)).updates)

    async def parked_transfers(self, table: str = "") -> list[pb.ParkedTransfer]:
        request = pb.ListParkedTransfersRequest(table=table)
        return list((await self._ask(lambda node: node.pit.ListParkedTransfers, request)).transfers)

    async def register_player(
        self, player: str, *, name: str = "", wallet_user: str = "", wallet_token: str = ""
    ) -> str:
        """Gives the service's warning, if it has one."""
        request = pb.RegisterPlayerRequest(
            player=player, name=name, wallet_user=wallet_user, wallet_token=wallet_token
        )
        return str((await self._ask(lambda node: node.players.RegisterPlayer, request)).warning)

    async def register_players(self, players: Iterable[pb.RegisterPlayerRequest]) -> dict[str, str]:
        """Any number, some hundreds to a call. Gives the service's warnings, by player."""
        listed, warnings = list(players), dict[str, str]()
        for start in range(0, len(listed), _REGISTERED_IN_A_CALL):
            request = pb.RegisterPlayersRequest(players=listed[start : start + _REGISTERED_IN_A_CALL])
            warnings.update((await self._ask(lambda node: node.players.RegisterPlayers, request)).warnings)
        return warnings

    async def block_player(self, player: str, *, unblock: bool = False) -> None:
        await self._ask(
            lambda node: node.players.BlockPlayer, pb.BlockPlayerRequest(player=player, unblock=unblock)
        )

    async def set_player_limits(self, player: str, limits: Sequence[pb.Limits]) -> None:
        request = pb.SetPlayerLimitsRequest(player=player, limits=limits)
        await self._ask(lambda node: node.players.SetPlayerLimits, request)

    async def player_restrictions(self, player: str) -> pb.GetPlayerRestrictionsResponse:
        request = pb.GetPlayerRestrictionsRequest(player=player)
        response: pb.GetPlayerRestrictionsResponse = await self._ask(
            lambda node: node.players.GetPlayerRestrictions, request
        )
        return response

    async def erase_player(self, player: str) -> bool:
        """False if the service had no details of the player."""
        request = pb.ErasePlayerRequest(player=player)
        return (await self._ask(lambda node: node.players.ErasePlayer, request)).erased

    async def balance(self, player: str, currency: str) -> int:
        request = pb.GetBalanceRequest(player=player, currency=currency)
        return (await self._ask(lambda node: node.players.GetBalance, request)).balance

    async def hand_history(
        self,
        player: str,
        *,
        table: str = "",
        since_ms: int | None = None,
        until_ms: int | None = None,
        page_size: int = 0,
    ) -> AsyncGenerator[pb.PlayedRound]:
        """The player's rounds, newest first, fetched a page at a time."""
        request = pb.GetHandHistoryRequest(
            player=player, table=table, since_ms=since_ms, until_ms=until_ms, page_size=page_size
        )
        while True:
            page = await self._ask(lambda node: node.players.GetHandHistory, request)
            for played in page.rounds:
                yield played
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def statement(
        self,
        *,
        round: str = "",
        table: str = "",
        since_ms: int | None = None,
        until_ms: int | None = None,
        operator: str = "",
    ) -> pb.GetStatementResponse:
        """For an auditor: one operator's part in those rounds, signed by the studio."""
        request = pb.GetStatementRequest(
            round=round, table=table, since_ms=since_ms, until_ms=until_ms, operator=operator
        )
        return await self._ask(lambda node: node.audit.GetStatement, request)

    async def proof(self, round: str, *, witnesses: Iterable[str] = ()) -> pb.GetProofResponse:
        """For an auditor: a round's records with their proofs, once those witnesses have cosigned it."""
        request = pb.GetProofRequest(round=round, witnesses=witnesses)
        return await self._ask(lambda node: node.audit.GetProof, request)

    async def consistency_proof(
        self, old_size: int, new_size: int = 0, *, table: str = ""
    ) -> pb.GetConsistencyProofResponse:
        """For an auditor: how the table's log, or with no table the store log, has grown since `old_size`."""
        request = pb.GetConsistencyProofRequest(table=table, old_size=old_size, new_size=new_size)
        return await self._ask(lambda node: node.audit.GetConsistencyProof, request)
