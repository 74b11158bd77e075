"""The demo's drawing fits the terminal, below the addresses."""

import io

import pytest
from rich.console import Console
from rich.text import Text

from cutcard import v1 as pb
from cutcard.cli.simulation import demo_screen

SLIP = "A card was drawn after the deal, before the peek, and so on at length. Burn that card: none was due."


async def last_frame(monkeypatch, size, states, events, encoding="utf-8"):
    out = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setenv("TERM", "xterm")
    terminal = Console(file=out, force_terminal=True, width=size[0], height=size[1])
    monkeypatch.setattr(demo_screen, "Console", lambda **_: terminal)
    screen = demo_screen.Screen()
    screen.take(pb.Update(table="bj1", events=events))
    async with screen.showing(lambda: states, lambda: "the footer"):
        pass
    out.seek(0)
    return Text.from_ansi(out.read().rpartition("\x1b[2K")[2]).plain.strip().splitlines()


def round_ended():
    nets = (150_000, -100_000, 0, 100_000, 100_000, -100_000, 100_000)
    seats = [{"seat": seat, "net": net, "currency": "EUR"} for seat, net in enumerate(nets, 1)]
    result = {"round": "bj1-3e168270-12", "seats": seats, "dealer_hand": {"total": 23, "bust": True}}
    return pb.Event(round_ended=result)


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
@pytest.mark.parametrize("tables", [1, 2, 200])
async def test_nothing_is_cut_off_or_pushes_the_addresses_away(monkeypatch, size, tables):
    halt = pb.Halt(code="impossible_card", text=SLIP)
    states = [
        pb.TableState(table=f"bj{n}", sequence=1, dealer=f"bj{n}-dealer", halt=halt) for n in range(tables)
    ]
    events = [*[round_ended()] * 4, pb.Event(irregularity={"code": "missed_peek", "text": SLIP})]
    lines = await last_frame(monkeypatch, size, states, events)
    assert len(lines) <= size[1] - 6
    assert " ".join(" ".join(lines).split()).endswith("Burn that card: none was due. the footer")
    assert any(line.endswith(" more") for line in lines) == (tables == 200)


async def test_a_full_table_s_result_takes_one_line(monkeypatch):
    lines = await last_frame(monkeypatch, (80, 24), [pb.TableState(table="bj1")], [round_ended()])
    assert lines[-2] == "bj1  Round 12: dealer 23 bust; seats 4 won, 2 lost, 1 even."


async def test_a_terminal_without_suit_signs_gets_plain_lines(monkeypatch, capsys):
    assert await last_frame(monkeypatch, (80, 24), [pb.TableState()], [round_ended()], "latin-1") == []
    assert "seat 1 +1,500.00 EUR" in capsys.readouterr().out
