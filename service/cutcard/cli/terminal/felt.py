"""Draws tables for a terminal. Every string goes in as `Text`, so none is taken for markup."""

from collections.abc import Iterable

from rich import box
from rich.console import Group
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from cutcard import v1 as pb
from cutcard.blackjack.rules.cards import RED_SUITS
from cutcard.table import SEATS
from cutcard.text import printable
from cutcard.wording.amounts import priced
from cutcard.wording.events import word
from cutcard.wording.narration import net, status, worth

_SUITS = {"s": "♠", "h": "♥", "d": "♦", "c": "♣"}


def as_text(text: object, style: str = "") -> Text:
    return Text(printable(str(text)), style)


def felt(state: pb.TableState, *, reads: bool = False) -> Panel:
    """With `reads`, each card is followed by the number that a ruling names it by."""
    grid = Table.grid(padding=(0, 2), expand=True)
    grid.add_column(no_wrap=True, width=8)
    grid.add_column(ratio=1)
    for _ in ("stake", "net"):
        grid.add_column(justify="right", no_wrap=True, min_width=11)
    # Between rounds the last one stays on the felt, with what each seat won.
    seats = {seat.seat: seat for seat in state.seats}
    settled = not any(seat.wagers for seat in state.seats) and not state.dealer_hand.cards
    results = {seat.seat: seat for seat in state.last_result.seats} if settled else {}
    dealer_hand = state.last_result.dealer_hand if settled else state.dealer_hand
    hole = f"#{state.hole_read}" if reads and state.hole_read else ""
    grid.add_row(
        Text("  Dealer", "bold"),
        _hand(dealer_hand, reads, hole),
        "",
        Text("last round" if results else "", "dim"),
    )
    grid.add_row()
    for number in SEATS:
        turn = state.due.kind == pb.DUE_KIND_DECISION and state.due.seat == number
        name = Text(f"{'▶' if turn else ' '} Seat {number}", "bold yellow" if turn else "")
        if result := results.get(number):
            colour = "green" if result.net > 0 else "red" if result.net < 0 else "dim"
            won = as_text(net(result.net, result), colour)
            grid.add_row(
                name, _hands(result.hands, reads), as_text(priced(result.staked, result), "dim"), won
            )
        elif seat := seats.get(number):
            stake = priced(sum(wager.amount for wager in seat.wagers), seat.wagers[0]) if seat.wagers else ""
            grid.add_row(name, _hands(seat.hands, reads), as_text(stake), "void" if seat.void else "")
        else:
            grid.add_row(name, Text("free", "dim"))
    halted = state.HasField("halt")
    causes = " ".join(cause.text for cause in state.halt.causes or [state.halt])
    due = as_text(f"HALTED: {causes}", "bold red") if halted else as_text(state.due.text, "bold")
    return Panel(
        Group(grid, Text(), due),
        title=as_text(state.title or state.table, "bold"),
        subtitle=as_text(f"{state.dealer or 'no dealer'} · shoe {_depth(state)} · reader {_reader(state)}"),
        title_align="left",
        subtitle_align="right",
        border_style="red" if halted else "green",
        box=box.ROUNDED,
    )


def overview(states: Iterable[pb.TableState]) -> Table:
    """One line for each table, halted ones first."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in ("Table", "Status", "Due", "Dealer", "Seats", "Shoe", "Reader", "Rounds/h"):
        table.add_column(heading, overflow="fold")
    for state in sorted(states, key=lambda state: not (state.HasField("halt") or state.damage)):
        if not state.sequence:
            table.add_row(
                as_text(state.table), Text("DAMAGED" if state.damage else "not running", "bold red")
            )
            continue
        table.add_row(
            as_text(state.table),
            as_text(f"HALTED: {state.halt.code}", "bold red")
            if state.HasField("halt")
            else as_text(status(state)),
            word(pb.DueKind, state.due.kind).replace("_", " "),
            as_text(state.dealer),
            str(len(state.seats)),
            _depth(state),
            Text(_reader(state), "" if state.reader_up else "bold red"),
            f"{state.rounds_per_hour:.0f}" if state.rounds_per_hour else "",
        )
    return table


def _depth(state: pb.TableState) -> str:
    return f"{state.shoe.drawn}/{state.shoe.decks * 52}" if state.shoe.decks else "none"


def _reader(state: pb.TableState) -> str:
    return "up" if state.reader_up else "DOWN"


def _hands(hands: Iterable[pb.Hand], reads: bool) -> Text:
    return Text("  │  ").join(_hand(hand, reads) for hand in hands)


def _hand(hand: pb.Hand, reads: bool, hole: str = "") -> Text:
    text = Text()
    for index, card in enumerate(hand.cards):
        face = printable(f"{card[0].replace('T', '10'):>2}{_SUITS.get(card[1], card[1])} ")
        text.append(face, f"bold {'red3' if card[1] in RED_SUITS else 'grey3'} on bright_white")
        text.append(f"#{hand.reads[index]} " if reads and index < len(hand.reads) else " ", "dim")
    if hand.face_down:
        text.append(" ▒▒ ", "bright_white on blue").append(f"{hole} ", "dim")
    if hand.cards:
        text.append(f" {worth(hand)}{', doubled' if hand.doubled else ''}", "bold" if hand.blackjack else "")
    return text
