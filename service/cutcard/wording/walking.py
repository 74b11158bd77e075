"""Ways into a message that are worked out once for its type, since every event is walked, and more than once.

protobuf's own `ListFields` would make a Python object of each value, wanted or not.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from cutcard import v1 as pb

Parts: TypeAlias = Callable[[Any], Sequence[Any]]


def kind_of(message: Any) -> str | None:
    """None unless it is an event."""
    return message.WhichOneof("kind") if type(message) is pb.Event else None


def possible_fields(message: Descriptor, kind: str | None) -> list[FieldDescriptor]:
    """An event of one kind has none of the other kinds' fields."""
    others = {field.name for field in message.oneofs_by_name["kind"].fields} - {kind} if kind else ()
    return [field for field in message.fields if field.name not in others]


def parts_in(field: FieldDescriptor) -> Parts:
    """What gives the messages that a message holds in that field."""
    name = field.name
    if _is_map(field):
        return lambda message: list(getattr(message, name).values())
    if field.is_repeated:
        # A slice is quicker to walk than protobuf's own container.
        return lambda message: getattr(message, name)[:]
    return lambda message: (getattr(message, name),) if message.HasField(name) else ()


def message_in(field: FieldDescriptor) -> Descriptor | None:
    inner: Descriptor | None = field.message_type
    return message_in(inner.fields_by_name["value"]) if inner and _is_map(field) else inner


def _is_map(field: FieldDescriptor) -> bool:
    return bool(field.message_type and field.message_type.GetOptions().map_entry)
