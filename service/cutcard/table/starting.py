"""A process takes up the table: for the first time, after a stop, or from a restored backup."""

from cutcard import v1 as pb
from cutcard.phrases import phrase
from cutcard.table.dealing import between_rounds, reads
from cutcard.table.pit.rulings import Pit
from cutcard.table.state import State


def start(state: State, pit: Pit, start: pb.Start) -> None:
    restored = bool(state.rounds.first_sequence) and start.lineage != state.session.lineage
    state.session.start(start)
    state.rounds.start()
    started = pb.TableStarted(
        version=start.version, node=start.node, lineage=start.lineage, restored=restored, key=start.key
    )
    state.out.add(pb.Event(table_started=started))
    state.prompts.stop_timer()
    between_rounds.aim_for(state, state.session.status.ruled, retiring=False)
    if start.replay_mismatch:
        state.halt.begin("replay_mismatch", phrase("halt-replay-mismatch", where=start.replay_mismatch[:500]))
    if restored:
        _after_restore(state, pit)
    # A table that has never had a shoe has missed nothing.
    if start.reader_gap and state.session.shoe:
        reads.gap(state, phrase("service-restarted"))


def _after_restore(state: State, pit: Pit) -> None:
    """Play went on after the backup was made, so the count is stale and the ids that came next are spent."""
    state.session.reach_cut_card("count")
    pit.proposals.drop()
    if round := state.rounds.staked:
        round.ledger.avoid_spent_ids(state.session.lineage)
        state.halt.begin("restored", phrase("halt-restored"))
    else:
        state.rounds.withdraw()
