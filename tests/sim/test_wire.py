import asyncio
from pathlib import Path

import pytest

from cutcard.journal.opening import open_store
from cutcard.journal.store import StoreError
from cutcard.sim.scripts import Offline, parse_line, play, wire
from cutcard.sim.scripts.wire import wire_venue

CASES = Path(__file__).parent.parent / "cases"
UNFINISHED = '{"bets": {"1": 1000}, "play": "Th 9d"}'


@pytest.fixture(autouse=True)
def keep_the_log_as_it_is(monkeypatch):
    monkeypatch.setattr(wire, "configure_logging", lambda _: None)


def scripts():
    lines = [
        line
        for name in ("rules", "more-rules", "many-players", "procedure")
        for line in (CASES / f"{name}.jsonl").read_text().splitlines()
    ]
    return [parse_line(line, number) for number, line in enumerate(lines, 1)]


async def agree(protocol, chosen):
    async with wire_venue(protocol, None) as venue:
        for script in chosen:
            result = await play(script, venue)
            assert not result.failed, (script.id, result.document())
            assert result.document() == (await play(script, Offline())).document()


async def test_every_case_gives_its_result_over_the_wire():
    await agree("beetek", scripts())


@pytest.mark.parametrize("protocol", ["angel", "barcode", "ssi"])
async def test_each_reader_carries_cards_equal_cards_and_misreads(protocol):
    twins = '{"bets": {"1": 10}, "play": "Th Th Th Th stand", "expect": {"net": {"1": 0}}}'
    misreads = [script for script in scripts() if "??" in getattr(script, "tokens", ())]
    assert misreads
    await agree(protocol, [parse_line(twins, 1), *misreads, *scripts()[::25]])


async def test_a_kept_journal_takes_a_second_run_after_one_that_was_cut_short(tmp_path):
    async with wire_venue("beetek", tmp_path) as venue:
        venue.clear = lambda: asyncio.sleep(0)
        assert (await play(parse_line(UNFINISHED, 1), venue)).status == "unfinished"
    async with wire_venue("beetek", tmp_path) as venue:
        assert not (await play(scripts()[0], venue)).failed


async def test_a_live_store_is_refused(tmp_path):
    open_store(str(tmp_path), write=True, simulated=False).close()
    with pytest.raises(StoreError, match="live"):
        async with wire_venue("beetek", tmp_path):
            pass
