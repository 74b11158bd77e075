"""Every RPC against every role. The rules are stated here a second time, on purpose."""

import grpc
import pytest

from cutcard import v1 as pb
from cutcard.api.server import RPCS
from tests.rig import METHODS, TABLE, Remote, reason_of, refused, rig

ROLES = ("gateway", "dealer", "supervisor", "auditor", "agent")
PEOPLE = "gateway dealer supervisor auditor"
ALLOWED = {
    "LocateTables": f"{PEOPLE} agent",
    **dict.fromkeys(["GetCaller", "ListTables", "GetTable", "WatchTable", "WatchTables"], PEOPLE),
    **dict.fromkeys(["TakeSeat", "LeaveSeat", "Ready", "RegisterPlayer", "GetBalance"], "gateway"),
    **dict.fromkeys(["WatchGame", "RegisterPlayers"], "gateway"),
    **dict.fromkeys(["BlockPlayer", "SetPlayerLimits", "GetPlayerRestrictions"], "gateway"),
    **dict.fromkeys(["PlaceBet", "CancelBet", "AnswerOffer", "Decide"], "gateway dealer"),
    **dict.fromkeys(["SignIn", "ChangeShoe", "Act"], "dealer"),
    **dict.fromkeys(["Rule", "PreviewRuling"], "supervisor"),
    **dict.fromkeys(["SearchRounds", "GetRound", "GetProof", "GetReport"], "supervisor auditor"),
    **dict.fromkeys(["ListRulings", "ListIncidents"], "supervisor auditor"),
    **dict.fromkeys(["DecideAhead", "Tip"], "gateway"),
    "GetRules": PEOPLE,
    "GetPositions": "gateway supervisor",
    "GetStatement": "supervisor auditor",
    "GetConsistencyProof": "supervisor auditor",
    "GetHandHistory": "gateway",
    "ListParkedTransfers": "gateway supervisor auditor",
    "SignOut": "dealer supervisor",
    "ErasePlayer": "gateway supervisor",
    "StreamCommands": "gateway dealer supervisor",
    "Feed": "agent",
}
# Only a simulated store serves these, and tests/sim walks them.
ELSEWHERE = {"cutcard.v1.PracticeService"}


def methods_in_the_protos():
    files = {getattr(pb, name).DESCRIPTOR.file for name in dir(pb) if name.endswith("Response")}
    services = [service for file in files for service in file.services_by_name.values()]
    return {f"{s.full_name}/{m.name}" for s in services if s.full_name not in ELSEWHERE for m in s.methods}


def token_for(r, role):
    return r.service.issue(f"{role}-1", pb.Role.Value(f"ROLE_{role.upper()}"))


async def outcome(r, method, token):
    """The reason for which an empty request is refused, or "OK"."""
    rpc = METHODS[method]
    request = rpc.request_type()
    call = r.call(method, iter([request]) if rpc.streams_requests else request, token=token)
    try:
        await (call.read() if rpc.streams_responses else call)
    except grpc.aio.AioRpcError as error:
        return reason_of(error)
    return "OK"


def test_every_rpc_of_the_protos_has_a_rule():
    assert methods_in_the_protos() == {rpc.method for rpc in RPCS}
    assert set(ALLOWED) == set(METHODS)


async def test_every_rpc_with_every_role_and_with_no_token(tmp_path):
    async with rig(tmp_path, security={"tokens": True}) as r:
        tokens = {role: token_for(r, role) for role in ROLES}
        for method, allowed in ALLOWED.items():
            outcomes = {role: await outcome(r, method, tokens[role]) for role in ROLES}
            assert {role for role in ROLES if outcomes[role] != "FORBIDDEN"} == set(allowed.split()), method
            assert not {"INTERNAL", "BAD_TOKEN", None} & set(outcomes.values()), method
            assert await outcome(r, method, None) == "BAD_TOKEN", method


async def test_a_streamed_command_needs_the_role_of_its_own_rpc(tmp_path):
    fields = pb.Command.DESCRIPTOR.oneofs_by_name["kind"].fields
    commands = [pb.Command(**{field.name: {"table": TABLE, "request_id": field.name}}) for field in fields]
    async with rig(tmp_path, security={"tokens": True}) as r:
        for role in ALLOWED["StreamCommands"].split():
            sent = iter([pb.StreamCommandsRequest(commands=commands)])
            stream = r.call("StreamCommands", sent, token=token_for(r, role))
            answers = [answer async for batch in stream for answer in batch.answers]
            assert {a.request_id for a in answers if a.refusal.reason != pb.REASON_FORBIDDEN} == {
                field.name
                for field in fields
                if role in ALLOWED[field.message_type.name.removesuffix("Request")].split()
            }


async def test_with_no_tokens_asked_for_a_token_still_binds(tmp_path):
    async with rig(tmp_path) as r:
        assert (await r.call("GetCaller")).role == pb.ROLE_LOCAL
        assert await outcome(r, "Rule", token_for(r, "dealer")) == "FORBIDDEN"
        assert await outcome(r, "GetCaller", "cut_made_up") == "BAD_TOKEN"


async def test_the_journal_names_the_caller_whatever_the_request_claims(tmp_path):
    async with rig(tmp_path, security={"tokens": True}) as r:
        await r.call("SignIn", dealer="someone-else", token=token_for(r, "dealer"))
        async with Remote(r.service.address, token_for(r, "supervisor")) as pit:
            await pit.rule(supervisor="someone-else", pause={})
        _, signed_in, ruled = (
            pb.Record.FromString(row.record).input for row in r.service.node.store.rows(TABLE)
        )
        assert signed_in.caller == signed_in.command.sign_in.dealer == "dealer-1"
        assert ruled.caller == ruled.command.rule.ruling.supervisor == "supervisor-1"


@pytest.mark.parametrize("dealer_entry", [True, False])
async def test_only_a_dealer_enters_bets_and_only_where_the_table_allows_it(tmp_path, dealer_entry):
    async with rig(tmp_path, defaults={"dealer_entry": dealer_entry}) as r:
        await r.open_table()
        assert reason_of(await refused(r.bet(by_dealer=True, token=token_for(r, "gateway")))) == "FORBIDDEN"
        entering = r.bet(player="", token=token_for(r, "dealer"))
        if dealer_entry:
            assert [event.wager.by_dealer for event in (await entering).events if event.HasField("wager")][-1]
        else:
            assert reason_of(await refused(entering)) == "FORBIDDEN"
