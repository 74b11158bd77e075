"""What all rulings share: who and why, the preview, and carrying one out."""

from collections.abc import Callable

from cutcard import v1 as pb
from cutcard.phrases import listed, phrase
from cutcard.phrases.encoding import encode
from cutcard.refusal import Refused
from cutcard.table.bounds import require_name
from cutcard.table.pit import amendments, corrections, halts, voids
from cutcard.table.pit.plan import Plan
from cutcard.table.pit.second_supervisor import Proposals, needs_second
from cutcard.table.pit.status import set_status
from cutcard.table.players import wallet_answers
from cutcard.table.state import State

_MAX_REASON = 500
_WITH_A_CARD = ("key_card", "correct_card", "insert_card")


class Pit:
    def __init__(self, state: State) -> None:
        self.proposals = Proposals(state.out)
        self._state = state

    def preview(self, input: pb.Input) -> pb.RulingEffect:
        return self._check(input)[2]

    def rule(self, input: pb.Input) -> None:
        ruling, plan, effect = self._check(input)
        given = input.command.rule.ruling
        if effect.needs_second_supervisor:
            self.proposals.propose(ruling, effect, input.standing if input.HasField("standing") else None)
            return
        self.proposals.drop()
        made = pb.RulingMade(ruling=ruling, effect=effect)
        if given.HasField("approve"):
            made.approved_by = given.supervisor
        if (kind := ruling.WhichOneof("kind")) in _WITH_A_CARD:
            getattr(made.ruling, kind).card = ""
        self._state.out.add(pb.Event(ruling_made=made))
        plan.carry_out()

    def _check(self, input: pb.Input) -> tuple[pb.Ruling, Plan, pb.RulingEffect]:
        """For an approval, the ruling is the one proposed, checked again as the table now stands."""
        state, request = self._state, input.command.rule
        ruling, standing = request.ruling, input.standing
        require_name(ruling.supervisor, "supervisor")
        if not ruling.reason.strip() or len(ruling.reason) > _MAX_REASON:
            raise Refused(pb.REASON_BAD_REQUEST, phrase("ruling-needs-reason", most=_MAX_REASON))
        kind = ruling.WhichOneof("kind")
        # A ruling on a settled round names its own, and holds whichever round is open.
        if request.round and state.rounds.current and kind not in ("void_settled", "adjust"):
            state.rounds.require(request.round)
        if kind == "approve":
            proposal = self.proposals.approved_by(ruling)
            ruling, standing = proposal.ruling, proposal.standing
        plan = _plan(state, ruling, standing, input)
        effect = pb.RulingEffect(
            lines_phrase=map(encode, plan.lines),
            moved=plan.moved,
            needs_second_supervisor=kind != "approve"
            and needs_second(state.session.settings.current, plan.moved),
        )
        return ruling, plan, effect


def _plan(state: State, ruling: pb.Ruling, standing: pb.RoundResult, input: pb.Input) -> Plan:
    planners: dict[str, Callable[[], Plan]] = {
        "halt": lambda: halts.halt(state),
        "resume": lambda: halts.resume(state, ruling.resume),
        "key_card": lambda: halts.key_card(state, ruling.key_card),
        "correct_card": lambda: corrections.correct(state, ruling.correct_card),
        "insert_card": lambda: corrections.insert(state, ruling.insert_card),
        "strike_card": lambda: corrections.strike(state, ruling.strike_card),
        "void_seat": lambda: voids.void_seat(state, ruling.void_seat),
        "free_seat": lambda: voids.free_seat(state, ruling.free_seat),
        "void_round": lambda: voids.void_round(state),
        "void_settled": lambda: amendments.void(state, ruling.void_settled, standing, input.erased_wagers),
        "adjust": lambda: amendments.adjust(state, ruling.adjust, standing, input.erased_wagers),
        "pause": lambda: set_status(state, pb.TABLE_STATUS_PAUSED),
        "close": lambda: set_status(state, pb.TABLE_STATUS_CLOSED),
        "open": lambda: set_status(state, pb.TABLE_STATUS_OPEN),
        "resolve_transfer": lambda: _resolve_transfer(state, ruling.resolve_transfer, input.parked),
    }
    planner = planners.get(ruling.WhichOneof("kind") or "")
    if planner is None:
        raise Refused(pb.REASON_BAD_REQUEST, phrase("unknown-ruling", valid=listed(*planners, "approve")))
    return planner()


def _resolve_transfer(state: State, ruling: pb.Ruling.ResolveTransfer, parked: pb.Transfer) -> Plan:
    """The outbox acts on the ruling's event: the table has nothing to change."""
    if ruling.settled_outside:
        effect, now = (
            phrase("effect-settled-outside", transfer=ruling.transfer[:200]),
            pb.TRANSFER_STATE_SETTLED_OUTSIDE,
        )
    else:
        effect, now = phrase("effect-sent-again", transfer=ruling.transfer[:200]), pb.TRANSFER_STATE_OWED
    outcome = pb.TransferOutcome(transfer=parked if parked.id else pb.Transfer(id=ruling.transfer), state=now)
    return Plan([effect], lambda: wallet_answers.announce(state, outcome))
