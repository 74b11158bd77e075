"""A reader's bytes, damaged on a line and decoded by the real codec, for the service's port or an agent."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from cutcard import v1 as pb
from cutcard.reads import read_of
from cutcard.refusal import Refused
from cutcard.runtime.readers.remote import AgentConnection, AgentReader
from cutcard.sim.people import Chance
from cutcard_drivers.emulator.faults import damaged, fragments, noise
from cutcard_drivers.events import Kind, ReaderEvent
from cutcard_drivers.port import make_codec
from cutcard_drivers.registry import lookup

_RESENT_AT_MOST = 3


class Cable:
    """The reader and its cable. What it sends while no port is open is lost."""

    def __init__(self, protocol: str, chance: Chance) -> None:
        make_voice = lookup(protocol).voice
        assert make_voice
        self.protocol = protocol
        self.port: Port | None = None
        self._voice = make_voice()
        self._chance = chance
        self._recent: deque[bytes] = deque(maxlen=2)
        self._unacknowledged = b""

    async def report(self, card: str | None) -> None:
        frame = self._voice.card(card) if card else self._voice.misread()
        if frame in self._recent:
            await asyncio.sleep(self._voice.equal_spacing_s)
        self._recent.append(frame)
        self._unacknowledged = b""
        if self.port and self._chance.strikes("reader.cable pulled", 0.002):
            self.port.lose_and_reopen()
        else:
            self._transmit(frame)

    def miss(self, card: str) -> None:
        # A reader that numbers its frames has used a number up.
        self._voice.card(card)

    def cut_card(self) -> bool:
        if self._voice.has_cut_card:
            self._transmit(self._voice.cut_card())
        return self._voice.has_cut_card

    def last_tag(self) -> bytes:
        return self._recent[-1] if self._voice.out_of_view_s else b""

    def show_again(self, tag: bytes) -> None:
        if self.port:
            self.port.receive(tag)

    def acknowledge(self) -> None:
        self._unacknowledged = b""

    def connect(self, port: "Port") -> None:
        self.port = port
        frame, self._unacknowledged = self._unacknowledged, b""
        if frame and self._chance.strikes("reader.sent again after a restart", 0.7):
            port.receive(self._voice.repeat(frame))

    def _transmit(self, frame: bytes) -> None:
        voice, chance = self._voice, self._chance
        data = frame * voice.copies
        if voice.has_checksum and chance.strikes("reader.bad checksum", 0.01):
            broken = voice.with_wrong_checksum(frame) or damaged(frame, chance)
            data = broken + (data[len(frame) :] or voice.repeat(frame))
        elif voice.repeat(frame) and chance.strikes("reader.repeated frame", 0.01):
            data += voice.repeat(frame)
        if chance.strikes("reader.noise", 0.01):
            data = noise(chance) + data
        if voice.answer_timeout_s:
            self._unacknowledged = frame
        for piece in fragments(data, chance) if chance.strikes("reader.fragments", 0.05) else [data]:
            if self.port:
                self.port.receive(piece)


class Port:
    """A `ReaderPort` with no thread."""

    def __init__(
        self,
        cable: Cable,
        on_event: Callable[[ReaderEvent], None],
        on_link: Callable[[bool, str], None],
        last_stored: bytes = b"",
    ) -> None:
        self._cable = cable
        self._on_event = on_event
        self._on_link = on_link
        self._codec = make_codec(cable.protocol)
        for event in self._codec.feed(last_stored) + self._codec.flush():
            self._codec.stored(event)

    def start(self) -> None:
        self._codec.opened()
        self._on_link(True, "opened")
        self._cable.connect(self)

    def close(self) -> None:
        if self._cable.port is self:
            self._cable.port = None

    def stored(self, event: ReaderEvent) -> None:
        self._codec.stored(event)
        if self._codec.take_output() and self._cable.port is self:
            self._cable.acknowledge()

    def sync(self, done: Callable[[], None]) -> None:
        done()

    def receive(self, data: bytes) -> None:
        for event in self._codec.feed(data, time.monotonic()):
            self._on_event(event)

    def lose_and_reopen(self) -> None:
        for event in [*self._codec.flush(), ReaderEvent(Kind.GAP, detail="the reader was lost")]:
            self._on_event(event)
        self._on_link(False, "lost")
        self.start()


class Spooler:
    """An agent that outlives the service, and sends some reads twice."""

    def __init__(self, cable: Cable, chance: Chance) -> None:
        self._chance = chance
        self._reads: list[pb.Read] = []
        self._feed: AgentConnection | None = None
        self._port = Port(cable, self._spool, lambda _up, _why: None)
        self._port.start()

    async def serve(self, reader: AgentReader) -> None:
        """Until the table stops."""
        with suppress(Refused):
            feed = self._feed = reader.attach("spool")
            sent = reader.stored
            while await feed.news.wait():
                feed.news.clear()
                if self._reads[sent:] and self._chance.strikes("reader.agent sent reads twice", 0.02):
                    sent = max(0, sent - _RESENT_AT_MOST)
                heartbeat = pb.Heartbeat(reader_up=True, probe=feed.probe)
                request, sent = (
                    pb.FeedRequest(reads=self._reads[sent:], heartbeat=heartbeat),
                    len(self._reads),
                )
                await reader.take(feed, request)

    def _spool(self, event: ReaderEvent) -> None:
        self._reads.append(read_of(event, sequence=len(self._reads) + 1))
        self._port.stored(event)
        if self._feed:
            self._feed.news.set()
