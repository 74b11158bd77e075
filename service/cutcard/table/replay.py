"""Compares what was recorded with what a replay gives: cards, codes and money, and never wording."""

from collections.abc import Sequence
from typing import Any

from google.protobuf.message import Message

from cutcard import v1 as pb
from cutcard.table.compared import is_compared


def difference(recorded: Sequence[pb.Event], replayed: Sequence[pb.Event]) -> str:
    """Where they first differ, or "". It names fields and no values, since a value may be a secret card."""
    if list(recorded) == list(replayed):
        return ""
    recorded, replayed = _of_compared_kinds(recorded), _of_compared_kinds(replayed)
    kinds = [[event.WhichOneof("kind") or "" for event in events] for events in (recorded, replayed)]
    if kinds[0] != kinds[1]:
        was, now = (", ".join(names) or "no event" for names in kinds)
        return f"the journal has {was}, and the replay gives {now}"
    for old, new in zip(recorded, replayed, strict=True):
        if path := _first_difference(old, new):
            return f"{path} differs"
    return ""


def snapshot_difference(recorded: pb.Snapshot, replayed: pb.Snapshot) -> str:
    path = _first_difference(recorded, replayed)
    return f"snapshot.{path} differs" if path else ""


def _of_compared_kinds(events: Sequence[pb.Event]) -> list[pb.Event]:
    """Either side may have an event of a kind that the other's version does not know."""
    return [
        event
        for event in events
        for kind, _ in event.ListFields()
        if is_compared(kind.full_name, kind.number)
    ]


def _first_difference(old: Message, new: Message) -> str:
    if old == new:
        return ""
    for field in old.DESCRIPTOR.fields:
        if not is_compared(field.full_name, field.number):
            continue
        name: str = field.name
        if field.has_presence and old.HasField(name) != new.HasField(name):
            return name
        was, now = getattr(old, name), getattr(new, name)
        if was == now:
            continue
        if field.message_type is None or field.message_type.GetOptions().map_entry:
            return name
        if path := _within(name, was, now):
            return path
    return ""


def _within(name: str, was: Any, now: Any) -> str:
    if isinstance(was, Message):
        path = _first_difference(was, now)
        return path and f"{name}.{path}"
    if len(was) != len(now):
        return name
    return next(filter(None, (_within(f"{name}[{i}]", was[i], now[i]) for i in range(len(was)))), "")
