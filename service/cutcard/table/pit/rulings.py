"""What all rulings share: who and why, the preview, the second supervisor, and carrying one out."""

from collections.abc import Callable
from dataclasses import replace

from cutcard import v1 as pb
from cutcard.currencies import journaled_places
from cutcard.phrases import Money, listed, phrase
from cutcard.phrases.encoding import encode
from cutcard.phrases.names import transfer_named
from cutcard.refusal import Refused
from cutcard.table.bounds import require_name
from cutcard.table.pit import amendments, corrections, halts, options, voids
from cutcard.table.pit.plan import Plan, cannot_rule, hide_card, require_card
from cutcard.table.pit.proposals import Proposals
from cutcard.table.pit.second_supervisor import always_needs_second, moved_by, over_threshold, same_person
from cutcard.table.pit.status import set_status
from cutcard.table.pit.targets import AMENDMENTS, names_positions
from cutcard.table.players import wallet_answers
from cutcard.table.state import State

_MAX_REASON = 500
# Rulings on a proposal.
_ANSWERS = ("approve", "reject", "withdraw")
_ON_A_HALT = ("resume", "key_card", "correct_card", "insert_card", "strike_card", "void_seat", "void_round")


class Pit:
    def __init__(self, state: State) -> None:
        self.proposals = Proposals(state.session.settings, state.out)
        self._state = state

    def preview(self, input: pb.Input) -> pb.RulingEffect:
        return self._check(input)[0]

    def options(self, supervisor: str, settled: pb.RoundResult | None) -> pb.ListRulingsResponse:
        state, proposals = self._state, self.proposals.shown()
        if settled is None:
            offered = list(options.on_the_table(state, self._allows))
            offered += options.on_a_settled_round(state.rounds.last_result or pb.RoundResult())
        else:
            offered = list(options.on_a_settled_round(settled))
            proposals = [each for each in proposals if each.standing.round == settled.round]
        offered += options.on_proposals(proposals, supervisor, dismiss=self.proposals.stand)
        return pb.ListRulingsResponse(options=offered, proposals=proposals)

    def _allows(self, ruling: pb.Ruling) -> bool:
        try:
            _plan(self._state, ruling, pb.Input(), names_halt=True)
        except Refused:
            return False
        return True

    def rule(self, input: pb.Input) -> None:
        _, carry_out = self._check(input)
        carry_out()

    def _check(self, input: pb.Input) -> tuple[pb.RulingEffect, Callable[[], object]]:
        state, request = self._state, input.command.rule
        ruling, kind = request.ruling, request.ruling.WhichOneof("kind")
        require_name(ruling.supervisor, "supervisor")
        if not ruling.reason.strip() or len(ruling.reason) > _MAX_REASON:
            raise Refused(pb.REASON_BAD_REQUEST, phrase("ruling-needs-reason", most=_MAX_REASON))
        # A ruling on a settled round names its own, and holds whichever round is open.
        if request.round and state.rounds.current and kind not in AMENDMENTS:
            state.rounds.require(request.round)
        if names_positions(ruling) and not state.session.settings.engine.knows_positions:
            raise cannot_rule(phrase("engine-lacks-positions"))
        if kind == "approve":
            return self._approve(ruling)
        if kind in _ANSWERS:
            return self._dismiss(ruling)
        names_halt = request.HasField("halt") and state.session.settings.configured_engine.halts_keep_causes
        if names_halt and kind in _ON_A_HALT:
            halts.require_current(state, request.halt)
        plan = _plan(state, ruling, input, names_halt=names_halt)
        proposed = self._as_proposal(ruling, plan, input.standing)
        if proposed is None:
            return _effect(plan), lambda: self._make(ruling, plan)
        self.proposals.require_room()
        effect = _effect(proposed, needs_second=True)
        return effect, lambda: self.proposals.propose(input, effect)

    def _as_proposal(self, ruling: pb.Ruling, plan: Plan, standing: pb.RoundResult) -> Plan | None:
        """None if one supervisor is enough."""
        settings, round = self._state.session.settings.current, self._state.rounds.current
        if always_needs_second(settings, ruling) or over_threshold(settings, plan.moved):
            return plan
        counted = standing.moved if ruling.WhichOneof("kind") in AMENDMENTS else round and round.ledger.moved
        before = moved_by(counted or (), ruling.supervisor)
        if not over_threshold(
            settings, {name: before[name] + now for name, now in plan.moved.items() if now}
        ):
            return None
        places = {limits.currency: journaled_places(limits) for limits in settings.limits}
        lines = [
            phrase(
                "effect-moved-before",
                by=ruling.supervisor,
                amount=Money(before[name], name, places.get(name)),
                currency=name,
            )
            for name in sorted(plan.moved)
            if before[name]
        ]
        return replace(plan, lines=plan.lines + lines)

    def _approve(self, approval: pb.Ruling) -> tuple[pb.RulingEffect, Callable[[], object]]:
        """The ruling that was proposed is checked again, as the table now stands."""
        proposal = self.proposals.find(approval.approve.proposal)
        ruling, id = proposal.ruling, proposal.id
        if same_person(ruling.supervisor, approval.supervisor):
            raise cannot_rule(phrase("own-proposal"))
        hidden = ruling.key_card.card or ruling.insert_card.card
        if hidden and not approval.approve.card:
            raise cannot_rule(phrase("approval-needs-card"))
        agreed = not hidden or require_card(approval.approve.card) == require_card(hidden)
        if hidden:
            # The preview is of the approver's own card, so that it cannot be used to guess the other.
            ruling = _with_card(ruling, approval.approve.card)
        looked_up = pb.Input(standing=proposal.standing, parked=proposal.transfer)
        plan = _plan(self._state, ruling, looked_up, names_halt=True)

        def carry_out() -> None:
            if agreed:
                text = phrase("proposal-approved", proposal=str(id))
                self.proposals.close(id, pb.PROPOSAL_OUTCOME_APPROVED, text, approval)
                self._make(ruling, plan, approval.supervisor)
            else:
                text = phrase("proposal-cards-differ", proposal=str(id))
                self.proposals.close(id, pb.PROPOSAL_OUTCOME_REJECTED, text, approval)

        return _effect(plan), carry_out

    def _dismiss(self, ruling: pb.Ruling) -> tuple[pb.RulingEffect, Callable[[], object]]:
        withdraws = ruling.HasField("withdraw")
        proposal = self.proposals.find(ruling.withdraw.proposal if withdraws else ruling.reject.proposal)
        if not self.proposals.stand:
            raise cannot_rule(phrase("proposals-do-not-stand"))
        if withdraws != same_person(proposal.ruling.supervisor, ruling.supervisor):
            raise cannot_rule(phrase("only-author-withdraws" if withdraws else "author-withdraws"))
        outcome = pb.PROPOSAL_OUTCOME_WITHDRAWN if withdraws else pb.PROPOSAL_OUTCOME_REJECTED
        text = phrase("proposal-withdrawn" if withdraws else "proposal-rejected", proposal=str(proposal.id))
        plan = Plan([text], lambda: self.proposals.close(proposal.id, outcome, text, ruling))
        return _effect(plan), plan.carry_out

    def _make(self, ruling: pb.Ruling, plan: Plan, approved_by: str = "") -> None:
        self.proposals.give_way()
        effect = _effect(replace(plan, lines=[plan.failure]) if plan.failure else plan)
        made = pb.RulingMade(ruling=ruling, effect=effect, approved_by=approved_by, failed=bool(plan.failure))
        hide_card(made.ruling)
        self._state.out.add(pb.Event(ruling_made=made))
        plan.carry_out()


def _effect(plan: Plan, *, needs_second: bool = False) -> pb.RulingEffect:
    lines = map(encode, plan.lines)
    return pb.RulingEffect(lines_phrase=lines, moved=plan.moved, needs_second_supervisor=needs_second)


def _with_card(ruling: pb.Ruling, card: str) -> pb.Ruling:
    copy = pb.Ruling()
    copy.CopyFrom(ruling)
    (copy.key_card if copy.HasField("key_card") else copy.insert_card).card = card
    return copy


def _plan(state: State, ruling: pb.Ruling, input: pb.Input, *, names_halt: bool) -> Plan:
    by, standing, erased = ruling.supervisor, input.standing, input.erased_wagers
    planners: dict[str, Callable[[], Plan]] = {
        "halt": lambda: halts.halt(state, ruling),
        "resume": lambda: halts.resume(state, ruling.resume, names_halt=names_halt),
        "key_card": lambda: halts.key_card(state, ruling.key_card, names_halt=names_halt),
        "correct_card": lambda: corrections.correct(state, ruling.correct_card),
        "insert_card": lambda: corrections.insert(state, ruling.insert_card),
        "strike_card": lambda: corrections.strike(state, ruling.strike_card),
        "void_seat": lambda: voids.void_seat(state, ruling.void_seat, by),
        "free_seat": lambda: voids.free_seat(state, ruling.free_seat, by),
        "void_round": lambda: voids.void_round(state, by),
        "void_settled": lambda: amendments.void(state, ruling, standing, erased),
        "adjust": lambda: amendments.adjust(state, ruling, standing, erased),
        "adjust_hand": lambda: amendments.adjust_hand(state, ruling, standing, erased),
        "pause": lambda: set_status(state, pb.TABLE_STATUS_PAUSED),
        "close": lambda: set_status(state, pb.TABLE_STATUS_CLOSED),
        "open": lambda: set_status(state, pb.TABLE_STATUS_OPEN),
        "resolve_transfer": lambda: _resolve_transfer(state, ruling.resolve_transfer, input.parked),
    }
    planner = planners.get(ruling.WhichOneof("kind") or "")
    if planner is None:
        raise Refused(pb.REASON_BAD_REQUEST, phrase("unknown-ruling", valid=listed(*planners, *_ANSWERS)))
    return planner()


def _resolve_transfer(state: State, ruling: pb.Ruling.ResolveTransfer, parked: pb.Transfer) -> Plan:
    """The outbox acts on the ruling's event: the table has nothing to change."""
    transfer = parked if parked.id else pb.Transfer(id=ruling.transfer)
    if ruling.settled_outside:
        effect = phrase("effect-settled-outside", transfer=transfer_named(transfer))
        outcome = pb.TransferOutcome(transfer=transfer, state=pb.TRANSFER_STATE_SETTLED_OUTSIDE)
    else:
        effect = phrase("effect-sent-again", transfer=transfer_named(transfer))
        outcome = pb.TransferOutcome(transfer=transfer, state=pb.TRANSFER_STATE_OWED)
    return Plan([effect], lambda: wallet_answers.announce(state, outcome))
