"""The simulated players at one table's seats."""

from collections.abc import Callable, Mapping

from cutcard import v1 as pb
from cutcard.blackjack.maths import Strategy
from cutcard.blackjack.rules.cards import VALUE
from cutcard.sim.people.chance import Chance
from cutcard.sim.people.judgement import Judgement
from cutcard.sim.people.moves import Move, act, command
from cutcard.sim.people.temperament import Temperament
from cutcard.sim.people.view import TableView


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
        self._judgement = Judgement(temperament, self._chance, strategy)
        self._bet_on = self._looked_ahead = ""
        self._purses: dict[int, Chance] = {}

    @property
    def have_bet(self) -> bool:
        """On the round that is open, whether or not any bet stands."""
        return self._bet_on == self._view.due.round

    def moves(self) -> list[Move]:
        due = self._view.due
        if not self.seats or self._view.is_common:
            return []
        if due.kind == pb.DUE_KIND_BETS:
            restless = self._temperament.fidget_rate > 0
            if self._view.stakes and (restless or self.have_bet):
                return self._go_on_betting(due.round)
            # Nobody is ready before all have bet, or the betting would close on those not yet seated.
            return self._open_betting(due.round) + ([] if restless else self._finish_betting(due.round))
        if due.kind == pb.DUE_KIND_OFFERS:
            return self._answer_offers(due)
        if due.kind == pb.DUE_KIND_DECISION and (ahead := self._decide_ahead(due)):
            return ahead
        if due.kind == pb.DUE_KIND_DECISION and due.seat in self.seats and not self._judgement.dithers():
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
            return (
                []
                if self._temperament.say_ready or self._judgement.dithers()
                else self._finish_betting(round_id)
            )
        seat = chance.choice(sorted(seated))
        second_thoughts: list[list[Move]] = [
            [self._bet(round_id, seat)],
            [command("cancel_bet", round=round_id, seat=seat, player=seated[seat])],
            [command("leave_seat", seat=seat, player=seated[seat])],
            [command("ready", round=round_id, player=player) for player in sorted(set(seated.values()))],
        ]
        return chance.choice(second_thoughts)

    def _finish_betting(self, round_id: str) -> list[Move]:
        if self._view.settings.rules.bet_behind:
            return [] if self._temperament.await_visitors else [act(pb.ACT_CLOSE_BETTING, round_id)]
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
        bet.place_bet.side_bets.extend(self._judgement.side_stakes(chance, self._view.settings, limits))
        bet.place_bet.amount = self._judgement.stake(chance, limits)
        return bet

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
                offer=self._judgement.offer(
                    offered, self._view.hands[offered.seat][0], self._view.dealer_hand
                ),
            )
            for offered in asked
            if not self._judgement.dithers()
        ]

    def _choice(self, due: pb.Due) -> pb.Choice.ValueType:
        hands = self._view.hands[due.seat]
        hand, dealer = hands[due.hand - 1], self._view.dealer_hand
        return self._judgement.choice(due.choices, hand, dealer, split=len(hands) > 1, free=not hand.stake)

    def _decide_ahead(self, due: pb.Due) -> list[Move]:
        """Once in a round, as the first seat is asked. Only a plain hit or stand, which is always legal."""
        if self._looked_ahead == due.round:
            return []
        self._looked_ahead, view = due.round, self._view
        moves: list[Move] = []
        for seat, hand in ((seat, hands[0]) for seat, hands in view.hands.items() if hands):
            waiting = seat > due.seat and seat in self.seats and hand.total < 21 and not hand.surrendered
            if waiting and self._chance.happens(self._temperament.ahead_rate) and _is_plain(hand):
                choice = self._judgement.choice((pb.CHOICE_HIT, pb.CHOICE_STAND), hand, view.dealer_hand)
                moves.append(
                    command(
                        "decide_ahead", round=due.round, seat=seat, player=self._player(seat), choice=choice
                    )
                )
        return moves

    def _player(self, seat: int) -> str:
        names = self.seats[seat]
        return names[0] if len(names) == 1 else self._view.players.get(seat) or self._chance.choice(names)


def _is_plain(hand: pb.Hand) -> bool:
    """Nobody would think of doubling or splitting it."""
    return hand.total > 11 and not hand.soft and len({VALUE[card] for card in hand.cards}) > 1
