from cutcard import v1 as pb
from cutcard.console.digest import MAX_UPDATES, Digest


def states(*states):
    return pb.WatchTablesResponse(states=states)


def test_only_the_newest_state_is_sent_and_only_once():
    digest = Digest()
    digest.add(states(pb.TableState(table="a", sequence=1)))
    digest.add(states(pb.TableState(table="a", sequence=2, last_result=pb.RoundResult(round="r"))))
    assert list(digest.take(10).states) == [pb.TableState(table="a", sequence=2)]
    assert digest.take(10) == pb.WatchTablesResponse()


def test_a_halt_goes_first_and_busy_tables_starve_no_other():
    digest = Digest()
    digest.add(states(*(pb.TableState(table=name) for name in "abcd")))
    digest.add(states(pb.TableState(table="e", halt=pb.Halt(code="misread"))))
    assert [state.table for state in digest.take(3).states] == ["e", "a", "b"]
    digest.add(states(*(pb.TableState(table=name) for name in "abcd")))
    assert [state.table for state in digest.take(3).states] == ["c", "d", "a"]


def test_only_the_latest_notable_events_are_kept():
    digest = Digest()
    slip, card = pb.Event(irregularity=pb.Irregularity(code="overdraw")), pb.Event(card_dealt=pb.CardDealt())
    slips = [pb.Update(sequence=number, events=[card, slip]) for number in range(MAX_UPDATES + 5)]
    digest.add(pb.WatchTablesResponse(updates=[*slips, pb.Update(events=[card])]))
    kept = digest.take(1).updates
    assert [update.sequence for update in kept] == list(range(5, MAX_UPDATES + 5))
    assert all(list(update.events) == [slip] for update in kept)
