"""One stream that carries commands for many tables, with the answers in batches."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator
from functools import partial

from cutcard import v1 as pb
from cutcard.api.access.admission import MAX_ID_LENGTH, admit
from cutcard.api.access.views import Viewer
from cutcard.api.locating import check_table, find, not_running
from cutcard.api.refusals import note_refusal
from cutcard.api.rpc import Call, rpc
from cutcard.api.services.commands import BY_KIND, refusal_of
from cutcard.phrases import phrase
from cutcard.refusal import Refused, bad_request, unavailable
from cutcard.runtime.runner.committed import Committed
from cutcard.runtime.runner.turns import Party, party_of
from cutcard.wording import why_refused

MAX_COMMANDS_IN_A_BATCH = 500
# Past this many commands unanswered, or answers unread, a caller's streams each read one message at a time.
# It is less than a table's room, so a gateway that sends too fast is slowed and not refused.
MAX_OUTSTANDING = 40_000
# A card takes some ten turns of the event loop, and waits for this many commands of each stream in each.
_COMMANDS_IN_A_TURN = 25
_MAX_ANSWERS_IN_A_BATCH = 200


@rpc("cutcard.v1.GatewayService/StreamCommands", pb.ROLE_GATEWAY, pb.ROLE_DEALER, pb.ROLE_SUPERVISOR)
async def stream_commands(call: Call, first: pb.StreamCommandsRequest) -> None:
    async with asyncio.TaskGroup() as tasks:
        stream = _Stream(call, tasks)
        reading = tasks.create_task(stream.read(first))
        try:
            await stream.write()
        finally:
            reading.cancel()
            stream.close()


class _Stream:
    def __init__(self, call: Call, tasks: asyncio.TaskGroup) -> None:
        self._call = call
        self._tasks = tasks
        self._viewer = Viewer.of(call.caller)
        self._relays: dict[str, _Relay] = {}
        self._ready: deque[pb.Answer | tuple[str, str, Committed | Refused]] = deque()
        self._news = asyncio.Event()
        self._room = asyncio.Event()
        self._outstanding = 0
        self._all_read = False

    async def read(self, request: pb.StreamCommandsRequest | None) -> None:
        while request is not None:
            if len(request.commands) > MAX_COMMANDS_IN_A_BATCH:
                raise Refused(
                    pb.REASON_LIMIT_EXCEEDED,
                    f"a message holds at most {MAX_COMMANDS_IN_A_BATCH} commands",
                )
            self._count(len(request.commands))
            bettors = await self._call.node.bettors.of_each(request.commands, self._call.caller.prefix)
            # A crowd's transfers make every turn long, and a command must still arrive before its deadline.
            in_a_turn = (
                MAX_COMMANDS_IN_A_BATCH if self._call.node.cashier.is_in_a_rush else _COMMANDS_IN_A_TURN
            )
            for number, (command, bettor) in enumerate(zip(request.commands, bettors, strict=True), 1):
                self._take(command, bettor)
                if not number % in_a_turn:
                    await asyncio.sleep(0)
            while (
                self._outstanding >= MAX_COMMANDS_IN_A_BATCH
                and self._call.allowance.outstanding >= MAX_OUTSTANDING
            ):
                self._room.clear()
                await self._room.wait()
            request = await self._call.receive()
        self._all_read = True
        self._news.set()

    async def write(self) -> None:
        while self._outstanding or not self._all_read:
            if not self._ready:
                self._news.clear()
                await self._news.wait()
                continue
            count = min(len(self._ready), _MAX_ANSWERS_IN_A_BATCH)
            await self._call.send(self._next_answers(count))
            self._count(-count)
            self._room.set()

    def close(self) -> None:
        self._count(-self._outstanding)
        for relay in self._relays.values():
            relay.task.cancel()

    def _count(self, commands: int) -> None:
        self._outstanding += commands
        self._call.allowance.outstanding += commands

    def _take(self, command: pb.Command, bettor: pb.Bettor | Refused | None) -> None:
        call, kind = self._call, command.WhichOneof("kind")
        if kind is None:
            return self.answer(
                "", "", bad_request("a command is empty, or of a kind that this version lacks")
            )
        request = getattr(command, kind)
        table, request_id = request.table, request.request_id
        try:
            call.allowance.spend(for_players=party_of(command) is Party.PLAYERS)
            BY_KIND[kind].authorise(call.caller)
            admitted = admit(call.caller, command)
            check_table(call, table)
            place = find(call, table)
            if place is None:
                raise not_running(table)
            if isinstance(place, str):
                return self._relay(place).send(table, request_id, command)
            if isinstance(bettor, Refused):
                raise bettor
            return place.command(
                call.caller.name, admitted, partial(self.answer, table, request_id), lane=self, bettor=bettor
            )
        except Refused as refusal:
            return self.answer(table[: 4 * MAX_ID_LENGTH], request_id[: 4 * MAX_ID_LENGTH], refusal)

    def answer(self, table: str, request_id: str, outcome: Committed | Refused | pb.Answer) -> None:
        self._ready.append(outcome if isinstance(outcome, pb.Answer) else (table, request_id, outcome))
        self._news.set()

    def _next_answers(self, count: int) -> pb.StreamCommandsResponse:
        response = pb.StreamCommandsResponse()
        for _ in range(count):
            if isinstance(item := self._ready.popleft(), pb.Answer):
                response.answers.append(item)
            else:
                self._render(response.answers.add(), *item)
        return response

    def _render(self, answer: pb.Answer, table: str, request_id: str, outcome: Committed | Refused) -> None:
        answer.table, answer.request_id = table, request_id
        if refused := refusal_of(outcome):
            note_refusal(self._call.node, refused)
            message = why_refused(refused, self._call.language)
            answer.refusal.CopyFrom(pb.Refusal(reason=refused.reason, message=message))
        else:
            assert isinstance(outcome, Committed)
            answer.update.CopyFrom(self._viewer.update(outcome.in_language(self._call.language)))

    def _relay(self, address: str) -> "_Relay":
        if address not in self._relays or self._relays[address].task.done():
            self._relays[address] = _Relay(self._call, address, self, self._tasks)
        return self._relays[address]


class _Relay:
    """The part of a stream that goes on to one other node, in order."""

    def __init__(self, call: Call, address: str, stream: _Stream, tasks: asyncio.TaskGroup) -> None:
        self._stream = stream
        self._unsent: list[pb.Command] = []
        self._unanswered: Counter[tuple[str, str]] = Counter()
        self._news = asyncio.Event()
        self.task = tasks.create_task(self._run(call, address))

    def send(self, table: str, request_id: str, command: pb.Command) -> None:
        self._unanswered[table, request_id] += 1
        self._unsent.append(command)
        self._news.set()

    async def _requests(self) -> AsyncIterator[pb.StreamCommandsRequest]:
        while True:
            await self._news.wait()
            self._news.clear()
            unsent, self._unsent = self._unsent, []
            for start in range(0, len(unsent), MAX_COMMANDS_IN_A_BATCH):
                yield pb.StreamCommandsRequest(commands=unsent[start : start + MAX_COMMANDS_IN_A_BATCH])

    async def _run(self, call: Call, address: str) -> None:
        why = unavailable(phrase("node-gone"))
        try:
            async for response in call.stream_from_peer(address, stream_commands, self._requests()):
                for answer in response.answers:
                    key = (answer.table, answer.request_id)
                    self._unanswered[key] -= 1
                    if not self._unanswered[key]:
                        del self._unanswered[key]
                    self._stream.answer(*key, answer)
        except Refused as refusal:
            why = refusal
        for key in self._unanswered.elements():
            self._stream.answer(*key, why)


RPCS = (stream_commands,)
