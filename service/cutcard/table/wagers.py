"""The life of a stake, and the transfers that it asks of the wallet."""

from cutcard import v1 as pb
from cutcard.table import messages
from cutcard.table.state import Round, State, Wager


def new_id(round: Round) -> str:
    round.wagers_made += 1
    return f"{round.wager_prefix}-w{round.wagers_made}"


def beside_bet(round: Round, seat: int, kind: pb.WagerKind.ValueType, by_dealer: bool) -> Wager:
    """A further wager with the player, currency and amount of the seat's bet."""
    bet = next(wager for wager in round.wagers if wager.seat == seat and wager.kind == pb.WAGER_KIND_BET)
    return Wager(new_id(round), seat, bet.player, kind, bet.currency, bet.amount, by_dealer)


def place(state: State, round: Round, wager: Wager) -> bool:
    """True if it counts at once: there is no wallet to ask."""
    round.wagers.append(wager)
    round.pending[wager.id] = wager
    wager.by_wallet = state.settings.wallet and bool(wager.player)
    if not wager.by_wallet:
        confirm(state, round, wager)
        return True
    _announce(state, wager)
    _send(state, debit(round.id, wager))
    return False


def confirm(state: State, round: Round, wager: Wager) -> None:
    del round.pending[wager.id]
    wager.state = pb.WAGER_STATE_CONFIRMED
    _announce(state, wager)


def fail(state: State, round: Round, wager: Wager, reason: str, *, nothing_taken: bool = False) -> None:
    """The rollback goes at once, so a debit that lands later is undone whatever becomes of the table."""
    _drop(state, round, wager, pb.WAGER_STATE_FAILED, reason)
    if not nothing_taken:
        roll_back(state, round.id, wager, wager.id, wager.amount)


def refund_seat(state: State, round: Round, seat: int, reason: str) -> list[Wager]:
    """Returns those of the seat's wagers that had counted."""
    wagers = [wager for wager in round.wagers if wager.seat == seat]
    counted = [wager for wager in wagers if wager.id not in round.pending]
    for wager in wagers:
        _drop(state, round, wager, pb.WAGER_STATE_REFUNDED, reason)
        roll_back(state, round.id, wager, wager.id, wager.amount)
    return counted


def debit(round_id: str, wager: Wager) -> pb.Transfer:
    return _transfer(wager.id, pb.TRANSFER_KIND_DEBIT, "", round_id, wager, wager.amount)


def win_id(wager_id: str, revision: int) -> str:
    return f"{wager_id}-win{revision}"


def is_win_id(transfer_id: str) -> bool:
    return transfer_id.rstrip("0123456789").endswith("-win")


def pay(state: State, round_id: str, wager: Wager | pb.Wager, amount: int, revision: int = 0) -> None:
    if wager.by_wallet:
        id = win_id(wager.id, revision)
        _send(state, _transfer(id, pb.TRANSFER_KIND_WIN, wager.id, round_id, wager, amount))


def roll_back(state: State, round_id: str, wager: Wager | pb.Wager, undone: str, amount: int) -> None:
    if wager.by_wallet:
        _send(state, _transfer(f"{undone}-back", pb.TRANSFER_KIND_ROLLBACK, undone, round_id, wager, amount))


def mark_last_transfers(state: State) -> None:
    """After an input: flags the last transfer of each player who can have no more in that round."""
    last = {(transfer.round, transfer.player): transfer for transfer in state.transfers}
    round = state.round
    for (round_id, player), transfer in last.items():
        if round is None or round.id != round_id:
            transfer.round_closed = True
        elif round.felt is not None:
            transfer.round_closed = all(wager.player != player for wager in round.wagers)
    state.transfers.clear()


def _drop(state: State, round: Round, wager: Wager, ending: pb.WagerState.ValueType, reason: str) -> None:
    round.wagers.remove(wager)
    round.pending.pop(wager.id, None)
    wager.state, wager.reason = ending, reason
    _announce(state, wager)


def _announce(state: State, wager: Wager) -> None:
    messages.fill_wager(state.emit().wager, wager)


def _send(state: State, transfer: pb.Transfer) -> None:
    event = pb.Event(transfer=transfer)
    state.events.append(event)
    state.transfers.append(event.transfer)


def _transfer(
    id: str,
    kind: pb.TransferKind.ValueType,
    reference: str,
    round_id: str,
    wager: Wager | pb.Wager,
    amount: int,
) -> pb.Transfer:
    return pb.Transfer(
        id=id,
        kind=kind,
        reference=reference,
        round=round_id,
        player=wager.player,
        currency=wager.currency,
        amount=amount,
    )
