"""Commands sent in batches on one stream, each matched with its own answer."""

import asyncio
from contextlib import suppress

import grpc

from cutcard import v1 as pb
from cutcard.client.channel import Node
from cutcard.client.failures import Unavailable, from_refusal, from_status
from cutcard.refusal import Refused

_MAX_BATCH = 500

_Call = grpc.aio.StreamStreamCall[pb.StreamCommandsRequest, pb.StreamCommandsResponse]


class CommandStream:
    """Whatever is sent in one turn of the event loop goes as one batch, so batching adds no delay."""

    def __init__(self, node: Node, metadata: tuple[tuple[str, str], ...]) -> None:
        self._call: _Call = node.gateway.StreamCommands(metadata=metadata)
        self._unsent: list[pb.Command] = []
        self._waiting: dict[tuple[str, str], asyncio.Future[pb.Answer | None]] = {}
        self._ready = asyncio.Event()
        self._failure: Refused | Unavailable = Unavailable("the command stream ended")
        self._writer = asyncio.create_task(self._write())
        self._reader = asyncio.create_task(self._read())

    @property
    def ended(self) -> bool:
        return self._reader.done()

    async def send(self, command: pb.Command, table: str, request_id: str, timeout_s: float) -> pb.Update:
        try:
            async with asyncio.timeout(timeout_s):
                answer = await self._answer(command, (table, request_id))
        except TimeoutError:
            raise Unavailable("the command was not answered") from None
        if answer is None:
            # A copy for each caller, since each marks it with its own request id.
            failure = self._failure
            if isinstance(failure, Refused):
                raise Refused(failure.reason, failure.message)
            raise Unavailable(str(failure))
        if answer.HasField("refusal"):
            raise from_refusal(answer.refusal.reason, answer.refusal.message)
        return answer.update

    async def close(self) -> None:
        self._reader.cancel()
        self._writer.cancel()
        await asyncio.wait([self._reader, self._writer])

    async def _answer(self, command: pb.Command, key: tuple[str, str]) -> pb.Answer | None:
        # Answers to two commands with one id could not be told apart.
        while (earlier := self._waiting.get(key)) and not earlier.done():
            await asyncio.wait([earlier])
        if self.ended:
            return None
        answer: asyncio.Future[pb.Answer | None] = asyncio.get_running_loop().create_future()
        self._waiting[key] = answer
        self._unsent.append(command)
        self._ready.set()
        try:
            return await answer
        finally:
            if self._waiting.get(key) is answer:
                del self._waiting[key]

    async def _write(self) -> None:
        # The reader reports the failure.
        with suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError):
            while await self._ready.wait():
                batch, self._unsent = self._unsent[:_MAX_BATCH], self._unsent[_MAX_BATCH:]
                if not self._unsent:
                    self._ready.clear()
                await self._call.write(pb.StreamCommandsRequest(commands=batch))

    async def _read(self) -> None:
        accepted = False
        try:
            async for response in self._call:
                accepted = True
                for answer in response.answers:
                    waiting = self._waiting.get((answer.table, answer.request_id))
                    if waiting and not waiting.done():
                        waiting.set_result(answer)
        except grpc.aio.AioRpcError as error:
            # A stream that is ended in mid-life, as when its token is revoked, may owe answers to
            # commands that took effect.
            failure = from_status(error)
            self._failure = Unavailable(str(failure)) if accepted else failure
        finally:
            self._call.cancel()
            self._writer.cancel()
            for waiting in self._waiting.values():
                if not waiting.done():
                    waiting.set_result(None)
