"""A dealer's token runs only the table that it has taken, so that each irregularity has the right name."""

from cutcard import v1 as pb
from cutcard.phrases import phrase
from cutcard.refusal import Refused
from cutcard.table.state import State


def check(state: State, command: pb.Command) -> None:
    """Before a command. Any dealer may sign in, call a supervisor, or prepare a table that nobody has."""
    session, sender = state.session, command.dealer_token
    if not sender or session.dealer in (sender, ""):
        return
    if command.HasField("sign_in") or command.act.act == pb.ACT_CALL_SUPERVISOR:
        return
    if session.settings.configured_engine.checks_dealer_token:
        if session.next_dealer == sender:
            raise Refused(pb.REASON_FORBIDDEN, phrase("dealer-takes-over-later", dealer=session.dealer))
        raise Refused(pb.REASON_FORBIDDEN, phrase("not-the-dealer", dealer=session.dealer))


def relieve(state: State, command: pb.Command) -> None:
    """After a sign-in. At a halted table it holds at once, or a round whose dealer left could not go on."""
    session = state.session
    if (
        command.dealer_token
        and state.halt.cause is not None
        and state.rounds.staked
        and session.dealer != session.next_dealer
        and session.settings.configured_engine.checks_dealer_token
    ):
        session.change_dealer()
