"""The service's side of an agent's feed, driven by hand."""

import asyncio

from cutcard import v1 as pb
from cutcard.runtime.runner import inbox
from tests.rig import QUIET_TABLE, TABLE, reason_of, refused, rig, until

AGENT = {"reader": {"agent": True}}


class Feed:
    def __init__(self, r, stream="spool-1"):
        self.call = r.call("Feed")
        self.stream = stream
        self.stored = self.probe = 0
        self.answers_probes = True
        self._writing = asyncio.Lock()

    async def open(self):
        await self.send(hello={"table": TABLE, "stream": self.stream})
        self.stored = (first := await self.call.read()).stored
        self.probe = first.probe
        await self.beat()
        self.listening = asyncio.ensure_future(self._listen())
        self.listening.add_done_callback(lambda task: task.cancelled() or task.exception())
        return self

    async def send(self, **fields):
        async with self._writing:
            await self.call.write(pb.FeedRequest(**fields))

    async def beat(self):
        await self.send(heartbeat={"reader_up": True, "probe": self.probe})

    async def cards(self, first, cards):
        kind = pb.READ_KIND_CARD
        await self.send(
            reads=[{"kind": kind, "card": c, "sequence": n} for n, c in enumerate(cards.split(), first)]
        )

    async def _listen(self):
        while True:
            response = await self.call.read()
            self.stored, self.probe = response.stored, response.probe
            if self.answers_probes:
                await self.beat()


async def start_dealing(r):
    feed = await Feed(r).open()
    await r.open_table()
    await r.bet()
    await r.act("close_betting")
    await feed.cards(1, "Ts 9d")
    await until(lambda: feed.stored == 2)
    return feed


async def test_reads_sent_again_after_a_restart_are_dealt_once_with_no_halt(tmp_path):
    async with rig(tmp_path, defaults=AGENT) as r:
        await start_dealing(r)
    async with rig(tmp_path, defaults=AGENT) as r:
        feed = await Feed(r).open()
        assert feed.stored == 2
        await feed.cards(1, "Ts 9d Kh 8c")
        state = await r.due(pb.DUE_KIND_DECISION)
        assert (list(state.seats[0].hands[0].cards), state.shoe.drawn, state.reader_up) == (
            ["Ts", "Kh"],
            4,
            True,
        )


async def test_a_skipped_number_is_a_gap(tmp_path):
    async with rig(tmp_path, defaults=AGENT) as r:
        feed = await start_dealing(r)
        await feed.cards(4, "8c")
        state = await r.due(pb.DUE_KIND_RULING)
        assert (state.halt.code, len(state.queued)) == ("reader_gap", 1)


async def test_another_agent_ends_the_first_and_is_a_gap(tmp_path):
    async with rig(tmp_path, defaults=AGENT) as r:
        first = await start_dealing(r)
        assert (await Feed(r, "spool-2").open()).stored == 0
        assert (await refused(first.listening)).code().name == "FAILED_PRECONDITION"
        assert (await r.due(pb.DUE_KIND_RULING)).halt.code == "reader_gap"


async def test_while_the_agent_is_silent_timers_and_acts_wait_and_rulings_do_not(tmp_path, monkeypatch):
    timers = QUIET_TABLE["timers"] | {"betting_ms": 1}
    async with rig(tmp_path, defaults=AGENT | {"timers": timers}) as r:
        feed = await Feed(r).open()
        await r.open_table()
        feed.answers_probes, asked = False, feed.probe
        await r.bet()
        await until(lambda: feed.probe > asked)
        monkeypatch.setattr(inbox, "SYNC_TIMEOUT_S", 0.05)
        assert "agent, which is silent" in (await refused(r.act("close_betting"))).details()
        await r.rule(pause={})
        assert (await r.state()).due.kind == pb.DUE_KIND_BETS
        await feed.beat()
        await r.due(pb.DUE_KIND_CARD)


async def test_a_bad_read_is_refused_without_being_quoted(tmp_path):
    async with rig(tmp_path, defaults=AGENT) as r:
        feed = await Feed(r).open()
        await feed.cards(1, "10h")
        error = await refused(feed.listening)
        assert (reason_of(error), "10h" in error.details(), (await r.state()).sequence) == (
            "BAD_REQUEST",
            False,
            1,
        )


async def test_a_table_with_its_own_port_takes_no_agent(tmp_path):
    async with rig(tmp_path) as r:
        assert "takes no agent" in (await refused(Feed(r).open())).details()
