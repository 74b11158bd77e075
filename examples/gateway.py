"""A studio gateway in small: one player bets, plays a round and is told the result."""

import asyncio
import os
import sys

from cutcard import v1 as pb
from cutcard.client import Client

TABLE, SEAT, PLAYER = "bj1", 4, "player-1042"


async def play_a_round(client: Client) -> None:
    await client.register_player(PLAYER, wallet_token="the player's game token")
    my_round, answered = "", 0
    async for batch in client.watch(TABLE, player=PLAYER, states=True):
        for event in (event for update in batch.updates for event in update.events):
            if event.card_dealt.seat == SEAT:
                print("card:", event.card_dealt.card)
            if my_round and event.round_ended.round == my_round:
                print("net:", sum(seat.net for seat in event.round_ended.seats if seat.seat == SEAT))
                return
        for state in batch.states:
            due = state.due
            # The same prompt is in every state until the table moves on.
            if due.prompt == answered:
                continue
            if due.kind == pb.DUE_KIND_BETS and due.round != my_round:
                my_round = due.round
                await client.place_bet(TABLE, due.round, SEAT, PLAYER, 1000)
                await client.ready(TABLE, due.round, PLAYER)
            elif any(offers.seat == SEAT for offers in due.offers):
                answered = due.prompt
                await client.answer_offer(TABLE, due.round, SEAT, PLAYER, pb.OFFER_DECLINE)
            elif due.kind == pb.DUE_KIND_DECISION and due.seat == SEAT:
                answered = due.prompt
                choice = pb.CHOICE_HIT if due.total < 17 else pb.CHOICE_STAND
                await client.decide(TABLE, due.prompt, PLAYER, choice)


async def main(address: str = "127.0.0.1:50051") -> None:
    async with Client(address, os.environ.get("CUTCARD_TOKEN")) as client:
        await play_a_round(client)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
