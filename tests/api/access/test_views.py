"""What each caller sees: no one else's identity, and nothing that depends on the hole card."""

import random
import re

from structlog.testing import capture_logs

from cutcard import v1 as pb
from cutcard.api.access.views import Viewer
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


def test_the_pit_is_sent_every_kind_of_event_and_every_field_of_the_state():
    events = [pb.Event(**{field.name: {}}) for field in pb.Event.DESCRIPTOR.fields]
    assert list(Viewer(pit=True).update(Committed(TABLE, 1, 0, "", events, "")).events) == events
    state = pb.TableState()
    for field in state.DESCRIPTOR.fields:
        if field.message_type:
            getattr(state, field.name).add() if field.is_repeated else getattr(
                state, field.name
            ).SetInParent()
        else:
            setattr(state, field.name, type(field.default_value)(1))
    assert Viewer(pit=True).state(state) == state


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
            noisy = re.compile("process_|_seconds|disk_|grpc_")
            seen.append(str({name: n for name, n in (await r.metrics()).items() if not noisy.search(name)}))
            lineage = r.service.node.store.info.lineage
    seen += [str(line) for line in logs if line["event"] != "reader up"]
    return re.sub(r"(_ms: \d+|checkpoint: .*|key: .*)", "", "\n".join(seen)).replace(lineage, "")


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
