"""Real processes take up a release's stores, and finish the round that it left open.

At table bj1 the dealer shows 6d, with Ts face down. Ann has split 8h 8d, Bob has Ah Kc and Cat has Th 7c.
Ann's next cards, 3c and Kh, are only in the agent's spool. At table pit, Dan's win of 20.00 is parked.
"""

import asyncio
import json
import socket
import time
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from types import SimpleNamespace

import pytest

from cutcard import v1 as pb
from cutcard.client import Client, Refused
from cutcard.journal import sealing_setup
from tests.releases.frozen import PATIENCE_S, metrics_of, page, stored

BALANCES = {"ann": 998_150, "bob": 1_000_896, "cat": 998_300, "dan": 999_000}
BARCODES = {"9s": b"1090\r\n", "2c": b"3020\r\n"}


async def until(look, what):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := await look()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        await asyncio.sleep(0.01)
    return found


@asynccontextmanager
async def serving(site):
    """The service's addresses, and a client for each token that the release made."""
    with site.served() as addresses:
        async with AsyncExitStack() as stack:
            names = {"gateway": "studio", "dealer": "maria", "pit": "sam", "revoked": "former"}
            clients = {
                role: await stack.enter_async_context(Client(addresses["listen"], site.token(name)))
                for role, name in names.items()
            }
            yield SimpleNamespace(listen=addresses["listen"], metrics=addresses["metrics"], **clients)


@contextmanager
def agent(site, service, *more):
    """Runs the agent on the release's spool. Gives the reader's end of its port."""
    (site.path / "agent.token").write_text(site.token("shoes"))
    with socket.create_server(("127.0.0.1", 0)) as port:
        port.settimeout(PATIENCE_S)
        reader = ["barcode", f"socket://127.0.0.1:{port.getsockname()[1]}"]
        flags = ["--spool=spool", f"--server={service.listen}", "--token-file=agent.token", *more]
        with site.running("agent", "bj1", *reader, *flags, ready="connected"), port.accept()[0] as line:
            yield line


async def seen(service, condition, what):
    async def look():
        state = await service.pit.table("bj1")
        return state if condition(state) else None

    return await until(look, what)


async def due(service, kind):
    return (await seen(service, lambda state: state.due.kind == kind, pb.DueKind.Name(kind))).due


async def decide(service, player, choice):
    await service.gateway.decide("bj1", (await due(service, pb.DUE_KIND_DECISION)).prompt, player, choice)


async def draw(service, reader, card):
    await due(service, pb.DUE_KIND_CARD)
    reader.sendall(BARCODES[card])


async def act(service, kind, act):
    await service.dealer.act("bj1", (await due(service, kind)).round, act)


async def rule(service, table, **kind):
    await service.pit.rule(table, pb.Ruling(reason="Checked after the upgrade", **kind))


async def balances(service):
    return {player: await service.gateway.balance(player, "EUR") for player in BALANCES}


async def outbox_holds(service, transfers):
    async def look():
        return f"\ncutcard_outbox_depth {transfers}.0\n" in page(service.metrics, "/metrics")

    await until(look, f"an outbox of {transfers}")


def payouts(result):
    return [
        (seat.player, each.wager.kind, each.wager.amount, each.outcome, each.amount)
        for seat in result.seats
        for each in seat.payouts
    ]


def assert_verifies(site):
    verify = ["audit", "verify", "--data", site.data, "--key=first.pub", "--checkpoint=checkpoints.txt"]
    assert json.loads(site.run(*verify, "--json"))["ok"]


@pytest.mark.parametrize(("name", "sealed"), [("sqlite", False), ("postgres", True)])
async def test_the_open_round_is_finished_and_paid(unpack, name, sealed):
    site = unpack(name)
    store_key, agent_key = ["--sealing-key=store.key"] * sealed, ["--sealing-key=agent.key"] * sealed
    if sealed:
        config = site.path / "cutcard.toml"
        config.write_text(f'sealing_key = "store.key"\n{config.read_text()}')
        sealing_setup.create(site.path / "agent.key")
    async with serving(site) as service:
        state = await service.pit.table("bj1")
        assert not state.HasField("halt")
        assert (state.due.kind, state.due.seat) == (pb.DUE_KIND_CARD, 1)
        assert await balances(service) == BALANCES
        for path in ("/healthz", "/readyz"):
            page(service.metrics, path)
        with pytest.raises(Refused) as refused:
            await service.revoked.caller()
        assert refused.value.reason == pb.REASON_BAD_TOKEN
        assert not await service.gateway.erase_player("eve")

        with agent(site, service, *agent_key) as reader:
            # An agent that starts cannot know that no card went by.
            state = await seen(service, lambda state: state.halt.code and state.reader_up, "the spool")
            assert state.halt.code == "reader_gap"
            assert [list(hand.cards) for hand in state.seats[0].hands] == [["8h", "3c"], ["8d", "Kh"]]
            await rule(service, "bj1", resume={})
            await decide(service, "ann", pb.CHOICE_DOUBLE)
            await draw(service, reader, "9s")
            await decide(service, "ann", pb.CHOICE_STAND)
            await decide(service, "cat", pb.CHOICE_STAND)
            await act(service, pb.DUE_KIND_REVEAL, pb.ACT_REVEAL)
            await draw(service, reader, "2c")
            await act(service, pb.DUE_KIND_END, pb.ACT_END)
            result = (await service.pit.table("bj1")).last_result

        assert (result.round, list(result.dealer_hand.cards)) == (state.round, ["6d", "Ts", "2c"])
        assert sorted(payouts(result)) == [
            ("studio:ann", pb.WAGER_KIND_BET, 1000, pb.OUTCOME_WIN, 2000),
            ("studio:ann", pb.WAGER_KIND_DOUBLE, 1000, pb.OUTCOME_WIN, 2000),
            ("studio:ann", pb.WAGER_KIND_SPLIT, 1000, pb.OUTCOME_PUSH, 1000),
            ("studio:ann", pb.WAGER_KIND_PERFECT_PAIRS, 100, pb.OUTCOME_WIN, 1300),
            ("studio:bob", pb.WAGER_KIND_BET, 505, pb.OUTCOME_BLACKJACK, 1262),
            ("studio:cat", pb.WAGER_KIND_BET, 700, pb.OUTCOME_LOSE, 0),
        ]
        [parked] = await service.pit.parked_transfers()
        await rule(service, "pit", resolve_transfer={"transfer": parked.transfer.id})
        await outbox_holds(service, 0)
        metrics = metrics_of(page(service.metrics, "/metrics"))
        assert set(stored(f"printed/{name}/metrics.json")) - metrics == set()
        assert await balances(service) == {
            "ann": 1_003_450,
            "bob": 1_002_158,
            "cat": 998_300,
            "dan": 1_001_000,
        }
    assert_verifies(site)
    (site.path / "statement.csv").write_text(site.run("wallet", "statement"))
    site.run("audit", "reconcile", "statement.csv", "--data", site.data, *store_key)


async def test_the_backup_is_restored_and_its_open_round_refunded(unpack):
    site = unpack("sqlite")
    site.data = "restored"
    site.run("audit", "restore", "--data=backup", "--out", site.data)
    async with serving(site) as service:
        assert (await service.pit.table("bj1")).halt.code == "restored"
        [owed] = await service.pit.parked_transfers()
        await rule(service, "bj1", void_round={})
        refunds = [each for each in await service.pit.parked_transfers() if each != owed]
        assert {each.cause for each in (owed, *refunds)} == {"HELD"}
        await outbox_holds(service, 1 + len(refunds))
        for each in refunds:
            await rule(service, "bj1", resolve_transfer={"transfer": each.transfer.id})
        await outbox_holds(service, 1)
        assert await balances(service) == {"ann": 1_000_250, "bob": 1_001_401, "cat": 999_000, "dan": 999_000}
        assert len(await service.pit.parked_transfers()) == 1
    assert_verifies(site)
