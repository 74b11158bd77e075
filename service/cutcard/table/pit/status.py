"""Rulings that open, pause and close the table."""

from cutcard import v1 as pb
from cutcard.phrases import phrase
from cutcard.table.dealing import between_rounds
from cutcard.table.pit.plan import Plan, cannot_rule
from cutcard.table.state import State

_NAMES = {
    pb.TABLE_STATUS_OPEN: phrase("status-open"),
    pb.TABLE_STATUS_PAUSED: phrase("status-paused"),
    pb.TABLE_STATUS_CLOSED: phrase("status-closed"),
}


def set_status(state: State, wanted: pb.TableStatus.ValueType) -> Plan:
    status, name = state.session.status, _NAMES[wanted]
    if status.retiring:
        raise cannot_rule(phrase("table-is-retiring"))
    if wanted == status.ruled:
        if wanted == status.current:
            raise cannot_rule(phrase("status-already", status=name))
        raise cannot_rule(phrase("status-already-ruled", status=name))
    later = state.rounds.staked
    lines = [phrase("effect-status-later", status=name) if later else phrase("effect-status", status=name)]
    if wanted == pb.TABLE_STATUS_CLOSED:
        lines.append(phrase("effect-closing"))
    return Plan(lines, lambda: between_rounds.aim_for(state, wanted, retiring=False))
