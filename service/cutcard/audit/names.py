"""Finds a player or a dealer in the round index by a name as a person would type it."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cutcard.audit.rounds import read_round
from cutcard.journal.index import escape, tag, unescape
from cutcard.journal.positions import positions_of
from cutcard.journal.store import RoundEntry, RoundQuery, Store

_MOST_SPELLINGS = 20
# Players with no gateway are stepped over one by one, so the walk for gateways needs an end.
_MOST_STEPS = 1_000


def as_spelled(store: Store, typed: RoundQuery, prefixes: Sequence[str] = ()) -> list[RoundQuery]:
    """A query for each player and dealer that the typed names may mean."""
    players = _players_called(store, typed.player, prefixes) if typed.player else [""]
    dealers = _dealers_called(store, typed.dealer) if typed.dealer else [""]
    shoe = typed.shoe.strip().lower()
    return [
        replace(typed, player=player, dealer=dealer, shoe=shoe) for player in players for dealer in dealers
    ]


def rounds_of_any(
    store: Store, queries: Sequence[RoundQuery], limit: int, after: RoundEntry | None
) -> list[RoundEntry]:
    """In the order of `Store.rounds`."""
    found = {entry.round: entry for query in queries for entry in store.rounds(query, limit, after)}
    return heapq.nlargest(limit, found.values(), key=lambda e: (e.ended_ms, e.table, e.last_sequence))


def _players_called(store: Store, name: str, prefixes: Sequence[str]) -> list[str]:
    """With or without the gateway in front, in any letter case. `prefixes` limit it to some gateways."""
    if _is_known(store, "player", name):
        found = [name]
    else:
        fronts = ["", *(prefixes or _gateways(store))]
        found = [each for front in fronts for each in _in_any_case(store, "player", front, name)]
    return [each for each in found if each.startswith(tuple(prefixes) or "")][:_MOST_SPELLINGS]


def _dealers_called(store: Store, name: str) -> list[str]:
    return [name] if _is_known(store, "dealer", name) else _in_any_case(store, "dealer", "", name)


def _is_known(store: Store, field: str, name: str) -> bool:
    return store.tag_from(tag(field, name)) == tag(field, name)


def _in_any_case(store: Store, field: str, front: str, name: str) -> list[str]:
    """The index is in order, so each letter takes a few look-ups however many names it holds."""
    starts = [front]
    for letter in name:
        longer = (
            start + form for start in starts for form in sorted({letter, letter.lower(), letter.upper()})
        )
        keys = ((start, f"{field}:{escape(start)}") for start in longer)
        starts = [start for start, key in keys if store.tag_from(key).startswith(key)][:_MOST_SPELLINGS]
    return [start for start in starts if _is_known(store, field, start)]


def _gateways(store: Store) -> Iterator[str]:
    """Each with its colon."""
    after = "player:"
    for _step in range(_MOST_STEPS):
        field, _, player = store.tag_from(after).partition(":")
        if field != "player":
            return
        gateway, colon, _ = player.partition(":")
        if colon:
            yield unescape(gateway) + colon
        # A semicolon comes just after a colon, and a space before every other character of a key.
        after = f"player:{gateway};" if colon else f"player:{player} "


def player_in(store: Store, entry: RoundEntry, typed: str, prefixes: Sequence[str] = ()) -> str:
    """The first player of that round whom the name may mean; or else the name as it was typed."""
    if not (typed := typed.strip()):
        return ""
    seated = {seat.player for seat in read_round(store, entry).original.seats}
    found = _players_called(store, typed, prefixes)
    return next((name for name in found if name in seated or any(positions_of(store, entry, name))), typed)
