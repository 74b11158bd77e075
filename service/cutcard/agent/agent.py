"""Joins a reader's port to the spool, and keeps a feed open to the table's node, or to any that answers."""

import asyncio
import random
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Self

import structlog

from cutcard import v1 as pb
from cutcard.agent.feed import Displaced, FeedCall
from cutcard.agent.spool import Spool
from cutcard.client import Refused, Tls, Unavailable
from cutcard.client.channel import Node
from cutcard.client.nodes import Nodes
from cutcard.config.table import TABLE_ID
from cutcard.errors import CutcardError
from cutcard.journal.sealing_key import SealingKeys
from cutcard.reads import gap_read, read_of
from cutcard_drivers.events import ReaderEvent
from cutcard_drivers.port import PortSettings, ReaderPort

# Past this many reads not yet on disk, the reader is left to wait.
_MAX_UNWRITTEN = 1_000
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.05, 1.0


class Agent:
    """An async context manager. On entering, the port has had a first try at opening.

    `connected` is set while a node takes the feed. `wait` raises what has stopped the agent for good.
    """

    def __init__(
        self,
        table: str,
        port: PortSettings,
        spool_directory: Path,
        addresses: Sequence[str],
        token: str | None = None,
        tls: Tls | None = None,
        *,
        insecure: bool = False,
        sealing_key: Path | None = None,
    ) -> None:
        if not TABLE_ID.fullmatch(table):
            raise CutcardError(f"{table[:40]!r} is not a table id: use 1 to 32 of a-z, 0-9, _ and -")
        self._nodes = Nodes(addresses, token, tls, insecure=insecure)
        port.check()
        self.connected = asyncio.Event()
        self._table = table
        self._settings = port
        self._spool_path = spool_directory / f"{table}.spool"
        self._keys = SealingKeys(sealing_key) if sealing_key else None
        if sealing_key and sealing_key.resolve().is_relative_to(spool_directory.resolve()):
            raise CutcardError(
                f"the sealing key {sealing_key} is in the spool's directory: keep it elsewhere"
            )
        self._log = structlog.get_logger().bind(table=table)
        self._port_tried = asyncio.Event()
        self._stopped = asyncio.Event()
        self._failure: Exception | None = None
        self._spool_failed = False
        self._writer = ThreadPoolExecutor(1, "spool")
        self._room = threading.Semaphore(_MAX_UNWRITTEN)
        self._reader_up = False
        self._feed: FeedCall | None = None
        self._follower: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        self._loop = asyncio.get_running_loop()
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self._nodes.close)
            self._spool: Spool = await asyncio.to_thread(Spool, self._spool_path, keys=self._keys)
            spool = self._spool
            stack.push_async_callback(asyncio.to_thread, spool.close)
            self._most_sent = spool.last
            await asyncio.to_thread(spool.append, gap_read("the agent started, and a card may have gone by"))
            stack.push_async_callback(asyncio.to_thread, self._writer.shutdown)
            self._port = ReaderPort(
                self._settings, self._on_event, self._on_connection, last_stored=spool.last_raw
            )
            self._port.start()
            stack.push_async_callback(asyncio.to_thread, self._port.close)
            await self._port_tried.wait()
            self._follower = asyncio.create_task(self._follow())
            self._follower.add_done_callback(self._follower_ended)
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._follower:
            self._follower.cancel()
            await asyncio.wait([self._follower])
        await self._stack.aclose()

    @property
    def waiting(self) -> int:
        """How many reads the service has yet to store."""
        return self._spool.last - self._spool.stored

    def stop(self) -> None:
        """Make `wait` return."""
        self._stopped.set()

    async def wait(self) -> None:
        await self._stopped.wait()
        if self._failure:
            raise self._failure

    # On the port's thread. It never waits for the disk: a scanner's repeats are told from new cards by when
    # they are seen, so a slow write would double a card.

    def _on_event(self, event: ReaderEvent) -> None:
        read = read_of(event)
        self._room.acquire()
        self._in_turn(self._write, read, event)

    def _on_connection(self, up: bool, why: str) -> None:
        self._in_turn(self._soon, self._connection_changed, up, why)

    def _in_turn(self, job: Callable[..., None], *arguments: object) -> None:
        """Runs the job on the writer's thread, after the reads so far have been written."""
        # A port that was still dialling can outlive the writer.
        with suppress(RuntimeError):
            self._writer.submit(job, *arguments)

    # On the writer's thread

    def _write(self, read: pb.Read, event: ReaderEvent) -> None:
        self._room.release()
        # Once a read is missing from the spool, no later one may go in.
        if self._spool_failed:
            return
        try:
            if self._spool.append(read):
                self._port.stored(event)
        except Exception as error:
            self._spool_failed = True
            self._soon(self._fail, error)
        self._soon(self._wake_feed)

    def _soon(self, callback: Callable[..., None], *arguments: object) -> None:
        self._loop.call_soon_threadsafe(callback, *arguments)

    # On the loop

    def _connection_changed(self, up: bool, why: str) -> None:
        self._reader_up = up
        if up:
            self._log.info("reader_up", why=why)
        else:
            self._log.warning("reader_down", why=why)
        self._port_tried.set()
        self._wake_feed()

    def _wake_feed(self) -> None:
        if self._feed:
            self._feed.wake()

    def _sync(self, done: Callable[[], None]) -> None:
        def synced() -> None:
            if not self._spool_failed:
                self._soon(done)

        self._port.sync(lambda: self._in_turn(synced))

    def _fail(self, error: Exception) -> None:
        self._failure = self._failure or error
        self._stopped.set()
        if self._follower:
            self._follower.cancel()

    def _follower_ended(self, follower: asyncio.Task[None]) -> None:
        if not follower.cancelled() and isinstance(error := follower.exception(), Exception):
            self._fail(error)

    async def _follow(self) -> None:
        pause_s, accepted_once = _FIRST_PAUSE_S, False
        last_failures: dict[str, str] = {}
        while True:
            node = self._nodes.for_tables([self._table])
            address = node.address
            try:
                await self._feed_node(node)
                accepted_once = True
                continue
            except Displaced as error:
                raise CutcardError(f"{address} will not take this agent's reads: {error}") from None
            except (Refused, Unavailable) as error:
                self._nodes.leave(node)
                if self.connected.is_set():
                    pause_s, accepted_once, last_failures = _FIRST_PAUSE_S, True, {}
                # At the start a refusal is a mistake in the command. Later, to stop would be to miss cards.
                if (
                    isinstance(error, Refused)
                    and not accepted_once
                    and error.reason != pb.REASON_LIMIT_EXCEEDED
                ):
                    raise CutcardError(f"{address} refused the agent: {error}") from None
                if last_failures.get(address) != str(error):
                    last_failures[address] = str(error)
                    self._log.warning("service_away", server=address, why=str(error), waiting=self.waiting)
            finally:
                self.connected.clear()
            await asyncio.sleep(pause_s * random.uniform(0.5, 1))
            pause_s = min(2 * pause_s, _LONGEST_PAUSE_S)

    async def _feed_node(self, node: Node) -> None:
        """Returns when the feed should be opened again at once."""
        spool = self._spool
        feed = self._feed = FeedCall(
            node.channel, self._nodes.metadata, spool, lambda: self._reader_up, self._sync
        )
        try:
            stored = await feed.open(self._table)
            # The journal or the spool has been put back from a copy, or another agent has served the table.
            # Under the old numbers, new reads would be dropped as repeats, or stale ones dealt unannounced.
            if not spool.stored <= stored <= self._most_sent:
                self._log.warning("spool_out_of_step", journal=stored, spool=spool.stored)
                await asyncio.to_thread(spool.renumber, "the agent's spool and the journal were out of step")
                self._most_sent = 0
                return
            spool.trim(stored)
            self._log.info("connected", server=node.address, waiting=self.waiting)
            self.connected.set()
            await feed.run(until=self._nodes.better_than({self._table: node}))
        finally:
            feed.close()
            self._feed = None
            self._most_sent = max(self._most_sent, feed.sent)
