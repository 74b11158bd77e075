"""The rulings that wait for a second supervisor. Each stands until it is answered, or its facts change."""

from collections.abc import Sequence

from cutcard import v1 as pb
from cutcard.phrases import Phrase, phrase
from cutcard.phrases.encoding import encode
from cutcard.refusal import Refused
from cutcard.table.output import Output
from cutcard.table.pit.plan import cannot_rule, hide_card
from cutcard.table.pit.targets import concerns
from cutcard.table.session.settings import Settings

MAX_PROPOSALS = 20
_HALT_CHANGES = ("halted", "halt_extended", "resumed", "round_ended", "round_withdrawn", "shoe_retired")


class Proposals:
    def __init__(self, settings: Settings, out: Output) -> None:
        # Oldest first. Each has its card, which may be secret.
        self._waiting: dict[int, pb.Proposal] = {}
        self._settings = settings
        self._out = out

    @property
    def stand(self) -> bool:
        """Otherwise there is only one, which any other ruling drops unannounced."""
        return self._settings.configured_engine.proposals_stand

    def shown(self) -> list[pb.Proposal]:
        return [_without_card(proposal) for proposal in self._waiting.values()]

    def find(self, id: int) -> pb.Proposal:
        if id not in self._waiting:
            raise Refused(pb.REASON_NOT_FOUND, phrase("no-such-proposal", proposal=str(id)))
        return self._waiting[id]

    def require_room(self) -> None:
        if len(self._waiting) >= MAX_PROPOSALS:
            raise cannot_rule(phrase("too-many-proposals", most=MAX_PROPOSALS))

    def propose(self, input: pb.Input, effect: pb.RulingEffect) -> None:
        self.give_way()
        proposal = self._waiting[input.sequence] = pb.Proposal(
            id=input.sequence,
            ruling=input.command.rule.ruling,
            effect=effect,
            standing=input.standing if input.HasField("standing") else None,
            transfer=input.parked if input.HasField("parked") else None,
        )
        self._out.add(pb.Event(ruling_proposed=_without_card(proposal)))

    def give_way(self) -> None:
        if not self.stand:
            self._waiting.clear()

    def close(self, id: int, outcome: pb.ProposalOutcome.ValueType, text: Phrase, by: pb.Ruling) -> None:
        if self._waiting.pop(id, None) is not None and self.stand:
            closed = self._out.emit().proposal_closed
            closed.proposal, closed.outcome = id, outcome
            closed.supervisor, closed.reason = by.supervisor, by.reason
            closed.text_phrase.CopyFrom(encode(text))

    def lapse_all(self, why: Phrase) -> None:
        for id in list(self._waiting):
            self._lapse(id, why)

    def review(self) -> None:
        """After each input."""
        if self._waiting and self.stand:
            events = list(self._out.events)
            for id, proposal in list(self._waiting.items()):
                if why := _overtaken(proposal, events):
                    self._lapse(id, why)

    def save(self, snapshot: pb.Snapshot) -> None:
        if self._waiting:
            *earlier, newest = self._waiting.values()
            snapshot.earlier_proposals.extend(earlier)
            snapshot.proposal.CopyFrom(newest)

    def restore(self, snapshot: pb.Snapshot) -> None:
        if snapshot.HasField("proposal"):
            self._waiting = {each.id: each for each in (*snapshot.earlier_proposals, snapshot.proposal)}

    def _lapse(self, id: int, why: Phrase) -> None:
        text = phrase("proposal-lapsed", proposal=str(id), why=why)
        self.close(id, pb.PROPOSAL_OUTCOME_LAPSED, text, pb.Ruling())


def _without_card(proposal: pb.Proposal) -> pb.Proposal:
    """Nor does it have a crowd's positions, which may be thousands."""
    shown = pb.Proposal()
    shown.CopyFrom(proposal)
    hide_card(shown.ruling)
    if shown.standing.positions:
        del shown.standing.positions[:]
    return shown


def _overtaken(proposal: pb.Proposal, events: Sequence[pb.Event]) -> Phrase | None:
    """What has changed under it, if anything. Only events are looked at, and they hold no secret card."""
    ruling = proposal.ruling
    match ruling.WhichOneof("kind"):
        case "void_settled" | "adjust" | "adjust_hand":
            return _follow_amendments(proposal, events)
        case "resolve_transfer":
            resolved = (event.ruling_made.ruling.resolve_transfer.transfer for event in events)
            return phrase("lapsed-transfer") if ruling.resolve_transfer.transfer in resolved else None
        case _ if any(event.WhichOneof("kind") in _HALT_CHANGES for event in events):
            return phrase("lapsed-halt")
        case "free_seat" if any(event.HasField("betting_closed") for event in events):
            return phrase("lapsed-halt")
        case "void_seat" | "void_round" | "free_seat":
            wagers = (
                event.wager if event.HasField("wager") else event.player_event.wager for event in events
            )
            seats = {each.seat for each in wagers if each.id and ruling.void_seat.player in ("", each.player)}
            seat = ruling.void_seat.seat or ruling.free_seat.seat
            return phrase("lapsed-stakes") if (seat in seats if seat else seats) else None
    return phrase("lapsed-cards") if any(map(_moves_a_card, events)) else None


def _moves_a_card(event: pb.Event) -> bool:
    if event.HasField("card_set_aside"):
        # A read that joins the end of the queue changes nothing before it.
        return event.card_set_aside.cause != "halted"
    return event.HasField("card_dealt") or event.HasField("round_mended")


def _follow_amendments(proposal: pb.Proposal, events: Sequence[pb.Event]) -> Phrase | None:
    """An amendment of other wagers leaves it standing, on the round as it now is."""
    ruling, standing = proposal.ruling, proposal.standing
    for event in events:
        told = event.player_event
        if (
            told.HasField("amended")
            and told.round == standing.round
            and concerns(ruling, told.amended.before)
        ):
            return phrase("lapsed-payout")
        if (after := event.round_amended.after).round == standing.round:
            if _revisions(ruling, after) != _revisions(ruling, standing):
                return phrase("lapsed-payout")
            crowd = pb.RoundResult(positions=standing.positions)
            standing.CopyFrom(after)
            standing.MergeFrom(crowd)
    return None


def _revisions(ruling: pb.Ruling, result: pb.RoundResult) -> list[int]:
    """Those of the seats' own payouts that the ruling would change."""
    payouts = (payout for seat in result.seats if concerns(ruling, seat) for payout in seat.payouts)
    return [payout.revision for payout in payouts if ruling.adjust.wager in ("", payout.wager.id)]
