"""The simulated players at one table: what they stake, and how they play their hands."""

from collections.abc import Callable, Mapping, Sequence

from cutcard import v1 as pb
from cutcard.blackjack.maths import Strategy
from cutcard.sim.people.chance import Chance
from cutcard.sim.people.moves import Move, act, command
from cutcard.sim.people.temperament import Temperament
from cutcard.sim.people.view import TableView
from cutcard.table import CHOICES, side_bet_limits, side_bets_of

_CHOICE_NAMES = {number: choice.value for choice, number in CHOICES.items()}
_CHOICE_NUMBERS: dict[str, pb.Choice.ValueType] = {name: number for number, name in _CHOICE_NAMES.items()}


def best_choice(
    strategy: Strategy, due: pb.Due, cards: Sequence[str], up_card: str, *, split: bool, free: bool
) -> pb.Choice.ValueType:
    choices = [_CHOICE_NAMES[choice] for choice in due.choices]
    return _CHOICE_NUMBERS[strategy.choose(cards, up_card, choices, split=split, free=free)]


def best_offer(
    strategy: Strategy, offered: pb.SeatOffers, cards: Sequence[str], up_card: str
) -> pb.Offer.ValueType:
    gives_up = pb.OFFER_SURRENDER in offered.offers and strategy.surrenders_early(cards, up_card)
    return pb.OFFER_SURRENDER if gives_up else pb.OFFER_DECLINE


class Players:
    """`seats` names who may sit at each seat. Any other seat is left to someone else."""

    def __init__(
        self,
        view: TableView,
        temperament: Temperament,
        chance: Chance,
        seats: Mapping[int, tuple[str, ...]],
        strategy: Strategy | None,
    ) -> None:
        self.seats = seats
        self.systems: dict[str, Callable[[], int]] = {}
        """Players who work out their own stake, and make no side bet."""
        self._view = view
        self._temperament = temperament
        self._seed = chance
        self._chance = chance.fork("players")
        self._strategy = strategy
        self._bet_on = ""
        self._purses: dict[int, Chance] = {}

    @property
    def have_bet(self) -> bool:
        """On the round that is open, whether or not any bet stands."""
        return self._bet_on == self._view.due.round

    def moves(self) -> list[Move]:
        due = self._view.due
        if not self.seats:
            return []
        if due.kind == pb.DUE_KIND_BETS:
            restless = self._temperament.fidget_rate > 0
            if self._view.stakes and (restless or self.have_bet):
                return self._go_on_betting(due.round)
            # Nobody is ready before all have bet, or the betting would close on those not yet seated.
            return self._open_betting(due.round) + ([] if restless else self._finish_betting(due.round))
        if due.kind == pb.DUE_KIND_OFFERS:
            return self._answer_offers(due)
        if due.kind == pb.DUE_KIND_DECISION and due.seat in self.seats and not self._dithers():
            return [self.decide(self._choice(due))]
        return []

    def decide(self, choice: pb.Choice.ValueType) -> pb.Command:
        due = self._view.due
        return command("decide", prompt=due.prompt, player=self._player(due.seat), choice=choice)

    def _open_betting(self, round_id: str) -> list[Move]:
        if not self.have_bet:
            self._bet_on, self._purses = round_id, {}
        seats, crowds = list(self.seats), self._temperament.crowds
        if crowds:
            seats = self._chance.sample(seats, self._chance.choice(crowds))
        return [self._bet(round_id, seat) for seat in seats]

    def _go_on_betting(self, round_id: str) -> list[Move]:
        chance, seated = self._chance, self._view.players
        if not chance.happens(self._temperament.fidget_rate):
            return [] if self._temperament.say_ready or self._dithers() else self._finish_betting(round_id)
        seat = chance.choice(sorted(seated))
        second_thoughts: list[list[Move]] = [
            [self._bet(round_id, seat)],
            [command("cancel_bet", round=round_id, seat=seat, player=seated[seat])],
            [command("leave_seat", seat=seat, player=seated[seat])],
            [command("ready", round=round_id, player=player) for player in sorted(set(seated.values()))],
        ]
        return chance.choice(second_thoughts)

    def _finish_betting(self, round_id: str) -> list[Move]:
        if not self._temperament.say_ready:
            return [act(pb.ACT_CLOSE_BETTING, round_id)]
        players = dict.fromkeys(map(self._player, self.seats))
        return [command("ready", round=round_id, player=player) for player in players]

    def _bet(self, round_id: str, seat: int) -> pb.Command:
        player, currencies = self._player(seat), self._view.settings.limits
        # A seat's stakes in a round are a stream of their own, which nothing that came before can shift.
        if seat not in self._purses:
            self._purses[seat] = self._seed.fork(f"{self._view.rounds_ended} {seat}")
        chance, temperament = self._purses[seat], self._temperament
        limits = currencies[(seat - 1) % len(currencies)] if temperament.stakes else chance.choice(currencies)
        bet = command("place_bet", round=round_id, seat=seat, player=player, currency=limits.currency)
        if player in self.systems:
            bet.place_bet.amount = self.systems[player]()
            return bet
        for name in side_bets_of(self._view.settings):
            if amount := self._side_stake(chance, *side_bet_limits(self._view.settings, name, limits)):
                bet.place_bet.side_bets.add(name=name, amount=amount)
        bet.place_bet.amount = self._stake(chance, limits)
        return bet

    def _stake(self, chance: Chance, limits: pb.Limits) -> int:
        temperament = self._temperament
        if not temperament.stakes:
            return _any_amount(chance, limits.min_bet, limits.max_bet)
        amount = (temperament.unit or limits.min_bet) * chance.choice(temperament.stakes)
        return min(amount + chance.randrange(temperament.odd_change or 1), limits.max_bet)

    def _side_stake(self, chance: Chance, least: int, most: int) -> int:
        if not chance.happens(self._temperament.side_bet_rate):
            return 0
        if not self._temperament.stakes:
            return _any_amount(chance, least, most)
        return min(max(self._temperament.side_stake, least), most)

    def _answer_offers(self, due: pb.Due) -> list[Move]:
        asked = [offered for offered in due.offers if offered.seat in self.seats]
        if asked and (fidget_rate := self._temperament.fidget_rate):
            if self._chance.happens(fidget_rate / 2):
                return [act(pb.ACT_CLOSE_OFFERS, due.round)]
            asked = [self._chance.choice(asked)]
        return [
            command(
                "answer_offer",
                round=due.round,
                seat=offered.seat,
                player=self._player(offered.seat),
                offer=self._offer(offered),
            )
            for offered in asked
            if not self._dithers()
        ]

    def _offer(self, offered: pb.SeatOffers) -> pb.Offer.ValueType:
        view, chance = self._view, self._chance
        if self._strategy:
            cards = view.hands[offered.seat][0].cards
            return best_offer(self._strategy, offered, cards, view.dealer_hand.cards[0])
        if not self._temperament.likings:
            return pb.OFFER_DECLINE
        blunders = chance.happens(self._temperament.blunder_rate)
        return chance.choice(pb.Offer.values()[1:] if blunders else [pb.OFFER_DECLINE, *offered.offers])

    def _choice(self, due: pb.Due) -> pb.Choice.ValueType:
        view, temperament = self._view, self._temperament
        if self._strategy:
            hands = view.hands[due.seat]
            cards, up_card = hands[due.hand - 1].cards, view.dealer_hand.cards[0]
            free = not hands[due.hand - 1].stake
            return best_choice(self._strategy, due, cards, up_card, split=len(hands) > 1, free=free)
        if not temperament.likings:
            return pb.CHOICE_HIT if due.total < 17 else pb.CHOICE_STAND
        choices = pb.Choice.values()[1:] if self._chance.happens(temperament.blunder_rate) else due.choices
        likings = {
            **temperament.likings,
            pb.CHOICE_HIT: temperament.low_hand_hit_liking if due.total < 15 else 1,
        }
        return self._chance.choices(choices, [likings.get(choice, 1) for choice in choices])[0]

    def _player(self, seat: int) -> str:
        names = self.seats[seat]
        return names[0] if len(names) == 1 else self._view.players.get(seat) or self._chance.choice(names)

    def _dithers(self) -> bool:
        return self._chance.strikes("commands.left to the timer", self._temperament.dither_rate)


def _any_amount(chance: Chance, least: int, most: int) -> int:
    if chance.one_in(12):
        return chance.choice((least, least, most, most, least - 1, most + 1))
    return chance.randint(least, min(most, least + 2_000))
