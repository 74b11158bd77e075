"""However a log is cut, and wherever its pieces are checked, the verdict is that of the whole."""

import pickle
from concurrent.futures import Future
from contextlib import nullcontext
from dataclasses import replace
from types import SimpleNamespace

import pytest

from cutcard import v1 as pb
from cutcard.audit.verify import cutting, segment_check, workers
from cutcard.audit.verify.piece import Resumed, findings
from cutcard.audit.verify.verifier import Known, replay_store, verify_bundle, verify_store
from cutcard.blackjack.rules.options import PRESETS
from cutcard.sim.direct.history import Scribe, open_history
from tests.audit.journals import LIVELY, adjust, verify_as_bundle, verify_as_store
from tests.audit.verify.test_verifier import exported


@pytest.fixture
def cut_small(monkeypatch):
    """From the call on, each round is a piece, checked with no knowledge of the one before."""
    seen = SimpleNamespace(apart=0, here=0)

    def submit(work, piece):
        seen.apart += 1
        (future := Future()).set_result(pickle.loads(pickle.dumps(work(pickle.loads(pickle.dumps(piece))))))
        return future

    def here(*arguments):
        seen.here += 1
        return findings(*arguments)

    def cut():
        monkeypatch.setattr(cutting, "PIECE_RECORDS", 1)
        monkeypatch.setattr(workers, "RECORDS_FOR_WORKERS", 1)
        monkeypatch.setattr(workers, "cores", lambda: 2)
        monkeypatch.setattr(workers, "process_pool", lambda *_: nullcontext(SimpleNamespace(submit=submit)))
        monkeypatch.setattr(segment_check, "findings", here)
        return seen

    return cut


@pytest.mark.parametrize("seed", range(3))
def test_an_honest_log_has_one_verdict_and_no_piece_is_checked_twice(tmp_path, cut_small, seed):
    rules = PRESETS[("live", "classic", "unlimited")[seed]]
    play = replace(LIVELY, seed=seed, rules=rules, crowd=("ann", "bo")[:seed], tip_rate=0.2, ahead_rate=0.2)
    with open_history(data := str(tmp_path / "data")) as (store, signer):
        scribe = Scribe(store, signer, "t1", play)
        scribe.play(8)
    bundle = exported(data, tmp_path / "bundle")

    def verdicts():
        return verify_store(data, Known()), verify_bundle(bundle, Known()), replay_store(data)

    whole, seen = verdicts(), cut_small()
    assert all(verdict.ok for verdict in whole)
    assert verdicts() == whole
    assert (seen.apart >= 18, seen.here) == (True, 0)


@pytest.mark.parametrize("verify", [verify_as_store, verify_as_bundle])
def test_a_ruling_is_held_against_a_round_in_another_piece(journal, cut_small, verify):
    with open_history(str(journal.data)) as (store, signer):
        scribe = Scribe(store, signer, "t1", LIVELY)
        # It has been amended since.
        adjust(scribe, journal.rounds[1], 5)
        scribe.play(1)
    whole = verify(journal, journal.logs(), Known())
    assert "as if that had ended otherwise" in whole.faults[0].problem
    cut_small()
    assert verify(journal, journal.logs(), Known()).faults == whole.faults


def test_a_piece_that_began_from_a_wrong_guess_is_checked_again(honest, cut_small, monkeypatch):
    whole, seen = verify_store(str(honest.data), honest.known), cut_small()

    def misled(piece):
        found = list(findings(piece))
        if isinstance(found[0], Resumed):
            found[0].carried.snapshot.CopyFrom(pb.Snapshot())
            found[-1].verdict.rounds = -1
        return found

    monkeypatch.setattr(workers, "_work", misled)
    assert verify_store(str(honest.data), honest.known) == whole
    assert seen.here == seen.apart - len(whole.tables) > 0


def test_a_bundle_with_no_room_for_a_round_is_checked_as_it_is_read(honest, cut_small, monkeypatch, tmp_path):
    bundle = exported(honest.data, tmp_path / "bundle")
    whole, seen = verify_bundle(bundle, honest.known), cut_small()
    monkeypatch.setattr(cutting, "_MOST_BYTES", 1_000)
    assert verify_bundle(bundle, honest.known) == whole
    assert (seen.apart, seen.here) == (0, 2)
