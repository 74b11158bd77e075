"""Real processes take up a release's stores, and finish the rounds that it left open.

At table bj1 the dealer shows 6d, with Ts face down. Ann has split 8h 8d, Bob has Ah Kc and Cat has Th 7c.
Ann's next cards, 3c and Kh, are only in the agent's spool. At table pit, Dan's win of 20.00 is parked.

Since the first release there is more. The shoes and spools are sealed, Fay has bet behind Ann, and Cat has
decided ahead. At table pit, the void of a round in which Ann lost 60.00 waits for a second supervisor.
At table crowd, Ivy's win of 20.00 is parked, and the common hand is Th 4s against 9d, with 8c face down.
Gus has chosen to hit and Hal to stand, and Dan has yet to decide.
"""

import csv
import json
import socket
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from types import SimpleNamespace

import pytest

from cutcard import v1 as pb
from cutcard.client import Client, Refused
from tests.releases.frozen import FIRST, stored
from tests.releases.names import metrics_of
from tests.releases.printed import assert_prints_the_same, differences, shape
from tests.releases.running import PATIENCE_S, WALLETS, outbox_holds, page, until

BALANCES = {
    "fcc1a28": {"ann": 998_150, "bob": 1_000_896, "cat": 998_300, "dan": 999_000},
    "0.2.0": {"ann": 994_800, "bob": 1_001_396, "cat": 998_300, "dan": 998_700}
    | {"fay": 1_002_352, "gus": 999_000, "hal": 999_500, "ivy": 999_000},
}
SOUTH = ("fay", "gus", "hal", "ivy")
BARCODES = {"9s": "1090", "2c": "3020"}
PAGES = ("/", "/dealer?table=bj1", "/pit", "/recall")


@asynccontextmanager
async def serving(site):
    """The service, with a client for each token that the release made."""
    with site.served() as service:
        async with AsyncExitStack() as stack:
            clients = {
                file.stem: await stack.enter_async_context(Client(service.listen, site.token(file.stem)))
                for file in site.path.glob("*.token")
            }
            yield SimpleNamespace(**vars(service), **clients)


@contextmanager
def agent(site, service, table, protocol, *flags):
    """Runs the agent on the release's spool. Gives a function that has the reader send codes."""
    with socket.create_server(("127.0.0.1", 0)) as port:
        port.settimeout(PATIENCE_S)
        line = (
            f"agent {table} {protocol} socket://127.0.0.1:{port.getsockname()[1]} {' '.join(flags)}"
            f" --spool=spool --server={service.listen} --token-file=shoes.token"
            f" {'--sealing-key=agent.key' * site.has('agent.key')}"
        )
        with site.running(f"agent-{table}", line, "connected"), port.accept()[0] as reader:
            yield lambda *codes: reader.sendall("".join(f"{code}\r\n" for code in codes).encode())


def gateway(service, player):
    return service.south if player in SOUTH else service.studio


async def seen(service, table, condition, what):
    async def look():
        state = await service.sam.table(table)
        return state if condition(state) else None

    return await until(look, what)


async def due(service, table, kind):
    return (await seen(service, table, lambda state: state.due.kind == kind, pb.DueKind.Name(kind))).due


async def decide(service, table, player, choice):
    prompt = (await due(service, table, pb.DUE_KIND_DECISION)).prompt
    await gateway(service, player).decide(table, prompt, player, choice)


async def act(service, table, kind, act):
    await service.maria.act(table, (await due(service, table, kind)).round, act)


async def rule(client, table, **kind):
    await client.rule(table, pb.Ruling(reason="Checked after the upgrade", **kind))


async def resume(service, table):
    """An agent that starts cannot know that no card went by."""
    state = await seen(service, table, lambda state: state.halt.code and state.reader_up, "the spool")
    assert state.halt.code == "reader_gap"
    await rule(service.sam, table, resume={})
    return state


async def assert_has_paid(service, release, paid):
    now = {player: await gateway(service, player).balance(player, "EUR") for player in BALANCES[release]}
    assert now == {player: balance + paid.get(player, 0) for player, balance in BALANCES[release].items()}


def payouts(result):
    return [
        (seat.player, each.wager.kind, each.wager.amount, each.outcome, each.amount)
        for seat in result.seats
        for each in seat.payouts
    ]


async def finish_bj1(release, site, service):
    """Gives what each player's balance gains."""
    with agent(site, service, "bj1", "barcode") as send:
        state = await resume(service, "bj1")
        assert [list(hand.cards) for hand in state.seats[0].hands] == [["8h", "3c"], ["8d", "Kh"]]
        await decide(service, "bj1", "ann", pb.CHOICE_DOUBLE)
        await due(service, "bj1", pb.DUE_KIND_CARD)
        send(BARCODES["9s"])
        await decide(service, "bj1", "ann", pb.CHOICE_STAND)
        if release == FIRST:
            await decide(service, "bj1", "cat", pb.CHOICE_STAND)
        await act(service, "bj1", pb.DUE_KIND_REVEAL, pb.ACT_REVEAL)
        await due(service, "bj1", pb.DUE_KIND_CARD)
        send(BARCODES["2c"])
        await act(service, "bj1", pb.DUE_KIND_END, pb.ACT_END)
    result = (await service.sam.table("bj1")).last_result
    assert (result.round, list(result.dealer_hand.cards)) == (state.round, ["6d", "Ts", "2c"])
    assert sorted(payouts(result)) == [
        ("studio:ann", pb.WAGER_KIND_BET, 1000, pb.OUTCOME_WIN, 2000),
        ("studio:ann", pb.WAGER_KIND_DOUBLE, 1000, pb.OUTCOME_WIN, 2000),
        ("studio:ann", pb.WAGER_KIND_SPLIT, 1000, pb.OUTCOME_PUSH, 1000),
        ("studio:ann", pb.WAGER_KIND_PERFECT_PAIRS, 100, pb.OUTCOME_WIN, 1300),
        ("studio:bob", pb.WAGER_KIND_BET, 505, pb.OUTCOME_BLACKJACK, 1262),
        ("studio:cat", pb.WAGER_KIND_BET, 700, pb.OUTCOME_LOSE, 0),
    ]
    return {"ann": 6300 - 1000, "bob": 1262, "fay": 2000 - 400}


async def finish_the_common_hand(site, service):
    rows = csv.DictReader((site.path / "cards.csv").read_text().splitlines())
    tags = {row["card"]: row["code"] for row in rows if row["deck"] == "0"}
    with agent(site, service, "crowd", "rfid", "--card-table=cards.csv") as send:
        await resume(service, "crowd")
        await decide(service, "crowd", "dan", pb.CHOICE_HIT)
        # The release marked this very 4s as out, so it is not dealt again.
        send(tags["4s"], tags["6h"])
        for player in ("gus", "dan"):
            await decide(service, "crowd", player, pb.CHOICE_STAND)
        await act(service, "crowd", pb.DUE_KIND_REVEAL, pb.ACT_REVEAL)
        await act(service, "crowd", pb.DUE_KIND_END, pb.ACT_END)
    assert list((await service.sam.table("crowd")).last_result.common.cards) == ["Th", "4s", "6h"]
    return {"gus": 2000, "dan": 600}


async def approve_the_void(service):
    await rule(service.sue, "pit", approve={"proposal": (await service.sam.table("pit")).proposal.id})
    return {"ann": 6000}


def assert_calls_wallets_as_the_release_did(site, service):
    """Each call has the release's headers and fields, and the parked win goes out as it did then."""

    def request(call):
        return {"headers": shape(call["headers"]), "fields": shape(json.loads(call["body"]))}

    for protocol, relay in service.relays.items():
        calls = [json.loads(line) for line in (site.path / f"{protocol}.jsonl").read_text().splitlines()]
        by_path = {call["path"]: request(call) for call in calls}
        for call in relay.heard:
            assert list(differences(by_path[call["path"]], request(call))) == []
        parked = json.loads([call for call in calls if call["staged"]][-1]["body"])
        parked.pop("request_uuid", None)
        assert any(not list(differences(parked, json.loads(call["body"]))) for call in relay.heard)


def checks(release, name, site):
    """The command lines with which an auditor would check the store now."""
    verify = "audit verify --data STORE --key=first.pub --checkpoint=checkpoints.txt"
    if release == FIRST:
        return [verify, f"audit reconcile hub88.csv --data STORE {site.unsealing}"]
    origins = " ".join(f"--origin {origin}" for origin in (site.path / "origins.txt").read_text().split())
    operators = {"hub88": "north" if name == "sqlite" else "default", "betwin": "south"}
    return [
        f"{verify} {site.unsealing} --witness witness.pub {origins}",
        f"{verify} {site.unsealing} --from-checkpoint verified.txt",
        *(
            f"audit reconcile {p}.csv --data STORE {site.unsealing} --operator {operators[p]}"
            for p in operators
        ),
    ]


@pytest.mark.parametrize("name", ["sqlite", "postgres"])
async def test_the_open_rounds_are_finished_and_paid(release, unpack, name):
    site = unpack(name)
    if (release, name) == (FIRST, "postgres"):
        # Sealing is turned on in mid-round.
        config = site.path / "cutcard.toml"
        config.write_text(f'sealing_key = "store.key"\n{config.read_text()}')
        site.run("key create --sealing agent.key")
    async with serving(site) as service:
        state = await service.sam.table("bj1")
        assert not state.HasField("halt")
        assert (state.due.kind, state.due.seat) == (pb.DUE_KIND_CARD, 1)
        await assert_has_paid(service, release, {})
        for path in ("/healthz", "/readyz"):
            page(service.metrics, path)
        with pytest.raises(Refused) as refused:
            await service.former.caller()
        assert refused.value.reason == pb.REASON_BAD_TOKEN
        assert not await service.studio.erase_player("eve")

        paid = Counter(dan=2000, ivy=2000)
        if release != FIRST:
            if name == "sqlite":
                assert_prints_the_same(release, "served", site, service.listen)
            assert all("<html" in page(service.http, path) for path in PAGES)
            again = await service.studio.place_bet("bj1", state.round, 2, "bob", 505, request_id="bobs-bet")
            assert again.sequence < state.sequence
            paid.update(await finish_the_common_hand(site, service))
            paid.update(await approve_the_void(service))
        paid.update(await finish_bj1(release, site, service))
        for parked in await service.sam.parked_transfers():
            await rule(service.sam, parked.table, resolve_transfer={"transfer": parked.transfer.id})
        await outbox_holds(service, 0)
        await assert_has_paid(service, release, paid)
        metrics = metrics_of(page(service.metrics, "/metrics"))
        assert set(stored(release, f"printed/{name}/metrics.json")) - metrics == set()
    if release != FIRST:
        assert_calls_wallets_as_the_release_did(site, service)
    statements = site.run(*(f"wallet statement --data {WALLETS[each][0]}" for each in site.protocols))
    for protocol, statement in zip(site.protocols, statements, strict=True):
        (site.path / f"{protocol}.csv").write_text(statement)
    site.run(*checks(release, name, site))


async def test_the_backup_is_restored_and_its_open_round_refunded(release, unpack):
    site = unpack("sqlite")
    site.data = "restored"
    site.run("audit restore --data=backup --out STORE")
    async with serving(site) as service:
        assert (await service.sam.table("bj1")).halt.code == "restored"
        owed = await service.sam.parked_transfers()
        assert len(owed) == len(site.protocols)
        await rule(service.sam, "bj1", void_round={})
        refunds = await service.sam.parked_transfers("bj1")
        assert {each.cause for each in (*owed, *refunds)} == {"HELD"}
        await outbox_holds(service, len(owed) + len(refunds))
        for each in refunds:
            await rule(service.sam, "bj1", resolve_transfer={"transfer": each.transfer.id})
        await outbox_holds(service, len(owed))
        await assert_has_paid(service, release, {"ann": 2100, "bob": 505, "cat": 700, "fay": 800})
        assert await service.sam.parked_transfers() == owed
    site.run(f"audit verify --data STORE --key=first.pub --checkpoint=checkpoints.txt {site.unsealing}")
