"""Tells a change of settings in words, with amounts in major units and times in seconds."""

from collections.abc import Iterator
from typing import cast

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from cutcard import v1 as pb
from cutcard.engines import ENGINE_1
from cutcard.phrases import Fixed, Money, Phrase, Value, clauses, listed, phrase
from cutcard.wording.side_bets import conditions_of

_Setting = tuple[Phrase, Value]


def settings_changed(change: pb.SettingsChanged) -> Phrase:
    if not change.HasField("before"):
        rules = change.after.rules
        bets = (_range(each.min_bet, each.max_bet, each) for each in change.after.limits)
        return phrase("step-first-settings", decks=rules.decks, odds=rules.blackjack_pays, bets=listed(*bets))
    before, after, none = dict(_settings(change.before)), dict(_settings(change.after)), phrase("none")
    changes = [
        phrase("setting-changed", setting=name, was=before.get(name, none), now=after.get(name, none))
        for name in before | after
        if before.get(name) != after.get(name)
    ]
    return phrase("step-settings", changes=clauses(*changes or [phrase("setting-order")]))


def _range(least: int, most: int, limits: pb.Limits) -> Phrase:
    return phrase("range", least=Money.of(least, limits), most=Money.of(most, limits))


def _settings(settings: pb.Settings) -> Iterator[_Setting]:
    for part in (settings.rules, settings.timers, settings):
        for name, value in _given(part):
            if name not in ("rules", "timers", "limits", "side_bets"):
                yield phrase("setting", name=name), _value(name, value)
    for limits in settings.limits:
        for name, amount in _given(limits):
            if name != "currency":
                setting = phrase("setting-in", setting=phrase("setting", name=name), currency=limits.currency)
                yield (
                    setting,
                    Money.of(cast(int, amount), limits) if name != "decimal_places" else cast(int, amount),
                )
    for bet in settings.side_bets:
        yield from _side_bet(bet, {limits.currency: limits for limits in settings.limits})


def _given(message: Message) -> Iterator[tuple[str, object]]:
    """A later setting that is unset is left out: it may not have existed when these were made."""
    present = {field.name for field, _ in message.ListFields()}
    for field in message.DESCRIPTOR.fields:
        if field.name in present or (ENGINE_1.has(cast(FieldDescriptor, field)) and not field.has_presence):
            yield field.name, getattr(message, field.name)


def _value(name: str, value: object) -> Value:
    match value:
        case bool():
            return phrase("yes" if value else "no")
        case int() if name.endswith("_ms"):
            return phrase("seconds", seconds=Fixed(value, 3) if value % 1000 else value // 1000)
        case int():
            return value
        case str():
            return phrase("setting-value", value=value)
    return listed(*(_value(name, each) for each in cast(list[object], value)))


def _side_bet(bet: pb.SideBet, limits_in: dict[str, pb.Limits]) -> Iterator[_Setting]:
    name = phrase("setting-side-bet", name=bet.name)
    cards = phrase("setting-value", value=bet.cards)
    pushes = [phrase("setting-pushes")] if bet.blackjack_pushes else []
    yield name, listed(bet.title, cards, *pushes)
    for line in bet.lines:
        asks = conditions_of(line)
        yield (
            phrase("setting-line", bet=name, line=line.name),
            phrase("setting-pays", odds=line.pays, conditions=asks),
        )
    for each in bet.limits:
        limits = limits_in.get(each.currency, pb.Limits(currency=each.currency))
        yield phrase("setting-in", setting=name, currency=each.currency), _range(each.min, each.max, limits)
