"""Tags, all the way from the reader's bytes to the table, the journal and an export."""

import asyncio
import base64
import hashlib
import random
from contextlib import AsyncExitStack, asynccontextmanager, closing

import pytest

from cutcard import v1 as pb
from cutcard.agent import Agent
from cutcard.audit.export.bundle import Selection
from cutcard.audit.export.selection import export
from cutcard.audit.recall.round import recall
from cutcard.audit.reports.protection import Protection
from cutcard.audit.reports.report import scan
from cutcard.audit.rounds import find
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.journal.opening import open_store
from cutcard.journal.store import RoundQuery
from cutcard.journal.tlog.notes import Signer
from cutcard.reads import read_of
from cutcard.runtime.runner.marks import Marker
from cutcard_drivers import tags
from cutcard_drivers.codecs import rfid
from cutcard_drivers.emulator.antenna import Antenna
from cutcard_drivers.emulator.faults import noise
from cutcard_drivers.events import DECK
from cutcard_drivers.framing import Framing
from cutcard_drivers.port import PortSettings
from tests.drivers.lines import pseudo_terminal
from tests.rig import TABLE, rig, until
from tests.table.game import Game, codes, of

TAGS = {f"04D3917A{number:06X}": tags.Tag(card, "blue") for number, card in enumerate(DECK * 2)}


class Studio(Game):
    """A dealer, an emulated antenna, the codec and a table, on a clock that only pretends to run."""

    def __init__(self, seed, **settings):
        super().__init__({"decks": 2}, burn_cards=1, **settings)
        self.random, self.now_s = random.Random(seed), 0.0
        self.antenna, self.codec = Antenna(self.random, rfid.RfidVoice.out_of_view_s), rfid.RfidCodec(TAGS)
        self.marker = Marker(Signer.generate("studio"))
        self.shuffle()

    def shuffle(self):
        self.shoe, self.in_round = self.random.sample(sorted(TAGS), len(TAGS)), []
        self.now_s += 10

    def hear(self, data):
        events = []
        for event in self.codec.feed(data, self.now_s):
            read = read_of(event)
            if event.physical:
                self.marker.mark(read.physical, self.table.mark_scope)
            self.records.append((given := self.input(read=read), self.table.apply(given)))
            events += self.records[-1][1]
        return events

    def draw(self, tag_id):
        """The tag is read, perhaps badly at first, and then it and others go on being reported."""
        frame, chance = rfid.frame(tag_id), self.random.random
        first = rfid.RfidVoice().with_wrong_checksum(frame) if chance() < 0.1 else b""
        events = self.hear((noise(self.random) if chance() < 0.1 else b"") + first + frame)
        self.in_round.append(tag_id)
        for again in (tag_id, *self.random.sample(self.in_round, chance() < 0.2)):
            self.antenna.lay(rfid.frame(again), self.now_s)
            events += self.hear(rfid.frame(again))
        for _ in range(2):
            self.now_s += self.random.choice((0.1, 0.4, 1.0))
            events += self.hear(self.antenna.report(self.now_s))
        return events

    def round(self):
        """Asserts that each card that was drawn, and no other, was dealt or burned."""
        while True:
            match self.due:
                case "SHOE":
                    self.shuffle()
                    self.send(change_shoe={})
                case "BETS":
                    self.deal()
                case "CARD" | "BURN":
                    tag_id = self.shoe.pop()
                    events = self.draw(tag_id)
                    [placed] = of(events, "card_dealt") + of(events, "card_set_aside")
                    assert self.records[placed.read - 1][0].read.card == TAGS[tag_id].card
                    assert not codes(events)
                case "OFFERS":
                    self.act("close_offers")
                case "DECISION":
                    self.decide("hit" if self.table.due.total < 15 else "stand")
                case "END":
                    ended, self.in_round = self.in_round, []
                    assert of(self.act("end"), "round_ended")
                    return ended
                case due:
                    self.act(due)


def test_thousands_of_rounds_deal_each_physical_card_once_and_catch_each_one_slipped_back():
    studio, caught = Studio(1, cut_card_after=70), 0
    for number in range(2000):
        dealt = studio.round()
        if number % 20 == 0 and studio.due == "BETS":
            studio.now_s += 5
            studio.deal()
            assert codes(studio.hear(rfid.frame(studio.random.choice(dealt)))) == ["returned_card"]
            studio.play("resume")
            caught += 1
    assert caught > 80
    assert codes(studio.events) == ["returned_card"] * caught
    assert sum(noted.kind == "repeat" for noted in of(studio.events, "reader_noted")) > 50


def test_a_continuous_shuffler_may_deal_the_same_physical_card_each_round_under_a_new_mark():
    studio = Studio(2, continuous_shuffler=True)
    for _ in range(300):
        studio.round()
        studio.shuffle()
    placed = {each.read for each in of(studio.events, "card_dealt")}
    assert len({studio.records[read - 1][0].read.physical.mark for read in placed}) == len(placed) > 1200


def test_a_mark_depends_on_the_key_and_the_shoe():
    def mark(marker, scope):
        marker.mark(card := pb.PhysicalCard(tag=b"one"), scope)
        assert not card.tag
        return card.mark

    signer = Signer.generate("a")
    here, other_node, stranger = (
        Marker(signer),
        Marker(Signer.parse(signer.private_key())),
        Marker(Signer.generate("a")),
    )
    assert mark(here, "s1") == mark(other_node, "s1")
    assert len({mark(here, "s1"), mark(here, "s2"), mark(stranger, "s1")}) == 3


class Hand:
    """Puts the first deck's cards on a bare reader."""

    def __init__(self, line):
        self.line = line

    def present(self, card):
        self.line.write(b"UID " + list(TAGS)[DECK.index(card)].encode() + b"\r\n0\r\n")


@asynccontextmanager
async def serving(directory, port, by_agent, config=(), **table):
    cards = directory / "cards.csv"
    cards.write_text(tags.as_csv(TAGS))
    local = {"protocol": "rfid", "port": port, "card_table": str(cards)}
    local |= {"prefix": "UID", "ignore": ["0"], "repeat_ms": 0}
    async with AsyncExitStack() as stack:
        reader = {"agent": True} if by_agent else local
        service = await stack.enter_async_context(
            rig(directory, tables={TABLE: {"reader": reader, **table}}, **dict(config))
        )
        if by_agent:
            settings = PortSettings("rfid", port, None, cards, Framing("UID", ("0",), 0))
            await stack.enter_async_context(
                Agent(TABLE, settings, directory / "spool", [service.service.address])
            )

        async def reader_up():
            return (await service.state()).reader_up

        await until(reader_up)
        yield service


def audit(directory, round_id=""):
    assert verify_store(str(directory / "data"), Known()).ok
    with closing(open_store(str(directory / "data"))) as store:
        export(store, Selection(round=round_id, retired_only=bool(round_id)), directory / "export.jsonl")
        list(scan(store, RoundQuery(), protection := Protection()))
        return protection.findings(), round_id and recall(store, find(store, round_id))


@pytest.mark.parametrize("by_agent", [False, True])
async def test_a_card_is_known_after_a_restart_and_its_id_is_kept_nowhere(tmp_path, by_agent, capfd):
    with pseudo_terminal() as (line, port):
        hand = Hand(line)
        async with serving(tmp_path, port, by_agent) as service:
            await service.open_table()
            await service.play_round(hand)
        async with serving(tmp_path, port, by_agent) as service:
            line.write(b"UID 04D3917AFFFFFF\r\n")
            assert (await service.due(pb.DUE_KIND_RULING)).halt.code == "misread"
            await service.rule(resume={})
            await service.deal(hand, "8c")
            assert (await service.state()).halt.code == "returned_card"
            await service.rule(resume={})
            await service.call("ChangeShoe")
            assert not (await service.play_round(hand)).void
    findings, _ = await asyncio.to_thread(audit, tmp_path)
    assert [flag.test for flag in findings.flags] == ["returned_card"]

    files = [*(tmp_path / "data").iterdir(), tmp_path / "export.jsonl"]
    kept = (
        b"".join(file.read_bytes() for file in files if file.is_file()) + "".join(capfd.readouterr()).encode()
    )
    assert b"8c" in kept
    secrets = [
        b"04D3917A",
        bytes.fromhex("04D3917A"),
        *(hashlib.sha256(tag.encode()).digest() for tag in TAGS),
    ]
    spellings = [base64.b64encode(secret[skip:][:6]) for secret in secrets[2:] for skip in range(3)]
    assert not [secret for secret in secrets + spellings if secret in kept]


async def test_the_node_that_takes_a_table_over_knows_its_cards(tmp_path, database):
    def node(name):
        config = {"data": database, "signing_key": "signing.key", "node": {"name": name}}
        return serving(tmp_path, port, True, config)

    with pseudo_terminal() as (line, port):
        async with node("north") as north:
            await north.open_table()
            await north.play_round(Hand(line))
        async with node("south") as south:
            await south.deal(Hand(line), "Ts")
            state = await south.state()
    assert (state.node, state.halt.code) == ("south", "returned_card")


async def test_a_continuous_shufflers_round_is_given_out_as_soon_as_it_ends(tmp_path):
    with pseudo_terminal() as (line, port):
        async with serving(tmp_path, port, False, shuffler="continuous", rules={"decks": 1}) as service:
            await service.call("SignIn", dealer="dee")
            results = [await service.play_round(Hand(line)) for _ in range(3)]
    assert not any(result.irregularities for result in results)
    _, recalled = await asyncio.to_thread(audit, tmp_path, results[-1].round)
    assert recalled.shoe_retired and recalled.check.verified
