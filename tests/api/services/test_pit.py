"""PitService on a real service: what it offers each caller, past incidents, and removed tables."""

from cutcard import v1 as pb
from cutcard.runtime.hosting import hosted_tables
from cutcard.wallet.protocols.rsa_keys import make_key
from cutcard.wallet.reference.server import ReferenceWallet
from tests.api.access.test_tokens import token
from tests.rig import TABLE, kinds, reason_of, refused, rig, until

TWO_PEOPLE = {"limits": {"EUR": {"min_bet": 100, "max_bet": 5000, "second_supervisor_above": 500}}}


async def test_a_removed_tables_round_is_voided_by_two_people_and_the_wallet_hears(tmp_path, monkeypatch):
    monkeypatch.setattr(hosted_tables, "_TAKEN_UP_S", 0.5)
    make_key(key := tmp_path / "wallet.pem")
    async with ReferenceWallet(key, opening_balance=100) as wallet:
        config = {
            "wallet": {"url": wallet.url, "key": str(key), "timeout_ms": 30_000},
            "defaults": TWO_PEOPLE,
        }

        async def balance_is(amount):
            async def reached():
                return (await r.call("GetBalance", player="p1", currency="EUR")).balance == amount

            await until(reached, f"a balance of {amount}")

        async with rig(tmp_path, **config) as r:
            await r.open_table()
            await r.call("RegisterPlayer", player="p1", wallet_token="good")
            await r.bet()
            await r.act("close_betting")
            await r.due(pb.DUE_KIND_CARD)
            await r.deal(r.reader, "Ts 9d Kh 8c")
            await r.decide("stand")
            await r.act("reveal")
            await r.act("end")
            round = (await r.state()).last_result.round
            await balance_is(11_000)

        async with rig(tmp_path, **config, tables={"other": {}}) as r:
            node = r.service.node
            await until(lambda: not node.knows(TABLE), "the table to be let go")
            head = node.store.head(TABLE)
            void = pb.Ruling(supervisor="supervisor-1", reason="why", void_settled={"round": round})
            assert (await r.call("PreviewRuling", ruling=void)).effect.needs_second_supervisor
            assert reason_of(await refused(r.rule(open={}))) == "UNKNOWN_TABLE"
            assert node.store.head(TABLE) == head

            await r.call("Rule", ruling=void)
            await until(lambda: not node.knows(TABLE), "the table to be let go again")
            [proposal] = (await r.call("ListRulings", round=round)).proposals
            await r.rule(supervisor="supervisor-2", approve={"proposal": proposal.id})
            await balance_is(10_000)
            told = await r.call("GetRound", round=round)
            assert (told.result.void, told.check.verified) == (True, True)
            assert not (await r.call("ListRulings", round=round)).options


async def test_each_token_is_told_only_of_its_own_tables_and_offered_only_what_it_may_do(tmp_path):
    async with rig(tmp_path, security={"tokens": True}, tables={TABLE: {}, "other": {}}) as r:
        r.token = r.service.issue("sue", pb.ROLE_SUPERVISOR)
        auditor = token(r.service.config.data, "create", "audrey", "--role", "auditor", "--table", TABLE)
        for table in (TABLE, "other"):
            await r.rule(table, halt={})
        everywhere = (await r.call("ListIncidents", table="")).updates
        assert [(each.table, kinds(each)) for each in everywhere] == [
            (table, ["ruling_made", "halted"]) for table in (TABLE, "other")
        ]
        assert (await r.call("ListIncidents", table="", token=auditor)).updates == everywhere[:1]
        assert (await r.call("ListRulings")).options
        assert not (await r.call("ListRulings", token=auditor)).options
        for table in ("other", "gone"):
            call = r.call("ListRulings", table=table, round="r", token=auditor)
            assert reason_of(await refused(call)) == "FORBIDDEN"
