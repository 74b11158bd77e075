"""What a simulated player stakes, answers and decides, at a seat or in a crowd."""

from collections.abc import Sequence

from cutcard import v1 as pb
from cutcard.blackjack.maths import Strategy
from cutcard.sim.people.chance import Chance
from cutcard.sim.people.temperament import Temperament
from cutcard.table import CHOICES, side_bet_limits, side_bets_of

_CHOICE_NAMES = {number: choice.value for choice, number in CHOICES.items()}
_CHOICE_NUMBERS: dict[str, pb.Choice.ValueType] = {name: number for number, name in _CHOICE_NAMES.items()}


def best_choice(
    strategy: Strategy,
    legal: Sequence[pb.Choice.ValueType],
    cards: Sequence[str],
    up_card: str,
    *,
    split: bool,
    free: bool,
) -> pb.Choice.ValueType:
    choices = [_CHOICE_NAMES[choice] for choice in legal]
    return _CHOICE_NUMBERS[strategy.choose(cards, up_card, choices, split=split, free=free)]


def best_offer(
    strategy: Strategy, offered: pb.SeatOffers, cards: Sequence[str], up_card: str
) -> pb.Offer.ValueType:
    gives_up = pb.OFFER_SURRENDER in offered.offers and strategy.surrenders_early(cards, up_card)
    return pb.OFFER_SURRENDER if gives_up else pb.OFFER_DECLINE


class Judgement:
    def __init__(self, temperament: Temperament, chance: Chance, strategy: Strategy | None) -> None:
        self._temperament = temperament
        self._chance = chance
        self._strategy = strategy

    def stake(self, purse: Chance, limits: pb.Limits) -> int:
        temperament = self._temperament
        if not temperament.stakes:
            return _any_amount(purse, limits.min_bet, limits.max_bet)
        amount = (temperament.unit or limits.min_bet) * purse.choice(temperament.stakes)
        return min(amount + purse.randrange(temperament.odd_change or 1), limits.max_bet)

    def side_stakes(self, purse: Chance, settings: pb.Settings, limits: pb.Limits) -> list[pb.SideStake]:
        return [
            pb.SideStake(name=name, amount=amount)
            for name in side_bets_of(settings)
            if (amount := self._side_stake(purse, *side_bet_limits(settings, name, limits)))
        ]

    def offer(self, offered: pb.SeatOffers, hand: pb.Hand, dealer: pb.Hand) -> pb.Offer.ValueType:
        if self._strategy:
            return best_offer(self._strategy, offered, hand.cards, dealer.cards[0])
        if not self._temperament.likings:
            return pb.OFFER_DECLINE
        blunders = self._chance.happens(self._temperament.blunder_rate)
        return self._chance.choice(pb.Offer.values()[1:] if blunders else [pb.OFFER_DECLINE, *offered.offers])

    def choice(
        self,
        legal: Sequence[pb.Choice.ValueType],
        hand: pb.Hand,
        dealer: pb.Hand,
        *,
        split: bool = False,
        free: bool = False,
    ) -> pb.Choice.ValueType:
        temperament = self._temperament
        if self._strategy:
            return best_choice(self._strategy, legal, hand.cards, dealer.cards[0], split=split, free=free)
        if not temperament.likings:
            return pb.CHOICE_HIT if hand.total < 17 else pb.CHOICE_STAND
        choices = pb.Choice.values()[1:] if self._chance.happens(temperament.blunder_rate) else legal
        likings = {
            **temperament.likings,
            pb.CHOICE_HIT: temperament.low_hand_hit_liking if hand.total < 15 else 1,
        }
        return self._chance.choices(choices, [likings.get(choice, 1) for choice in choices])[0]

    def dithers(self) -> bool:
        return self._chance.strikes("commands.left to the timer", self._temperament.dither_rate)

    def _side_stake(self, purse: Chance, least: int, most: int) -> int:
        if not purse.happens(self._temperament.side_bet_rate):
            return 0
        if not self._temperament.stakes:
            return _any_amount(purse, least, most)
        return min(max(self._temperament.side_stake, least), most)


def _any_amount(chance: Chance, least: int, most: int) -> int:
    if chance.one_in(12):
        return chance.choice((least, least, most, most, least - 1, most + 1))
    return chance.randint(least, min(most, least + 2_000))
