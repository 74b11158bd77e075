import asyncio
import math
from collections import Counter, defaultdict

from cutcard import v1 as pb
from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.rules.options import Rules
from cutcard.client import Client
from cutcard.sim.people.slips import MOMENTS, Slips
from cutcard.sim.process import ServeProcess
from cutcard.sim.studio.driver import Cast, ClientDriver
from cutcard.sim.studio.house import House
from cutcard.sim.studio.opening import open_house
from cutcard.sim.studio.tally import Tally
from cutcard.sim.studio.view import keep_current
from cutcard.table import CODES
from cutcard_drivers.emulator import EmulatedReader
from tests.rig import TABLE, free_port, make_config, until


async def play(directory, rounds, slip_rate, **config):
    tally = Tally()
    house = House(Cast(5, 0, analyse(Rules()).strategy, slip_rate, MOMENTS.keys(), rounds), tally.take)
    async with open_house(house, make_config(directory, grace_ms=0, **config)):
        house.play()
        await asyncio.gather(*(post.work for post in house.posts.values()))
    return tally


async def test_every_kind_of_slip_is_made_and_reported_under_its_code(tmp_path, monkeypatch):
    made, pick = Counter(), Slips.pick

    def noted(self, state, shoe):
        if code := pick(self, state, shoe):
            made[code] += 1
        return code

    monkeypatch.setattr(Slips, "pick", noted)
    tally = await play(tmp_path, 24, 1.0, defaults={"rules": {"preset": "american", "decks": 2}})
    assert tally.rounds == {TABLE: 24}
    assert tally.slips.keys() == CODES.keys() - {"returned_card", "foreign_card"}
    # A shoe that is let run on may last to the end of a round, and is then changed with no slip.
    assert made.pop("shoe_empty") >= tally.slips.pop("shoe_empty")
    assert tally.slips == made


async def test_faultless_people_raise_no_slip_under_any_rules(tmp_path):
    tables = {
        "early": {"rules": {"preset": "american", "surrender": "early", "decks": 1}, "burn_cards": 3},
        "shuffler": {
            "shuffler": "continuous",
            "rules": {"decks": 1},
            "reader": {"emulated": True, "protocol": "rfid"},
        },
        "european": {
            "rules": {"preset": "european", "decks": 2},
            "reader": {"emulated": True, "protocol": "ssi"},
        },
        "assumed": {"assume": ["peek", "reveal", "end"], "cut_card_after": 30},
    }
    tally = await play(tmp_path, 6, 0.0, tables=tables)
    assert tally.rounds == dict.fromkeys(tables, 6)
    assert not tally.slips
    assert not tally.void


async def test_the_people_play_on_through_a_restart_of_another_process(tmp_path):
    with EmulatedReader("beetek", link=tmp_path / "shoe") as reader:
        config = f"""
            listen = "127.0.0.1:{free_port()}"
            metrics = "off"
            http = "off"
            tables.bj1.reader = {{protocol = "beetek", port = "{reader.address}"}}
        """
        with ServeProcess(config, tmp_path) as serve:
            await serve.start()
            async with Client(serve.address, patience_s=math.inf, batched=True) as client:
                cast, clients = Cast(1, 0, analyse(Rules()).strategy), defaultdict(lambda: client)
                driver = ClientDriver(TABLE, cast, clients, reader, {1: "p1", 2: "p2"})
                view, tally = driver.view, Tally()

                def kill_in_the_second_round(update):
                    tally.take(update)
                    if (
                        tally.rounds
                        and not tally.slips
                        and any(e.card_dealt.seat == 2 for e in update.events)
                    ):
                        serve.kill()

                watching = asyncio.create_task(keep_current(client, [view], kill_in_the_second_round))
                await driver.prepare()
                playing = asyncio.create_task(driver.play(3))
                await until(lambda: serve.process.poll() is not None)
                await serve.start()
                await playing
                watching.cancel()
    assert (tally.rounds, tally.void, tally.slips) == ({TABLE: 3}, 0, {"reader_gap": 1})
    assert view.state.due.kind == pb.DUE_KIND_BETS
