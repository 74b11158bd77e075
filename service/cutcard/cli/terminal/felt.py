"""Draws tables for a terminal. Every string goes in as `Text`, so none is taken for markup."""

from collections.abc import Iterable

from rich import box
from rich.console import Group
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from cutcard import v1 as pb
from cutcard.blackjack.round.phases import COMMON
from cutcard.blackjack.rules.cards import RED_SUITS
from cutcard.cli.terminal.output import count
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
    settled = not (any(seat.wagers for seat in state.seats) or state.crowd.seats or state.dealer_hand.cards)
    dealer_hand = state.last_result.dealer_hand if settled else state.dealer_hand
    hole = f"#{state.hole_read}" if reads and state.hole_read else ""
    grid.add_row(
        Text("  Dealer", "bold"),
        _hand(dealer_hand, reads, hole),
        "",
        Text("last round" if settled and state.last_result.round else "", "dim"),
    )
    grid.add_row()
    if state.settings.rules.seating == "common":
        _add_paths(grid, state.last_result.common if settled else state.common, reads)
        grid.add_row("  Crowd", as_text(_crowd(state, settled=settled).get(COMMON, "nobody"), "dim"))
    else:
        _add_seats(grid, state, reads, settled=settled)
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


def _add_seats(grid: Table, state: pb.TableState, reads: bool, *, settled: bool) -> None:
    seats = {seat.seat: seat for seat in state.seats}
    results = {seat.seat: seat for seat in state.last_result.seats} if settled else {}
    crowd = _crowd(state, settled=settled)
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
        if number in crowd:
            grid.add_row("", as_text(f"behind: {crowd[number]}", "dim"))


def _add_paths(grid: Table, common: pb.CommonHand, reads: bool) -> None:
    for path in sorted(common.paths, key=lambda path: -path.players):
        name = Text(f"{'▶' if path.hand else ' '} {path.name or '-'}", "bold yellow" if path.hand else "")
        grid.add_row(name, _hands(path.hands, reads), count(path.players, "player"))


def _crowd(state: pb.TableState, *, settled: bool) -> dict[int, str]:
    """By seat: how many there are, and what they have bet or what they won."""
    if not settled:
        deciding = f", {state.crowd.deciding:,} deciding" * bool(state.crowd.deciding and state.common.paths)
        places = {limits.currency: limits for limits in state.settings.limits}
        return {
            on.seat: ", ".join(
                [
                    count(on.players, "player"),
                    *(priced(on.bets[code], places.get(code, code)) for code in sorted(on.bets)),
                ]
            )
            + deciding
            for on in state.crowd.seats
        }
    lines: dict[int, list[str]] = {}
    for total in state.last_result.crowd:
        won = net(total.paid - total.staked, total)
        lines.setdefault(total.seat, []).append(f"{count(total.positions, 'player')}, {won}")
    return {seat: "; ".join(parts) for seat, parts in lines.items()}


def overview(states: Iterable[pb.TableState]) -> Table:
    """One line for each table, halted ones first."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in ("Table", "Status", "Due", "Dealer", "Players", "Shoe", "Reader", "Rounds/h"):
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
            f"{max(state.crowd.players, len(state.seats)):,}",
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
