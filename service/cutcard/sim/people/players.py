"""The simulated players at one table: they vary their stakes, and play basic strategy."""

import asyncio
import random
from collections.abc import Awaitable, Iterable, Mapping
from functools import partial

from cutcard import v1 as pb
from cutcard.blackjack.maths import Strategy
from cutcard.client import Client, Refused
from cutcard.sim.people.move import Move
from cutcard.sim.people.view import TableView

# Until the first bet, the last round's results stay on the felt.
_BET_S = 5.0
_THINK_S = 1.1
_AFTER_FAILED_BETS_S = 1.0
# Multiples of the table's minimum.
_STAKES = (5, 5, 10, 10, 10, 20, 25, 50)
_SIDE_BET_CHANCE = 0.15
_CHOICES = {
    "hit": pb.CHOICE_HIT,
    "stand": pb.CHOICE_STAND,
    "double": pb.CHOICE_DOUBLE,
    "split": pb.CHOICE_SPLIT,
    "surrender": pb.CHOICE_SURRENDER,
}


class Players:
    """`seats` names the player of each seat. With a wallet, register them first."""

    def __init__(
        self, client: Client, view: TableView, seats: Mapping[int, str], strategy: Strategy, seed: int
    ) -> None:
        self._client = client
        self._view = view
        self._seats = seats
        self._strategy = strategy
        self._seed = seed
        self._bet_on = self._answered = ""

    def move(self) -> Move | None:
        view, due = self._view, self._view.state.due
        if due.kind == pb.DUE_KIND_BETS and self._bet_on != due.round:
            return Move(partial(self._bet, due.round), _BET_S if view.rounds_ended else _THINK_S)
        if view.waits_for_wallet:
            return None
        if due.kind == pb.DUE_KIND_BETS and not view.has_stakes:
            return Move(partial(self._bet, due.round), 0, _AFTER_FAILED_BETS_S)
        if due.kind == pb.DUE_KIND_OFFERS and self._answered != due.round:
            return Move(partial(self._answer, due), _THINK_S)
        if due.kind == pb.DUE_KIND_DECISION and due.seat in self._seats:
            return Move(partial(self._decide, due), _THINK_S)
        return None

    async def _bet(self, round_id: str) -> None:
        self._bet_on = round_id
        await self._together(self._place(round_id, seat) for seat in self._seats)
        # Only now, or the first player to be ready would close the betting on those not yet seated.
        await self._together(
            self._client.ready(self._view.table, round_id, player)
            for player in dict.fromkeys(self._seats.values())
        )

    def _place(self, round_id: str, seat: int) -> Awaitable[pb.Update]:
        view = self._view
        limits = view.state.settings.limits[0]
        chance = random.Random(f"{self._seed} {view.table} {view.rounds_ended} {seat}")
        pairs, poker = (
            min(limits.min_side_bet, limits.max_side_bet) if chance.random() < _SIDE_BET_CHANCE else 0
            for _ in range(2)
        )
        amount = min(limits.min_bet * chance.choice(_STAKES), limits.max_bet)
        return self._client.place_bet(
            view.table,
            round_id,
            seat,
            self._seats[seat],
            amount,
            perfect_pairs=pairs,
            twenty_one_plus_three=poker,
        )

    async def _answer(self, due: pb.Due) -> None:
        self._answered = due.round
        await self._together(
            self._client.answer_offer(
                self._view.table, due.round, open.seat, self._seats[open.seat], self._offer(open)
            )
            for open in due.offers
            if open.seat in self._seats
        )

    def _offer(self, offered: pb.SeatOffers) -> pb.Offer.ValueType:
        cards = self._hands(offered.seat)[0].cards
        gives_up = pb.OFFER_SURRENDER in offered.offers and self._strategy.surrenders_early(
            cards, self._up_card
        )
        return pb.OFFER_SURRENDER if gives_up else pb.OFFER_DECLINE

    async def _decide(self, due: pb.Due) -> pb.Update:
        choices = {name for name, choice in _CHOICES.items() if choice in due.choices}
        hands = self._hands(due.seat)
        best = self._strategy.choose(hands[due.hand - 1].cards, self._up_card, choices, split=len(hands) > 1)
        return await self._client.decide(self._view.table, due.prompt, self._seats[due.seat], _CHOICES[best])

    @property
    def _up_card(self) -> str:
        return self._view.state.dealer_hand.cards[0]

    def _hands(self, seat: int) -> list[pb.Hand]:
        return next(list(each.hands) for each in self._view.state.seats if each.seat == seat)

    async def _together(self, commands: Iterable[Awaitable[pb.Update]]) -> None:
        """One player's refusal, for a seat that someone else took, say, does not stop the others."""
        for result in await asyncio.gather(*commands, return_exceptions=True):
            if isinstance(result, pb.Update):
                await self._view.reach(result.sequence)
            elif not isinstance(result, Refused):
                raise result
