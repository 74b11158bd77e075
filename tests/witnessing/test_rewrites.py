"""The key's holder rewrites the past, by the rules. The auditor has only an origin and a witness's key."""

from types import SimpleNamespace

import pytest

from cutcard.clock import now_ms
from tests.rig import until
from tests.witnessing.parts import HOUR, Studio, also, demanding


@pytest.fixture
async def past(tmp_path, witness):
    """Two cosigned states of one store, and an auditor who comes as late as the second allows."""
    studio = Studio(tmp_path / "data", now_ms() - HOUR // 2)
    witness.follow(studio.origin, studio.key)
    studio.play()
    assert await studio.publish(witness) == ["cosigned"]
    earlier = studio.copy("earlier")
    first_ms = witness.key.cosignature(witness.latest(studio.origin)).time_ms
    studio.play()
    studio.play("t2")
    await until(lambda: now_ms() > first_ms + 1000, "the witness's next second")
    assert await studio.publish(witness) == ["cosigned"]
    (latest := tmp_path / "latest.txt").write_text(witness.latest(studio.origin))
    second_ms = witness.key.cosignature(latest.read_text()).time_ms
    demand = demanding([witness], studio, second_ms + HOUR, HOUR)
    verdict = studio.verify(demand, checkpoint_files=[latest])
    assert verdict.ok
    assert all(table.cosigned_to == table.witnessed_to == table.signed_to for table in verdict.tables)
    return SimpleNamespace(studio=studio, earlier=earlier, latest=[latest], demand=demand)


async def test_a_fork_gets_no_cosignature_and_cannot_borrow_one(past, witness):
    fork = past.earlier
    fork.play(seed=2)
    fork.play("t2", seed=2)
    assert await fork.publish(witness) == ["inconsistent"]
    assert fork.verify().ok
    assert "witness.example.org/w1 has not cosigned it" in fork.faults(past.demand)
    assert "it was rewritten" in fork.faults(checkpoint_files=past.latest)

    honest = f"ATTACH '{past.studio.data / 'journal.db'}' AS honest;"
    fork.sql(f"{honest} INSERT OR IGNORE INTO cosignatures SELECT * FROM honest.cosignatures")
    assert "is not what witness.example.org/w1 cosigned" in fork.faults(past.demand)

    # With the honest store log under it, the witness does cosign the fork's next entries.
    fork.sql(f"{honest} DELETE FROM store_log; INSERT INTO store_log SELECT * FROM honest.store_log")
    fork.play(rounds=2)
    assert await fork.publish(witness) == ["cosigned"]
    assert "differ from entry 2 of the store log: they were rewritten" in fork.faults(past.demand)


async def test_a_cut_tail_cannot_get_a_fresh_cosignature(past, witness):
    cut = past.earlier
    assert cut.verify().ok
    assert "all that came later may have been cut off" in cut.faults(past.demand)
    # An auditor who takes the studio's word for the time needs the witness's latest checkpoint.
    credulous = demanding([witness], cut, past.demand.as_of_ms - HOUR, HOUR)
    assert cut.verify(credulous).ok
    assert "entries were removed" in cut.faults(credulous, checkpoint_files=past.latest)

    cut.play()
    assert await cut.publish(witness) == ["inconsistent"]
    assert "may have been cut off" in cut.faults(past.demand)


async def test_a_new_origin_is_refused_until_the_auditor_accepts_it(past, witness):
    new = past.earlier.restored("new")
    new.play(seed=2)
    assert await new.publish(witness) == ["refused"]
    witness.follow(new.origin, new.key)
    assert await new.publish(witness) == ["cosigned"]
    assert f"has the origin {new.origin}, which follows entry 1 of {past.studio.origin}" in new.faults(
        past.demand
    )

    both, lost = also(past.demand, new), frozenset([past.studio.lineage])
    assert new.verify(both).ok
    assert "does not have the store log" in past.studio.faults(both)
    assert "a restore dropped entries" in new.faults(both, checkpoint_files=past.latest)
    accepted = new.verify(both, checkpoint_files=past.latest, accepted_losses=lost)
    assert accepted.ok
    assert f"A restore dropped entries 2 to 3 of {past.studio.origin}." in accepted.unproven

    unlinked = past.earlier.restored("unlinked")
    unlinked.sql("DELETE FROM store_log; DELETE FROM cosignatures")
    witness.follow(unlinked.origin, unlinked.key)
    assert await unlinked.publish(witness) == ["cosigned"]
    assert f"does not have the store log {past.studio.origin}" in unlinked.faults(past.demand)
