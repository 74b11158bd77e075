"""What all rulings share: who and why, the preview, and the second supervisor."""

from collections.abc import Callable, Mapping

from cutcard import v1 as pb
from cutcard.table import amending, between, halts, mending, needs
from cutcard.table.plan import Plan
from cutcard.table.refusal import Refusal, cannot_rule, require_name
from cutcard.table.state import State

_MAX_REASON = 500
_WITH_A_CARD = ("key_card", "correct_card", "insert_card")
_STATUS_WORDS = {
    pb.TABLE_STATUS_OPEN: "open",
    pb.TABLE_STATUS_PAUSED: "paused",
    pb.TABLE_STATUS_CLOSED: "closed",
}


def preview(state: State, input: pb.Input) -> pb.RulingEffect:
    return _check(state, input)[2]


def rule(state: State, input: pb.Input) -> None:
    ruling, plan, effect = _check(state, input)
    given = input.command.rule.ruling
    if effect.needs_second_supervisor:
        standing = input.standing if input.HasField("standing") else None
        state.proposal = pb.Proposal(id=state.sequence, ruling=ruling, effect=effect, standing=standing)
        state.events.append(pb.Event(ruling_proposed=state.proposal))
        return
    state.proposal = None
    made = pb.RulingMade(ruling=ruling, effect=effect)
    if given.HasField("approve"):
        made.approved_by = given.supervisor
    if (kind := ruling.WhichOneof("kind")) in _WITH_A_CARD:
        getattr(made.ruling, kind).card = ""
    state.events.append(pb.Event(ruling_made=made))
    plan.carry_out()


def _check(state: State, input: pb.Input) -> tuple[pb.Ruling, Plan, pb.RulingEffect]:
    """For an approval, the ruling is the one proposed, checked again as the table now stands."""
    request = input.command.rule
    ruling, standing = request.ruling, input.standing
    require_name(ruling.supervisor, "supervisor")
    if not ruling.reason.strip() or len(ruling.reason) > _MAX_REASON:
        raise Refusal(pb.REASON_BAD_REQUEST, f"a ruling needs a reason, of at most {_MAX_REASON} characters")
    kind = ruling.WhichOneof("kind")
    # A ruling on a settled round names its own, and holds whichever round is open.
    if request.round and state.round and kind not in ("void_settled", "adjust"):
        needs.require_round(state, request.round)
    if kind == "approve":
        proposal = _proposal(state, ruling)
        ruling, standing = proposal.ruling, proposal.standing
    plan = _plan(state, ruling, standing)
    second = kind != "approve" and _needs_second(state, plan.moved)
    return ruling, plan, pb.RulingEffect(lines=plan.lines, moved=plan.moved, needs_second_supervisor=second)


def _plan(state: State, ruling: pb.Ruling, standing: pb.RoundResult) -> Plan:
    planners: dict[str, Callable[[], Plan]] = {
        "halt": lambda: halts.halt(state),
        "resume": lambda: halts.resume(state, ruling.resume),
        "key_card": lambda: halts.key_card(state, ruling.key_card),
        "correct_card": lambda: mending.correct(state, ruling.correct_card),
        "insert_card": lambda: mending.insert(state, ruling.insert_card),
        "strike_card": lambda: mending.strike(state, ruling.strike_card),
        "void_seat": lambda: halts.void_seat(state, ruling.void_seat),
        "void_round": lambda: halts.void_round(state),
        "void_settled": lambda: amending.void(state, ruling.void_settled, standing),
        "adjust": lambda: amending.adjust(state, ruling.adjust, standing),
        "pause": lambda: _set_status(state, pb.TABLE_STATUS_PAUSED),
        "close": lambda: _set_status(state, pb.TABLE_STATUS_CLOSED),
        "open": lambda: _set_status(state, pb.TABLE_STATUS_OPEN),
        "resolve_transfer": lambda: _resolve_transfer(ruling.resolve_transfer),
    }
    planner = planners.get(ruling.WhichOneof("kind") or "")
    if planner is None:
        raise Refusal(pb.REASON_BAD_REQUEST, f"a ruling must be one of {', '.join(planners)}, approve")
    return planner()


def _proposal(state: State, ruling: pb.Ruling) -> pb.Proposal:
    proposal = state.proposal
    if proposal is None or proposal.id != ruling.approve.proposal:
        raise Refusal(pb.REASON_NOT_FOUND, f"proposal {ruling.approve.proposal} is not waiting for approval")
    if proposal.ruling.supervisor.strip().casefold() == ruling.supervisor.strip().casefold():
        raise cannot_rule("a proposal needs a second supervisor: its author cannot approve it")
    return proposal


def _needs_second(state: State, moved: Mapping[str, int]) -> bool:
    thresholds = {
        limits.currency: limits.second_supervisor_above
        if limits.HasField("second_supervisor_above")
        else None
        for limits in state.settings.limits
    }
    # A currency that the table no longer takes has lost its threshold, which must not waive the check.
    fallback = 0 if any(threshold is not None for threshold in thresholds.values()) else None
    return any(
        (threshold := thresholds.get(currency, fallback)) is not None and amount > threshold
        for currency, amount in moved.items()
    )


def _set_status(state: State, status: pb.TableStatus.ValueType) -> Plan:
    if state.retiring:
        raise cannot_rule("the table has left the config file, so it closes and stays closed")
    word = _STATUS_WORDS[status]
    if status == state.ruled_status:
        raise cannot_rule(f"the table is already {'' if status == state.status else 'to be '}{word}")
    lines = [f"The table is {word}{' when this round ends' if state.has_stakes else ''}."]
    if status == pb.TABLE_STATUS_CLOSED:
        lines.append("Its seats are freed, its dealer is signed out and its shoe is retired.")
    return Plan(lines, lambda: between.aim_for(state, status, retiring=False))


def _resolve_transfer(ruling: pb.Ruling.ResolveTransfer) -> Plan:
    """The outbox acts on the ruling's event: the table has nothing to change."""
    fate = "is marked as settled by other means" if ruling.settled_outside else "is sent to the wallet again"
    return Plan([f"Transfer {ruling.transfer[:200]} {fate}."], lambda: None)
