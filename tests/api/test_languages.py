"""Every way out of the API speaks the caller's language."""

from contextlib import aclosing

import pytest

from cutcard import v1 as pb
from cutcard.client import Client
from cutcard.errors import CutcardError
from cutcard.refusal import Refused
from cutcard.runtime.runner.committed import Committed
from cutcard.v1.audit_service_pb2_grpc import AuditServiceStub
from cutcard.wording import ENGLISH, Languages, fill
from tests.rig import TABLE, make_config, rig, until

FINNISH = Languages.find().choose("fi")
TOO_SMALL = "panos 0,01 EUR ei ole rajoissa: vähintään 1,00 EUR ja enintään 5\xa0000,00 EUR"


def in_finnish(message):
    """It has sentences, and every one of them is Finnish."""
    copies = [type(message).FromString(message.SerializeToString()) for _ in range(2)]
    return fill(copies[0], FINNISH) == message != fill(copies[1])


async def why_refused(call):
    with pytest.raises(Refused) as refused:
        await call
    return refused.value.message


async def speaks_finnish(owner, address):
    """The table runs at `owner`, and the caller is connected to `address`."""
    round = await owner.open_table()
    async with (
        Client(address, language="sv, fi;q=0.8") as client,
        Client(address, language="fi", batched=True) as batched,
        Client(address) as english,
        aclosing(client.watch([TABLE], states=True)) as live,
    ):
        assert (await anext(live)).states[0].due.text == "Ota panokset ja päätä sitten panostus."
        assert (await english.table(TABLE)).due.text == "Take the bets, then close the betting."
        for each in (client, batched):
            assert await why_refused(each.place_bet(TABLE, round, 1, "p1", 1)) == TOO_SMALL
            assert await why_refused(each.sign_out("bj9")) == "pöytää 'bj9' ei ole"
        assert "outside the limits" in await why_refused(english.place_bet(TABLE, round, 1, "p1", 1))
        assert in_finnish(await anext(live))

        result = await owner.play_round(owner.reader)
        assert in_finnish(await client.table(TABLE))
        assert in_finnish((await client.tables())[0])
        for stream in (client.watch, client.watch_game):
            async with aclosing(stream({TABLE: result.last_sequence - 1})) as past:
                update = (await anext(past)).updates[0]
            public = pb.Update.FromString(update.public) if stream == client.watch_game else update
            assert in_finnish(public)
        assert "20 voittaa jakajan summan 17" in str(update.players[0])

        halt = pb.Ruling(supervisor="supervisor-1", reason="testi", halt={})
        resume = pb.Ruling(supervisor="supervisor-1", reason="testi", resume={})
        assert (await client.preview_ruling(TABLE, halt)).lines[0].startswith("Pöytä pysäytetään")
        assert (await why_refused(client.preview_ruling(TABLE, resume))).startswith(
            "pöytää ei ole pysäytetty"
        )
        assert in_finnish(await client.rule(TABLE, halt))
        assert in_finnish(await batched.rule(TABLE, resume))
        assert any(map(in_finnish, await client.incidents(TABLE)))

        def recall(round):
            return client.call(lambda c: AuditServiceStub(c).GetRound, pb.GetRoundRequest(round=round))

        story = await recall(result.round)
        assert in_finnish(story)
        assert "Paikka 1 saa kortin K♥: 10♠ K♥ (20)." in [step.text for step in story.steps]
        assert (await why_refused(recall("bj1-0-9"))).startswith("lokissa ei ole päättynyttä kierrosta")


async def test_answers_refusals_streams_previews_and_recall_are_in_the_callers_language(tmp_path):
    async with rig(tmp_path) as r:
        await speaks_finnish(r, r.service.address)


async def test_and_so_they_are_through_another_node(tmp_path, database):
    shared = {"data": database, "signing_key": "signing.key", "tables": {TABLE: {"node": "north"}}}
    async with (
        rig(tmp_path, **shared, node={"name": "north"}) as north,
        rig(tmp_path, **shared, node={"name": "south"}) as south,
    ):
        await until(lambda: south.service.node.owner_address(TABLE), "south to hear of north")
        await speaks_finnish(north, south.service.address)


async def test_the_rules_are_in_the_players_language(tmp_path):
    async with rig(tmp_path) as r, Client(r.service.address, language="pt-BR") as client:
        rules = await client.rules(TABLE)
    assert "Chegue mais perto de 21 do que o crupiê" in rules.paragraphs[0]
    assert f"{rules.return_percent:.2f}%".replace(".", ",") in rules.paragraphs[-1]


async def test_a_studios_rewording_reaches_callers_at_a_reload(tmp_path):
    (folder := tmp_path / "locales" / "en").mkdir(parents=True)
    (folder / "ours.ftl").write_text("do-sign-in = Scan your badge.")
    async with rig(tmp_path) as r:
        assert (await r.state()).due.text == "Sign in to deal."
        await r.service.node.reload(make_config(tmp_path, locales="locales"), {TABLE: r.reader.address})
        assert (await r.state()).due.text == "Scan your badge."


def test_a_record_is_worded_once_for_each_language_and_never_again_for_english():
    event = fill(pb.Event(due={"text_phrase": {"code": "do-peek"}}))
    committed = Committed(TABLE, 1, 0, "", [event], "")
    assert committed.in_language(ENGLISH) is committed
    assert committed.in_language(FINNISH) is committed.in_language(Languages.find().choose("fi-FI"))
    assert committed.in_language(FINNISH).events[0].due.text.startswith("Kurkista")
    assert committed.events[0].due.text == "Peek for blackjack."


def test_the_client_refuses_a_language_that_cannot_be_a_header():
    with pytest.raises(CutcardError, match="give a tag such as fi"):
        Client("127.0.0.1:1", language="português")
