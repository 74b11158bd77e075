"""Writes a recorded round as a round script: the round as it finally stood, dealt with no slip."""

from collections.abc import Iterator
from dataclasses import asdict, replace

from cutcard import v1 as pb
from cutcard.audit.recall.redeal import Redeal, bet_of, follows_of, side_bets_in
from cutcard.audit.records import records
from cutcard.audit.rounds import Ended, is_void
from cutcard.blackjack.rules.options import PRESETS
from cutcard.blackjack.side_bets.built_in import BUILT_IN
from cutcard.blackjack.side_bets.notation import write_side_bet
from cutcard.errors import CutcardError
from cutcard.journal.positions import positions_of
from cutcard.journal.store import Store
from cutcard.table import rules_from_proto, side_bets_of


def round_script(store: Store, ended: Ended, player: str = "") -> dict[str, object]:
    """It holds only cards that lay face up at the end. With `player`, the rest of a crowd is left out."""
    entry, result = ended.entry, ended.original
    positions = positions_of(store, replace(entry, amendments=()), player)
    seats = [seat for seat in result.seats if result.void or not is_void(seat)]
    counted = (position for position in positions if result.void or not is_void(position))
    crowd = {f"p{number}": position for number, position in enumerate(counted, 1)}
    behind = {name: position for name, position in crowd.items() if position.behind}
    own = {str(seat.seat): seat for seat in seats} | ({} if behind else crowd)
    if not own:
        why = (
            f"has no stake of {player[:80]!r} that counted"
            if player
            else "was voided before any stake counted"
        )
        raise CutcardError(f"round {result.round} {why}, so it has no script")
    if result.void:
        play: dict[str, object] = {"dealer": "scripted", "play": "?? void"}
    else:
        story = records(store, entry.table, entry.first_sequence, entry.last_sequence)
        play = {"play": " ".join(Redeal(ended, seats, crowd, (e for r in story for e in r.events)).tokens())}
    script = {
        "id": result.round,
        "rules": _rules(ended.rules),
        "bets": {name: bet_of(position) for name, position in own.items()},
        "behind": {
            name: {"seat": position.seat, "bet": bet_of(position), "follow": follows_of(position)}
            for name, position in behind.items()
        },
        "side_bets": {name: stakes for name, position in own.items() if (stakes := side_bets_in(position))},
        "pay_tables": _own_pay_tables(ended.settings, list(own.values())),
        **play,
        "expect": {
            "status": "void" if result.void else "settled",
            "net": {name: position.net for name, position in (own | behind).items()},
        },
        "note": " ".join(_left_out(ended)),
    }
    return {name: value for name, value in script.items() if value}


def _left_out(ended: Ended) -> Iterator[str]:
    result = ended.original
    if result.void:
        yield (
            "The round was voided, and every stake went back. The script has the bets alone: it leaves out "
            "the cards, the decisions and any later stakes, and a misread (??) stands for whatever halted it."
        )
    else:
        yield from (
            f"Seat {seat.seat} was voided, and is left out." for seat in result.seats if is_void(seat)
        )
        if void := sum(total.void_positions for total in result.crowd):
            yield f"Positions of the crowd that were voided, and are left out: {void:,}."
    if result.irregularities:
        yield f"It leaves out these slips and their remedies: {', '.join(result.irregularities)}."
    if ended.entry.amendments:
        nets = (f"seat {seat.seat} {seat.net:+}" for seat in ended.result.seats)
        crowd = (f"the crowd {each.paid - each.staked:+} {each.currency}" for each in ended.result.crowd)
        yield (
            "A supervisor changed the payouts afterwards, and the script leaves that out: `expect` is the "
            f"round as it was dealt. The nets are now {', '.join([*nets, *crowd])}."
        )


def _rules(message: pb.Rules) -> dict[str, object]:
    """The nearest preset, and what differs from it."""
    rules = asdict(rules_from_proto(message))
    spellings = (
        {"preset": name} | {key: value for key, value in rules.items() if value != getattr(preset, key)}
        for name, preset in PRESETS.items()
    )
    return min(spellings, key=len)


def _own_pay_tables(settings: pb.Settings, seats: list[pb.SeatResult]) -> dict[str, object]:
    """Those that were staked on, and that a script would not know by their names."""
    staked = {name for seat in seats for name in side_bets_in(seat)}
    bets = (bet for name, bet in side_bets_of(settings).items() if name in staked)
    return {bet.name: write_side_bet(bet) for bet in bets if bet != BUILT_IN.get(bet.name)}
