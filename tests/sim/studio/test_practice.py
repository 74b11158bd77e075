import asyncio
from contextlib import asynccontextmanager

import pytest

from cutcard import v1 as pb
from cutcard.client import Client, Refused
from cutcard.sim.people.slips import MOMENTS
from cutcard.sim.studio.driver import Cast
from cutcard.sim.studio.house import House
from cutcard.sim.studio.opening import open_house
from cutcard.v1.practice_service_pb2_grpc import PracticeServiceStub
from tests.rig import TABLE, Remote, kinds, make_config, rig, until


@asynccontextmanager
async def visiting(directory, lease_ms=60_000):
    house = House(Cast(seed=1, pace=0, halts=MOMENTS.keys()))
    house.play()
    async with (
        open_house(house, make_config(directory, grace_ms=0), lease_ms) as service,
        Client(service.address) as client,
        Remote(service.address) as remote,
    ):
        yield service, client, remote


async def practice(client, method, **fields):
    request = getattr(pb, f"{method}Request")(**fields)
    return await client.call(lambda channel: getattr(PracticeServiceStub(channel), method), request)


async def start(client, place, table=TABLE):
    return (await practice(client, "StartVisit", table=table, place=place)).visit


async def reason(call):
    with pytest.raises(Refused) as raised:
        await call
    return raised.value.reason


async def test_a_visitor_deals_and_their_halt_waits_until_they_leave(tmp_path):
    async with visiting(tmp_path) as (_, client, remote):
        visit = await start(client, pb.PLACE_DEALER)
        await remote.bet()
        await remote.act("close_betting")
        await practice(client, "Draw", visit=visit.id)
        state = await remote.state()
        assert (len(state.seats[0].hands[0].cards), state.shoe.drawn) == (1, 1)
        await practice(client, "Draw", visit=visit.id, misread=True)
        await remote.rule(resume=pb.Ruling.Resume())
        await practice(client, "Draw", visit=visit.id)
        await remote.act("call_supervisor")
        await practice(client, "EndVisit", visit=visit.id)
        story = []
        async for update in client.updates(TABLE, state.sequence):
            story += [e.ruling_made.ruling.supervisor for e in update.events if e.HasField("ruling_made")]
            story += [kind for kind in kinds(update) if kind in ("card_dealt", "halted")]
            if len(story) >= 6:
                break
        assert story == [
            "halted",
            "supervisor-1",
            "card_dealt",
            "halted",
            "simulated-supervisor",
            "card_dealt",
        ]


async def test_the_shoe_is_shuffled_when_a_visitor_changes_it(tmp_path):
    async with visiting(tmp_path) as (_, client, remote):
        visit = await start(client, pb.PLACE_DEALER)
        await client.sign_in(TABLE, "visitor")
        await client.change_shoe(TABLE)
        await practice(client, "Draw", visit=visit.id)
        state = await remote.state()
        assert [slip.code for slip in state.irregularities] == ["early_draw"]
        await practice(client, "EndVisit", visit=visit.id)

        async def back():
            return (now := await remote.state()).dealer == f"{TABLE}-dealer" and now

        assert (await until(back)).shoe.shoe == state.shoe.shoe


@pytest.mark.parametrize("role", [None, pb.ROLE_GATEWAY])
async def test_a_seat_is_freed_when_the_visitor_goes_quiet(tmp_path, role):
    async with (
        visiting(tmp_path, lease_ms=1000) as (service, _, remote),
        Client(service.address, role and service.issue("guest", role)) as client,
    ):
        visit = await start(client, pb.PLACE_SEAT)
        await asyncio.gather(
            client.take_seat(TABLE, visit.seat, visit.player), practice(client, "KeepVisit", visit=visit.id)
        )
        async for update in client.updates(TABLE, 0):
            if any(event.seat_changed.cause == "left" for event in update.events):
                break
        assert not (await remote.state()).seats

        async def offered_again():
            return not (await practice(client, "ListPracticeTables")).tables[0].taken

        await until(offered_again)
        assert await reason(practice(client, "KeepVisit", visit=visit.id)) == pb.REASON_NOT_FOUND


async def test_what_a_visitor_may_not_do(tmp_path):
    async with (
        visiting(tmp_path) as (service, client, _),
        Client(service.address, service.issue("guest", pb.ROLE_GATEWAY)) as guest,
    ):
        seat = await start(client, pb.PLACE_SEAT)
        assert await reason(start(guest, pb.PLACE_SEAT)) == pb.REASON_SEAT_TAKEN
        assert await reason(start(guest, pb.PLACE_DEALER)) == pb.REASON_FORBIDDEN
        assert await reason(start(client, pb.PLACE_UNSPECIFIED)) == pb.REASON_BAD_REQUEST
        assert await reason(start(client, pb.PLACE_SEAT, "nowhere")) == pb.REASON_UNKNOWN_TABLE
        assert await reason(practice(client, "Draw", visit=seat.id)) == pb.REASON_FORBIDDEN
        assert await reason(practice(guest, "KeepVisit", visit=seat.id)) == pb.REASON_NOT_FOUND


async def test_a_plain_service_has_no_practice(tmp_path):
    async with rig(tmp_path) as r, Client(r.service.address) as client:
        with pytest.raises(Refused):
            await practice(client, "ListPracticeTables")
