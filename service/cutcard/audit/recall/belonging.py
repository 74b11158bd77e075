"""Picks one round's events from its records, in which the business of other rounds goes on too."""

from collections.abc import Iterator

from cutcard import v1 as pb

_PAYING = frozenset({"transfer", "transfer_parked", "transfer_outcome"})
_AFTER_THE_END = _PAYING | {"player_event", "proposal_closed", "ruling_made", "round_amended"}


class Belonging:
    """Give it the records in order."""

    def __init__(self, result: pb.RoundResult) -> None:
        self._result = result
        # A withdrawn round or a tip has no story of its own, and is told in that of the next round to end.
        self._rounds = {result.round}
        self._transfers: set[str] = set()
        self._proposals: set[int] = set()

    def events(self, record: pb.Record) -> Iterator[pb.Event]:
        return (event for event in self._in_its_time(record) if self._is_its_own(event, record))

    def _in_its_time(self, record: pb.Record) -> Iterator[pb.Event]:
        """A record that ends one round also opens the next."""
        result, sequence = self._result, record.input.sequence
        ends = [event.round_ended.round for event in record.events if event.HasField("round_ended")]
        inside = sequence <= result.last_sequence and ends in ([], [result.round])
        for event in record.events:
            kind = event.WhichOneof("kind")
            if inside or (sequence >= result.last_sequence and kind in _AFTER_THE_END):
                yield event
            if kind == "round_ended":
                inside = sequence < result.last_sequence

    def _is_its_own(self, event: pb.Event, record: pb.Record) -> bool:
        match kind := event.WhichOneof("kind"):
            case "round_opened":
                self._rounds.add(event.round_opened.round)
            case "player_event" if event.player_event.HasField("tip"):
                if record.input.sequence > self._result.last_sequence:
                    return False
                self._rounds.add(event.player_event.tip.wager.id)
            case "player_event":
                return event.player_event.round in self._rounds
            case "transfer" if event.transfer.round in self._rounds:
                self._transfers.add(event.transfer.id)
            case "transfer":
                return False
            case "transfer_parked" | "transfer_outcome":
                return getattr(event, kind).transfer.id in self._transfers
            case "round_amended":
                return event.round_amended.after.round == self._result.round
            case "ruling_made":
                return self._rules_on_it(event.ruling_made.ruling)
            case "ruling_proposed" if self._rules_on_it(event.ruling_proposed.ruling):
                self._proposals.add(event.ruling_proposed.id)
            case "ruling_proposed":
                return False
            case "proposal_closed":
                # A later record is read only if it amends the round or resolves one of its transfers.
                later = record.input.sequence > self._result.last_sequence
                return later or event.proposal_closed.proposal in self._proposals
            case "refused":
                return self._rules_on_it(record.input.command.rule.ruling)
        return True

    def _rules_on_it(self, ruling: pb.Ruling) -> bool:
        if ruling.HasField("resolve_transfer"):
            return ruling.resolve_transfer.transfer in self._transfers
        named = ruling.void_settled.round or ruling.adjust.round or ruling.adjust_hand.round
        return not named or named in self._rounds
