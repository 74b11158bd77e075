"""A table's side bets in the config file: built-in ones by name, changed pay tables, and a studio's own."""

from collections.abc import Sequence
from dataclasses import replace

from cutcard import engines
from cutcard import v1 as pb
from cutcard.blackjack.maths.side_bets import odds_of
from cutcard.blackjack.rules.options import Rules
from cutcard.blackjack.side_bets.bet import SideBet
from cutcard.blackjack.side_bets.built_in import BUILT_IN, UNNAMED
from cutcard.blackjack.side_bets.notation import KEYS, read_side_bet, with_odds, write_side_bet
from cutcard.config.section import Section
from cutcard.table import MAX_STAKE, side_bet_to_proto

MAX_SIDE_BETS = 12


def add_side_bets(settings: pb.Settings, table: Section, rules: Rules) -> None:
    """For settings that have their limits. Every pay table is written out, so that the journal has it."""
    named = _named(table)
    if len(named.values) > MAX_SIDE_BETS:
        table.refuse("side_bets", f"has {len(named.values)} bets, and the limit is {MAX_SIDE_BETS}")
    for name in named.values:
        own = named.section(name, (*KEYS, "pays", "limits"))
        bet = _bet(name, own)
        if "lines" in own or "pays" in own:
            _require_every_line_can_win(bet, own, rules)
        settings.side_bets.append(side_bet_to_proto(bet))
        settings.side_bets[-1].limits.extend(_limits(own, settings.limits))
    # Settings that name no side bet have the usual two, so a table with none takes no stake on them.
    if not named.values:
        for limits in settings.limits:
            limits.min_side_bet = limits.max_side_bet = 0
    is_engine_1 = table.number("engine", 0, 0, engines.CURRENT.number) == engines.ENGINE_1.number
    if is_engine_1 and (
        "side_bets" not in table or settings.side_bets[:] == [*map(side_bet_to_proto, UNNAMED)]
    ):
        del settings.side_bets[:]


def _named(table: Section) -> Section:
    """A list of names is short for an empty section under each."""
    written = table.values.get("side_bets", [bet.name for bet in UNNAMED])
    if isinstance(written, dict):
        return table.section("side_bets")
    names = table.texts("side_bets") if "side_bets" in table else [bet.name for bet in UNNAMED]
    return Section({name: {} for name in names}, f"{table.where}.side_bets")


def _bet(name: str, own: Section) -> SideBet:
    with own.checking():
        if "lines" in own:
            if "pays" in own:
                own.refuse("pays", "is for a built-in bet: give each of `lines` its own")
            return read_side_bet(name, {key: value for key, value in own.values.items() if key in KEYS})
        if name not in BUILT_IN:
            own.refuse("", f"has no lines, and is not a built-in side bet: those are {', '.join(BUILT_IN)}")
        for key in ("cards", "blackjack_pushes"):
            if key in own:
                own.refuse(key, "is only for a bet with `lines` of its own")
        bet = with_odds(BUILT_IN[name], own.values.get("pays", {}))
        return read_side_bet(name, write_side_bet(bet) | {"title": own.values.get("title", bet.title)})


def _require_every_line_can_win(bet: SideBet, own: Section, rules: Rules) -> None:
    for line in bet.lines:
        if odds_of(bet, rules).chances[line.name]:
            continue
        if odds_of(replace(bet, lines=(line,)), rules).chances[line.name]:
            why = "whatever meets it also meets a line that pays more, or an earlier one that pays the same"
        else:
            why = f"no deal from {rules.decks} deck{'s' * (rules.decks > 1)} meets all its conditions"
        own.refuse("", f"has a line that can never win, {line.name!r}: {why}")


def _limits(own: Section, taken: Sequence[pb.Limits]) -> list[pb.SideBetLimits]:
    currencies = own.section("limits", [limits.currency.lower() for limits in taken])
    found = []
    for limits in taken:
        if (currency := limits.currency.lower()) in currencies:
            amounts = currencies.section(currency, ("min", "max"))
            most = amounts.number("max", limits.max_side_bet, 0, MAX_STAKE)
            least = amounts.number(
                "min", min(limits.min_side_bet or limits.min_bet, most), min(most, 1), most
            )
            found.append(pb.SideBetLimits(currency=limits.currency, min=least, max=most))
    return found
