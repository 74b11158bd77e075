"""Reads a record's inputs, whether it has one or a batch of them."""

from collections.abc import Iterator, Sequence

from cutcard import v1 as pb


def inputs_of(record: pb.Record) -> Iterator[tuple[pb.Input, Sequence[pb.Event]]]:
    """Each with the events that it caused."""
    if not record.input.HasField("batch"):
        yield record.input, record.events
        return
    start = 0
    for given, count in zip(record.input.batch.inputs, record.batch_events, strict=False):
        yield given, record.events[start : start + count]
        start += count
