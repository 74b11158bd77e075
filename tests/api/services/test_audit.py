"""AuditService on a real service."""

from contextlib import closing

from cutcard import v1 as pb
from cutcard.accounts.opening import open_accounts
from cutcard.api.access.tokens import new_token
from cutcard.audit.verify.verifier import Known, verify_bundle, verify_store
from cutcard.journal.tlog.notes import Verifier
from cutcard.sim.direct.history import Play, write_history
from tests.rig import TABLE, reason_of, refused, rig


async def test_paging_gives_every_round_once_newest_first(tmp_path):
    write_history(str(tmp_path / "data"), 6, Play(careless=True), tables=2)
    async with rig(tmp_path) as r:
        await r.open_table()
        found, token = [], ""
        while True:
            page = await r.call("SearchRounds", table="", page_size=4, page_token=token)
            found += [each.result for each in page.rounds]
            if not (token := page.next_page_token):
                break
            newest = await r.play_round(r.reader)
        assert len(found) == len({result.round for result in found}) == 12
        assert [result.ended_ms for result in found] == sorted((r.ended_ms for r in found), reverse=True)
        own = await r.call("SearchRounds", table="", player="p1", since_ms=newest.ended_ms)
        assert list(own.rounds) == [pb.FoundRound(table=TABLE, result=newest, positions=newest.seats)]


async def test_recall_keeps_a_void_rounds_secrets_until_the_shoe_is_retired(tmp_path):
    async with rig(tmp_path) as r:
        round = await r.open_table()
        await r.bet()
        await r.act("close_betting")
        await r.deal(r.reader, "Ts 9d 6h Qc Jc")
        assert reason_of(await refused(r.call("GetRound", round=round))) == "NOT_FOUND"
        await r.rule(halt={})
        await r.rule(void_round={})

        told = await r.call("GetRound", round=round)
        answers = f"{told}{await r.call('SearchRounds')}{await r.call('GetReport')}"
        assert ("6h" in answers, '"Qc"' in answers, "Jc." in answers) == (True, False, False)
        assert (told.result.void, told.check.verified) == (True, True)
        assert reason_of(await refused(r.call("GetProof", round=round))) == "STILL_SECRET"

        await r.call("ChangeShoe")
        assert "Jc" in [step.card for step in (await r.call("GetRound", round=round)).steps]
        proof = await r.call("GetProof", round=round)
        assert "Qc" in [pb.Record.FromString(each.record).input.read.card for each in proof.records]
    (tmp_path / "proof").write_bytes(proof.bundle)
    known = Known([Verifier.parse(told.check.key)], [tmp_path / "data" / "checkpoints.txt"])
    verdict = verify_bundle(tmp_path / "proof", known)
    assert (verdict.faults, verdict.tables[0].rounds) == ([], 1)


async def test_an_amendment_shows_in_search_recall_and_report(tmp_path):
    async with rig(tmp_path) as r:
        await r.open_table()
        result = await r.play_round(r.reader)
        await r.play_round(r.reader)
        await r.rule(
            adjust={"round": result.round, "wager": result.seats[0].payouts[0].wager.id, "payout": 2500}
        )
        assert [each.result.seats[0].net for each in (await r.call("SearchRounds")).rounds] == [1000, 1500]
        told = await r.call("GetRound", round=result.round)
        assert (told.result.seats[0].net, told.steps[-1].kind, told.check.verified) == (
            1500,
            "round_amended",
            True,
        )
        report = await r.call("GetReport")
        [euro], [dealer] = report.currencies, report.dealers
        assert (euro.staked, euro.paid, euro.house, euro.main_game.actual_percent) == (2000, 4500, -2500, 225)
        assert (dealer.dealer, dealer.rounds) == ("dealer-1", 2)
        assert (
            verify_store(str(tmp_path / "data"), Known([], [tmp_path / "data" / "checkpoints.txt"])).faults
            == []
        )


async def test_a_token_for_one_table_learns_nothing_of_another(tmp_path):
    write_history(str(tmp_path / "data"), 2, Play(careless=True), tables=2)
    secret, token = new_token("auditor-1", "auditor", ["t1"])
    with closing(open_accounts(str(tmp_path / "data"))) as accounts:
        accounts.add_token(token)
    async with rig(tmp_path) as r:
        [other, *_] = (await r.call("SearchRounds", table="t2")).rounds
        r.token = secret
        assert {each.table for each in (await r.call("SearchRounds", table="")).rounds} == {"t1"}
        assert (await r.call("GetReport", table="")).rounds == 2
        for method, fields in (
            ("SearchRounds", {"table": "t2"}),
            ("GetReport", {"table": "t2"}),
            ("GetRound", {"round": other.result.round}),
            ("GetRound", {"round": other.result.round + "99"}),
            ("GetProof", {"round": other.result.round}),
        ):
            assert reason_of(await refused(r.call(method, **fields))) == "FORBIDDEN"


async def test_bad_requests_are_named(tmp_path):
    async with rig(tmp_path) as r:
        for method, fields, reason, words in (
            ("SearchRounds", {"page_token": "é"}, "BAD_REQUEST", "page_token"),
            ("SearchRounds", {"page_token": "WzFd"}, "BAD_REQUEST", "page_token"),
            ("SearchRounds", {"irregularity": "slip"}, "BAD_REQUEST", "overdraw"),
            ("SearchRounds", {"player": "x" * 401}, "BAD_REQUEST", "limit"),
            ("SearchRounds", {"table": "nowhere"}, "UNKNOWN_TABLE", "nowhere"),
            ("GetReport", {"table": "nowhere"}, "UNKNOWN_TABLE", "nowhere"),
            ("GetRound", {}, "BAD_REQUEST", "missing"),
            ("GetProof", {"round": "\0'"}, "NOT_FOUND", "no round"),
        ):
            error = await refused(r.call(method, **fields))
            assert (reason_of(error), words in error.details()) == (reason, True)
