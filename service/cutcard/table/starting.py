"""A process takes up the table: for the first time, after a stop, or from a restored backup."""

from cutcard import v1 as pb
from cutcard.phrases import phrase
from cutcard.table.dealing import between_rounds, reads
from cutcard.table.pit.rulings import Pit
from cutcard.table.state import State


def is_restored(state: State, lineage: str) -> bool:
    return bool(state.rounds.first_sequence) and lineage != state.session.lineage


def start(state: State, pit: Pit, start: pb.Start) -> None:
    restored = is_restored(state, start.lineage)
    state.session.start(start)
    state.rounds.start()
    started = pb.TableStarted(
        version=start.version, node=start.node, lineage=start.lineage, restored=restored, key=start.key
    )
    if state.session.software_sequence:
        started.code, started.config = start.software.code, start.software.config
    state.out.add(pb.Event(table_started=started))
    state.prompts.stop_timer()
    between_rounds.aim_for(state, state.session.status.ruled, retiring=False)
    if start.replay_mismatch:
        state.halt.begin("replay_mismatch", phrase("halt-replay-mismatch", where=start.replay_mismatch[:500]))
        if state.out.backlog:
            # A backlog waits for no supervisor, so its transfers do.
            state.rounds.transfers.hold.begin(state.session.settings.engine, state.rounds.id, ())
    if restored:
        _after_restore(state, pit, start)
    if (round := state.rounds.current) and state.session.nonce:
        round.ledger.avoid_spent_ids(state.session.nonce)
    # A table that has never had a shoe has missed nothing.
    if start.reader_gap and state.session.shoe:
        reads.gap(state, phrase("service-restarted"))


def _after_restore(state: State, pit: Pit, start: pb.Start) -> None:
    """Play went on after the backup was made, so the count is stale and the ids that came next are spent."""
    state.session.reach_cut_card("count")
    pit.proposals.lapse_all(phrase("lapsed-restored"))
    round = state.rounds.staked
    if state.session.settings.configured_engine.holds_transfers:
        state.rounds.transfers.hold.begin(
            state.session.settings.engine, round.id if round else "", start.owed
        )
    if round:
        round.ledger.avoid_spent_ids(state.session.lineage)
        state.halt.begin("restored", phrase("halt-restored"))
        return
    state.rounds.withdraw()
    if state.halt.cause is not None:
        state.halt.begin("restored", phrase("halt-restored-between-rounds"))
