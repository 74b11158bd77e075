"""A table with no stakes down, as a message and back. Each part saves and restores its own state."""

from cutcard import engines
from cutcard import v1 as pb
from cutcard.table.pit.rulings import Pit
from cutcard.table.state import State


def take(state: State, pit: Pit) -> pb.Snapshot:
    snapshot = pb.Snapshot(format=state.session.settings.engine.snapshot_format)
    for part in (state.session, state.rounds, state.procedure, state.prompts, pit.proposals):
        part.save(snapshot)
    return snapshot


def restore(state: State, pit: Pit, stored: pb.Snapshot) -> None:
    if not 1 <= stored.format <= engines.CURRENT.snapshot_format:
        raise engines.NewerEngine(
            f"table {state.session.table} has a snapshot in format {stored.format}, and this version reads "
            f"1 to {engines.CURRENT.snapshot_format}: use the cutcard that wrote it, or a newer one"
        )
    # The state keeps parts of the message, so it needs one of its own.
    snapshot = pb.Snapshot()
    snapshot.CopyFrom(stored)
    for part in (state.session, state.rounds, state.procedure, state.prompts, pit.proposals):
        part.restore(snapshot)
