"""Players who bet odd amounts, change their minds, and take any choice, wise or not."""

from cutcard import v1 as pb
from cutcard.sim.campaign.chance import Chance
from cutcard.sim.campaign.crew.desk import Desk
from cutcard.sim.campaign.crew.screen import Screen
from cutcard.sim.campaign.setups import PLAYERS

_SEATS = range(1, 8)
# How many seats bet. A small round meets as many faults for each record as a full one, and ends sooner.
_CROWDS = (1,) * 60 + (2,) * 6 + (3, 3, 5, 7)
_LIKING = {pb.CHOICE_STAND: 5, pb.CHOICE_SPLIT: 25}


class Players:
    def __init__(self, desk: Desk, screen: Screen, chance: Chance) -> None:
        self._desk = desk
        self._screen = screen
        self._chance = chance

    async def open_betting(self) -> None:
        round_id = self._screen.due.round
        for seat in self._chance.sample(_SEATS, self._chance.choice(_CROWDS)):
            await self._bet(round_id, seat)

    async def go_on_betting(self) -> None:
        desk, screen, chance = self._desk, self._screen, self._chance
        round_id, seat = screen.due.round, chance.choice(sorted(screen.players))
        if chance.one_in(30):
            await self._bet(round_id, seat)
        elif chance.one_in(40):
            await desk.tap("cancel_bet", round=round_id, seat=seat, player=screen.players[seat])
        elif chance.one_in(30):
            await desk.send("leave_seat", seat=seat, player=screen.players[seat])
        elif chance.one_in(50):
            for player in sorted(set(screen.players.values())):
                await desk.tap("ready", round=round_id, player=player)
        elif not await self._dithers():
            await desk.tap("act", round=round_id, act=pb.ACT_CLOSE_BETTING)

    async def answer_offer(self) -> None:
        due, chance = self._screen.due, self._chance
        if not due.offers:
            await self._screen.changed()
        elif chance.one_in(20):
            await self._desk.tap("act", round=due.round, act=pb.ACT_CLOSE_OFFERS)
        elif not await self._dithers():
            asked = chance.choice(due.offers)
            offer = chance.choice(
                pb.Offer.values()[1:] if chance.one_in(20) else [pb.OFFER_DECLINE, *asked.offers]
            )
            player = self._screen.players[asked.seat]
            await self._desk.tap("answer_offer", round=due.round, seat=asked.seat, player=player, offer=offer)

    async def decide(self) -> None:
        due, chance = self._screen.due, self._chance
        if await self._dithers():
            return
        choices = pb.Choice.values()[1:] if chance.one_in(30) else list(due.choices)
        liking = _LIKING | {pb.CHOICE_HIT: 8 if due.total < 15 else 1}
        (choice,) = chance.choices(choices, [liking.get(each, 1) for each in choices])
        await self._desk.tap(
            "decide", prompt=due.prompt, player=self._screen.players[due.seat], choice=choice
        )

    async def _dithers(self) -> bool:
        if silent := self._chance.strikes("commands.left to the timer", 0.015):
            await self._screen.changed()
        return silent

    async def _bet(self, round_id: str, seat: int) -> None:
        chance = self._chance
        limits = chance.choice(self._screen.settings.limits)
        await self._desk.tap(
            "place_bet",
            round=round_id,
            seat=seat,
            player=self._screen.players.get(seat) or chance.choice(PLAYERS),
            currency=limits.currency,
            amount=self._stake(limits.min_bet, limits.max_bet),
            perfect_pairs=self._side_stake(limits),
            twenty_one_plus_three=self._side_stake(limits),
        )

    def _side_stake(self, limits: pb.Limits) -> int:
        return self._stake(limits.min_side_bet, limits.max_side_bet) if self._chance.one_in(7) else 0

    def _stake(self, least: int, most: int) -> int:
        if self._chance.one_in(12):
            return self._chance.choice((least, least, most, most, least - 1, most + 1))
        return self._chance.randint(least, min(most, least + 2_000))
