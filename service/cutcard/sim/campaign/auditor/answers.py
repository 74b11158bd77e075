"""Holds what callers and subscribers were told against what the journal has."""

from collections.abc import Iterator, Sequence

from cutcard import v1 as pb
from cutcard.sim.campaign.auditor.evidence import Breach, Check

# "I pressed hit" must have an answer in the journal, even if it is no.
_JOURNALED_EVEN_IF_REFUSED = ("place_bet", "decide")


Part = tuple[pb.Input, Sequence[pb.Event]]


def parts_of(record: pb.Record) -> Iterator[Part]:
    """Each input with its own events. At a table that allows a crowd, several may share a record."""
    if not record.input.HasField("batch"):
        yield record.input, record.events
        return
    start = 0
    for given, count in zip(record.input.batch.inputs, record.batch_events, strict=True):
        yield given, record.events[start : start + count]
        start += count
    if start != len(record.events):
        raise Breach(Check.STREAM, f"record {record.input.sequence} has events that no input caused")


def check_answers(
    answers: Sequence[tuple[pb.Command, pb.Update | pb.Refusal]], records: Sequence[pb.Record]
) -> None:
    journaled: dict[str, Part] = {}
    for part in (part for record in records for part in parts_of(record)):
        if part[0].HasField("command"):
            request_id = _request_id(part[0].command)
            if journaled.setdefault(request_id, part) is not part:
                raise Breach(Check.ANSWER, f"request {request_id} is in the journal twice")
    for command, answer in answers:
        request_id = _request_id(command)
        if problem := _problem(command, answer, journaled.get(request_id)):
            raise Breach(Check.ANSWER, f"request {request_id} ({command.WhichOneof('kind')}) {problem}")


def check_stream(updates: Sequence[pb.Update], records: Sequence[pb.Record]) -> None:
    if len(updates) > len(records):
        raise Breach(Check.STREAM, f"a subscriber had {len(updates)} updates of {len(records)} records")
    for update, record in zip(updates, records, strict=False):
        if not _tells(update, record.input, record.events):
            raise Breach(Check.STREAM, f"a subscriber's update differs from record {record.input.sequence}")


def _problem(command: pb.Command, answer: pb.Update | pb.Refusal, part: Part | None) -> str:
    if part is None:
        owed = isinstance(answer, pb.Update) or command.WhichOneof("kind") in _JOURNALED_EVEN_IF_REFUSED
        return "was answered, and is not in the journal" if owed else ""
    given, events = part
    if given.command != command and _spelt_one_way(given.command) != _spelt_one_way(command):
        refused = isinstance(answer, pb.Refusal) and answer.reason == pb.REASON_REQUEST_ID_REUSED
        return "" if refused else "had the id of another command, and was not refused for that"
    if isinstance(answer, pb.Update):
        same = _tells(answer, given, events)
    else:
        refusals = [event.refused.refusal for event in events]
        same = [(each.reason, each.message) for each in refusals] == [(answer.reason, answer.message)]
    return "" if same else f"was given another answer than that of record {given.sequence}"


def _spelt_one_way(command: pb.Command) -> pb.Command:
    """Two side bets can be given by name or in fields of their own, and the service may move them."""
    if not command.HasField("place_bet"):
        return command
    same = pb.Command()
    same.CopyFrom(command)
    bet = same.place_bet
    stakes = [("perfect_pairs", bet.perfect_pairs), ("21+3", bet.twenty_one_plus_three)]
    stakes += [(stake.name, stake.amount) for stake in bet.side_bets]
    bet.perfect_pairs = bet.twenty_one_plus_three = 0
    del bet.side_bets[:]
    bet.side_bets.extend(pb.SideStake(name=name, amount=amount) for name, amount in sorted(stakes) if amount)
    return same


def _tells(update: pb.Update, given: pb.Input, events: Sequence[pb.Event]) -> bool:
    return (update.sequence, update.time_ms) == (given.sequence, given.time_ms) and update.events == events


def _request_id(command: pb.Command) -> str:
    request_id: str = getattr(command, command.WhichOneof("kind") or "").request_id
    return request_id
