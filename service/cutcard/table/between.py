"""Between rounds: the dealer, the shoe, the settings and the status change, and the next round opens."""

from cutcard import v1 as pb
from cutcard.blackjack.rules.options import RulesError
from cutcard.table import irregularities, needs, reads, seats
from cutcard.table.refusal import Refusal, require_name
from cutcard.table.settings import rules_from_proto
from cutcard.table.shoe import Shoe
from cutcard.table.state import ENGINE, Round, State


def start(state: State, start: pb.Start) -> None:
    configure(state, start.settings)
    restored = bool(state.first_sequence) and start.lineage != state.lineage
    state.lineage = start.lineage
    state.first_sequence = state.first_sequence or state.sequence
    started = pb.TableStarted(
        version=start.version, node=start.node, lineage=start.lineage, restored=restored, key=start.key
    )
    state.events.append(pb.Event(table_started=started))
    state.timer = None
    seats.restart_idle_time(state)
    aim_for(state, state.ruled_status, retiring=False)
    if start.replay_mismatch:
        text = (
            f"Replaying the journal gave another outcome than the one recorded: {start.replay_mismatch[:500]}"
        )
        irregularities.halt(state, "replay_mismatch", text)
    if restored:
        _after_restore(state)
    # A table that has never had a shoe has missed nothing.
    if start.reader_gap and state.shoe:
        reads.gap(state, "the service restarted")


def configure(state: State, settings: pb.Settings) -> None:
    try:
        rules_from_proto(settings.rules)
    except RulesError as error:
        raise Refusal(pb.REASON_BAD_REQUEST, str(error)) from None
    state.latest_settings = pb.Settings()
    state.latest_settings.CopyFrom(settings)
    plan_settings(state)


def plan_settings(state: State) -> None:
    """Works out what the next round's settings differ in, if anything. The decks wait for the next shoe."""
    assert state.latest_settings is not None
    settings = pb.Settings()
    settings.CopyFrom(state.latest_settings)
    if state.shoe:
        settings.rules.decks = state.shoe.decks
    state.next_settings = None if settings == state.settings else settings


def aim_for(state: State, ruled: pb.TableStatus.ValueType, *, retiring: bool) -> None:
    before = state.next_status
    state.ruled_status, state.retiring = ruled, retiring
    if state.has_stakes and state.next_status != before:
        _announce_status(state)


def sign_in(state: State, request: pb.SignInRequest) -> None:
    require_name(request.dealer, "dealer")
    _require_not_closed(state)
    state.next_dealer = request.dealer


def sign_out(state: State, request: pb.SignOutRequest) -> None:
    if not (state.dealer or state.next_dealer):
        raise Refusal(pb.REASON_NOT_DUE, "no dealer is signed in")
    state.next_dealer = ""


def change_shoe(state: State, request: pb.ChangeShoeRequest) -> None:
    needs.require_running(state)
    _require_not_closed(state)
    if state.has_stakes:
        raise needs.not_due(state, "the shoe is changed between rounds, and stakes are down")
    withdraw(state)
    _retire_shoe(state)
    _change_settings(state)
    state.shoes_loaded += 1
    state.shoe = Shoe(f"{state.table}-{state.lineage}-s{state.shoes_loaded}", state.rules.decks)
    state.burns_due = state.settings.burn_cards
    state.events.append(pb.Event(shoe_loaded=pb.ShoeLoaded(shoe=state.shoe.id, decks=state.shoe.decks)))


def proceed(state: State) -> None:
    """With no stakes down: makes the changes that were waiting, and opens a round if it can."""
    if state.round:
        # Every bet may have failed after the betting closed.
        state.round.betting_closed = False
    seats.free_leavers(state)
    _change_status(state)
    _change_settings(state)
    _change_dealer(state)
    if needs.between_rounds(state) is not needs.BETS:
        withdraw(state)
    elif state.round is None and state.halt is None:
        _open_round(state)


def withdraw(state: State) -> None:
    if state.round:
        state.events.append(pb.Event(round_withdrawn=pb.RoundWithdrawn(round=state.round.id)))
        state.round = None


def _open_round(state: State) -> None:
    assert state.shoe
    state.rounds_opened += 1
    id = f"{state.table}-{state.lineage}-{state.rounds_opened}"
    state.round = Round(id, wager_prefix=id)
    seats.free_idle(state, state.now_ms)
    for seat in state.seats.values():
        seat.ready = False
    opened = pb.RoundOpened(round=id, dealer=state.dealer, shoe=state.shoe.id, engine=ENGINE)
    state.events.append(pb.Event(round_opened=opened))


def _after_restore(state: State) -> None:
    """Play went on after the backup was made, so the count is stale and the ids that came next are spent."""
    reads.cut_card(state, "count")
    state.proposal = None
    if state.round and state.has_stakes:
        state.round.wager_prefix = f"{state.round.id}-{state.lineage}"
        text = "This round was open when the backup was made, and may since have been played and paid."
        irregularities.halt(state, "restored", text)
    else:
        withdraw(state)


def _change_status(state: State) -> None:
    if state.status == state.next_status:
        return
    withdraw(state)
    state.status = state.next_status
    seats.restart_idle_time(state)
    if state.status == pb.TABLE_STATUS_CLOSED:
        for number in sorted(state.seats):
            seats.free(state, number, "closed")
        state.next_dealer = ""
        _change_dealer(state)
        _retire_shoe(state)
    _announce_status(state)


def _announce_status(state: State) -> None:
    change = pb.StatusChanged(status=state.status, next_status=state.next_status)
    state.events.append(pb.Event(status_changed=change))


def _change_settings(state: State) -> None:
    if state.next_settings is None:
        return
    withdraw(state)
    before = state.settings if state.settings.HasField("rules") else None
    state.settings, state.next_settings = state.next_settings, None
    state.rules = rules_from_proto(state.settings.rules)
    state.events.append(pb.Event(settings_changed=pb.SettingsChanged(before=before, after=state.settings)))


def _change_dealer(state: State) -> None:
    if state.dealer == state.next_dealer:
        return
    withdraw(state)
    change = pb.DealerChanged(dealer=state.next_dealer, previous=state.dealer)
    state.events.append(pb.Event(dealer_changed=change))
    if not state.dealer:
        seats.restart_idle_time(state)
    state.dealer = state.next_dealer
    state.burns_due = state.settings.burn_cards


def _retire_shoe(state: State) -> None:
    if shoe := state.shoe:
        retired = pb.ShoeRetired(
            shoe=shoe.id, decks=shoe.decks, dealt=shoe.drawn - shoe.burned, burned=shoe.burned, left=shoe.left
        )
        state.events.append(pb.Event(shoe_retired=retired))
        state.shoe = None
        state.burned.clear()
        plan_settings(state)


def _require_not_closed(state: State) -> None:
    if state.status == pb.TABLE_STATUS_CLOSED:
        raise Refusal(pb.REASON_TABLE_NOT_OPEN, "the table is closed: a supervisor must open it first")
