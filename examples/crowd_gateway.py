"""A gateway for a crowd, in small: its players all bet on a common hand, and each plays their own way."""

import asyncio
import os
import sys
from collections import Counter

from cutcard import v1 as pb
from cutcard.client import Client

TABLE = "bj1"
# Each player stands on a total of their own, from 12 to 17.
STANDS_ON = {f"player-{number}": 12 + number % 6 for number in range(300)}


async def play_a_round(client: Client) -> dict[str, int]:
    await client.register_players(pb.RegisterPlayerRequest(player=p, wallet_token="token") for p in STANDS_ON)
    paths, nets, answered = dict.fromkeys(STANDS_ON, ""), {}, 0
    async for batch in client.watch_game(TABLE, states=True):
        for update in batch.updates:
            # A real gateway writes `update.public` to every connection, and `own` to that player's alone.
            for own in update.players:
                for news in (event.player_event for event in own.events):
                    if news.chosen.choice:
                        paths[own.player] = news.chosen.path
                    elif news.HasField("settled"):
                        nets[own.player] = news.settled.net
        if len(nets) == len(STANDS_ON):
            break
        for due in (state.due for state in batch.states if state.due.prompt != answered):
            answered = due.prompt
            await asyncio.gather(*(answer(client, due, player, paths[player]) for player in STANDS_ON))
    return nets


async def answer(client: Client, due: pb.Due, player: str, path: str) -> None:
    if due.kind == pb.DUE_KIND_BETS:
        await client.place_bet(TABLE, due.round, 0, player, 1000)
    elif due.crowd_offers:
        await client.answer_offer(TABLE, due.round, 0, player, pb.OFFER_DECLINE)
    elif asked := next((each for each in due.paths if each.name == path), None):
        hits = asked.hands[asked.hand - 1].total < STANDS_ON[player]
        await client.decide(TABLE, due.prompt, player, pb.CHOICE_HIT if hits else pb.CHOICE_STAND)


async def main(address: str = "127.0.0.1:50051") -> None:
    async with Client(address, os.environ.get("CUTCARD_TOKEN"), batched=True) as client:
        for net, players in sorted(Counter((await play_a_round(client)).values()).items()):
            print(f"{players} players net {net}")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
