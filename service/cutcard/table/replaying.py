"""Runs a recorded input again, and compares the outcome: the fields of the record's engine, wording apart."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from cutcard import engines
from cutcard import v1 as pb
from cutcard.engines import Engine
from cutcard.phrases.encoding import FIELD_SUFFIX
from cutcard.table.table import Table


def replay(table: Table, record: pb.Record) -> str:
    """Where the outcome first differs from the record, or "". Raises NewerEngine if it cannot be judged."""
    given = record.input
    try:
        engine = engines.numbered(record.engine)
        if given.WhichOneof("kind") in ("start", "configure"):
            engines.numbered(given.start.settings.engine or given.configure.engine)
    except engines.NewerEngine as error:
        raise engines.NewerEngine(f"record {given.sequence} of table {record.table!r}: {error}") from None
    events = table.apply(given)
    if table.engine is not engine:
        return f"the journal has engine {engine.number}, and the replay gives engine {table.engine.number}"
    return difference(engine, record.events[:], events)


def difference(engine: Engine, recorded: Sequence[pb.Event], replayed: Sequence[pb.Event]) -> str:
    """It names fields and no values, since a value may be a secret card."""
    if recorded == replayed:
        return ""
    kinds = _compared(engine, (recorded or replayed)[0].DESCRIPTOR)
    # Either side may have an event of a kind that the record's engine lacks.
    old, new = (
        [(kind, event) for event in events if (kind := event.WhichOneof("kind") or "") in kinds]
        for events in (recorded, replayed)
    )
    if [kind for kind, _ in old] != [kind for kind, _ in new]:
        was, now = (", ".join(kind for kind, _ in events) or "no event" for events in (old, new))
        return f"the journal has {was}, and the replay gives {now}"
    for (kind, first), (_, second) in zip(old, new, strict=True):
        if path := _in_field(engine, kinds[kind], getattr(first, kind), getattr(second, kind)):
            return f"{path} differs"
    return ""


def snapshot_difference(engine: Engine, recorded: pb.Snapshot, replayed: pb.Snapshot) -> str:
    path = "" if recorded == replayed else _in_message(engine, recorded, replayed)
    return f"snapshot.{path} differs" if path else ""


@cache
def _compared(engine: Engine, message: Descriptor) -> dict[str, FieldDescriptor]:
    """A phrase and its sentence are for people to read, so a new version may word them anew."""
    fields = message.fields_by_name
    return {
        name: field
        for name, field in fields.items()
        if engine.has(field) and not name.endswith(FIELD_SUFFIX) and name + FIELD_SUFFIX not in fields
    }


def _in_message(engine: Engine, old: Message, new: Message) -> str:
    for name, field in _compared(engine, old.DESCRIPTOR).items():
        if field.has_presence and old.HasField(name) != new.HasField(name):
            return name
        if path := _in_field(engine, field, getattr(old, name), getattr(new, name)):
            return path
    return ""


def _in_field(engine: Engine, field: FieldDescriptor, was: Any, now: Any) -> str:
    if was == now:
        return ""
    name: str = field.name
    if field.message_type is None or field.message_type.GetOptions().map_entry:
        return name
    if isinstance(was, Message):
        path = _in_message(engine, was, now)
        return path and f"{name}.{path}"
    if len(was) != len(now):
        return name
    for index, (first, second) in enumerate(zip(was, now, strict=True)):
        if first != second and (path := _in_message(engine, first, second)):
            return f"{name}[{index}].{path}"
    return ""
