"""What each caller sees: no one else's identity, and nothing that depends on the hole card."""

import random
import re

import pytest
from structlog.testing import capture_logs

from cutcard import v1 as pb
from cutcard.api.access import views
from cutcard.api.access.audiences import ALL, DEALERS, FIELDS, OWNER, Audience, audience_of
from cutcard.api.access.views import Viewer, fields_within
from cutcard.blackjack.rules.cards import DECK
from cutcard.runtime.runner.committed import Committed
from tests.rig import TABLE, reason_of, refused, rig

ROLES = (pb.ROLE_GATEWAY, pb.ROLE_DEALER, pb.ROLE_SUPERVISOR, pb.ROLE_AUDITOR)


async def everything_seen(r, token, player=""):
    state = await r.state(token=token, player=player)
    stream = r.call("WatchTable", after_sequence=0, token=token, player=player)
    updates = [(await stream.read()).update for _ in range(state.sequence)]
    stream.cancel()
    assert [update.sequence for update in updates] == list(range(1, state.sequence + 1))
    return "".join(map(str, [state, *updates]))


async def test_a_caller_sees_only_its_own_players(tmp_path):
    async with rig(tmp_path) as r:
        north, south = (r.service.issue(name, pb.ROLE_GATEWAY) for name in ("north", "south"))
        round_id = await r.open_table()
        for seat, (token, player) in enumerate([(north, "p-one"), (north, "p-two"), (south, "p-three")], 1):
            await r.bet(seat, player=player, token=token)
        await refused(r.bet(2, amount=1, player="p-two", token=north))
        for token, player in ((south, "p-one"), (south, "north:p-one"), (north, "p-two")):
            stealing = r.call("CancelBet", round=round_id, seat=1, player=player, token=token)
            assert reason_of(await refused(stealing)) == "NOT_YOUR_SEAT"
        await r.rule(halt={})
        await r.rule(void_round={})

        async def names(token, player=""):
            return set(re.findall(r'player: "(.*)"', await everything_seen(r, token, player)))

        assert await names(north) == {"p-one", "p-two"}
        assert await names(north, "p-two") == {"p-two"}
        assert await names(r.service.issue("dealer-1", pb.ROLE_DEALER)) == set()
        assert await names(None) >= {"north:p-one", "north:p-two", "south:p-three"}
        for_one = await everything_seen(r, north, "p-one")
        assert not re.search("p-two|p-three|north|south|refused|ruling_made|the test says so", for_one)


SENT = fields_within(pb.Update.DESCRIPTOR) | fields_within(pb.TableState.DESCRIPTOR)
VIEWERS = [
    Viewer(pit=True),
    Viewer(dealer=True, name="d", prefixes=("d:",)),
    Viewer(name="north", prefixes=("north:",)),
]


def test_every_field_that_could_be_sent_has_one_stated_audience():
    listed = [
        f"{message}.{name}"
        for message, audiences in FIELDS.items()
        for names in audiences.values()
        for name in names.split()
    ]
    worded = [field for field in SENT if not field.name.endswith("_phrase")]
    reachable = [f"{field.containing_type.name}.{field.name}" for field in worded]
    assert set(reachable) - set(listed) == set(), "say in api/access/audiences.py who may see these"
    assert sorted(listed) == sorted(reachable)
    assert all("player" in audiences[OWNER].split() for audiences in FIELDS.values() if OWNER in audiences)


def filled(message, above=()):
    """Sets every field, at every depth. Of a oneof, the last stays."""
    for field in message.DESCRIPTOR.fields:
        value, inner = getattr(message, field.name), field.message_type
        if inner and (inner.GetOptions().map_entry or inner in above):
            continue
        if inner:
            part = value.add() if field.is_repeated else value
            part.SetInParent()
            filled(part, (*above, inner))
        elif field.is_repeated:
            value.append("text" if field.type == field.TYPE_STRING else 1)
        else:
            setattr(message, field.name, "north:p" if isinstance(value, str) else type(value)(1))
    return message


EVENTS = [pb.Event(**{f.name: filled(getattr(pb.Event(), f.name))}) for f in pb.Event.DESCRIPTOR.fields]
STATE = filled(pb.TableState())


def fields_in(*messages):
    found = set()
    for field, value in (pair for message in messages for pair in message.ListFields()):
        found.add(f"{field.containing_type.name}.{field.name}")
        if field.message_type:
            found |= fields_in(*(value if field.is_repeated else [value]))
    return found


def sent_to(viewer):
    return fields_in(viewer.update(Committed(TABLE, 1, 1, "north", EVENTS, "signed")), viewer.state(STATE))


def test_the_pit_is_sent_every_kind_of_event_and_every_field_of_the_state():
    assert list(Viewer(pit=True).update(Committed(TABLE, 1, 0, "", EVENTS, "")).events) == EVENTS
    assert Viewer(pit=True).state(STATE) == STATE


def test_each_viewer_is_sent_only_the_fields_of_its_audiences():
    def audiences(viewer):
        return {audience_of(*name.split(".")) for name in sent_to(viewer)}

    assert [audiences(viewer) for viewer in VIEWERS] == [set(Audience), {ALL, DEALERS}, {ALL, OWNER}]
    assert audiences(Viewer(name="south", prefixes=("south:",))) == {ALL}


@pytest.mark.parametrize("name", ["Hand.cards", "Rules.decks", "Payout.amount", "Event.peeked", "Halt.text"])
def test_a_field_that_is_not_listed_is_sent_to_no_one(name, monkeypatch, request):
    assert all(name in sent_to(viewer) for viewer in VIEWERS)
    message, field = name.split(".")
    monkeypatch.setitem(FIELDS[message], ALL, " ".join(set(FIELDS[message][ALL].split()) - {field}))
    views._cuts.cache_clear()
    request.addfinalizer(views._cuts.cache_clear)
    assert not any(name in sent_to(viewer) for viewer in VIEWERS)


def test_a_field_that_a_later_release_journaled_is_sent_to_no_one():
    field_1000 = b"\xc2\x3e\x06secret"
    event = pb.Event(card_dealt={"after": pb.Hand.FromString(field_1000)})
    assert b"secret" in event.SerializeToString()
    for viewer in VIEWERS:
        assert b"secret" not in viewer.update(Committed(TABLE, 1, 0, "", [event], "")).SerializeToString()


async def seen_before_the_reveal(directory, rules, cards, secret):
    """All that clients, the log and /metrics show of a round with a slip and a halt, times and ids aside."""
    directory.mkdir()
    with capture_logs() as logs:
        async with rig(directory, grace_ms=0, defaults={"rules": rules}) as r:
            await r.open_table()
            await r.bet(perfect_pairs=100, twenty_one_plus_three=100)
            await r.act("close_betting")
            await r.deal(r.reader, f"{cards} {secret[0]}")
            if (await r.state()).due.kind == pb.DUE_KIND_OFFERS:
                await r.act("peek")
                await r.act("close_offers")
            if (await r.state()).due.kind == pb.DUE_KIND_PEEK:
                await r.act("peek")
            await r.deal(r.reader, secret[1])
            await r.act("call_supervisor")
            await r.deal(r.reader, secret[2])
            preview = pb.Ruling(supervisor="supervisor-1", reason="why", void_round={})
            seen = [str(await r.call("PreviewRuling", ruling=preview))]
            seen += [await everything_seen(r, r.service.issue(f"role-{role}", role)) for role in ROLES]
            noisy = re.compile("process_|_seconds|disk_|grpc_|software_")
            seen.append(str({name: n for name, n in (await r.metrics()).items() if not noisy.search(name)}))
            random_part = (await r.state()).round.split("-")[1]
    seen += [str(line) for line in logs if line["event"] != "reader up"]
    return re.sub(rf"(_ms: \d+|(checkpoint|key|lineage|config): .*|{random_part})", "", "\n".join(seen))


async def test_nothing_shown_before_the_reveal_depends_on_a_secret_card(tmp_path):
    rng = random.Random(5)
    # None of these makes blackjack, which a peek may tell.
    secret_cards = [card for card in DECK if card[0] in "23456789"]
    for case, up_card in enumerate(["As", "Kd", "6c", "Ah"]):
        rules = {
            "preset": rng.choice(["live", "american", "live_surrender"]),
            "stray_card": ("burn", "next_card")[case % 2],
        }
        cards = f"{rng.choice(secret_cards)} {up_card} {rng.choice(secret_cards)}"
        one, other = [
            await seen_before_the_reveal(
                tmp_path / f"{case}-{run}", rules, cards, rng.sample(secret_cards, 3)
            )
            for run in range(2)
        ]
        assert "face_down: true" in one
        assert one == other
