"""The simulated players who have no seat: they bet behind, or play a common hand."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from cutcard import v1 as pb
from cutcard.blackjack.maths import Strategy
from cutcard.blackjack.rules.cards import VALUE
from cutcard.sim.people.chance import Chance
from cutcard.sim.people.judgement import Judgement
from cutcard.sim.people.moves import Move, act, command
from cutcard.sim.people.temperament import Temperament
from cutcard.sim.people.view import TableView


class Crowd:
    """They bet behind the seats of `seated`, whose players join them at a common table."""

    def __init__(
        self,
        view: TableView,
        temperament: Temperament,
        chance: Chance,
        names: Sequence[str],
        seated: dict[int, str],
        strategy: Strategy | None,
    ) -> None:
        self.systems: dict[str, Callable[[], int]] = {}
        """Players who work out their own stake, and make no side bet."""
        self._view = view
        self._temperament = temperament
        self._seed = chance
        self._chance = chance.fork("crowd")
        self._names = names
        self._seated = seated
        self._judgement = Judgement(temperament, self._chance, strategy)
        self._whims = Judgement(temperament, self._chance, None)
        self._bet_on = ""
        self._asked = 0
        # Each with the number of their stakes that had failed by then.
        self._answered: dict[str, int] = {}

    @property
    def have_bet(self) -> bool:
        return self._bet_on == self._view.due.round

    def moves(self) -> list[Move]:
        view, due = self._view, self._view.due
        if due.kind == pb.DUE_KIND_BETS and (self._names or self._seated):
            return self._open_betting(due.round)
        if due.kind not in (pb.DUE_KIND_OFFERS, pb.DUE_KIND_DECISION) or not view.crowd:
            return []
        if due.prompt != self._asked:
            self._asked, self._answered = due.prompt, {}
        return list(self._answers(due) if due.kind == pb.DUE_KIND_OFFERS else self._decisions(due))

    def _players(self) -> list[str]:
        return list(
            dict.fromkeys([*self._seated.values(), *self._names] if self._view.is_common else self._names)
        )

    def _open_betting(self, round_id: str) -> list[Move]:
        view, players = self._view, self._players()
        if self.have_bet and (view.has_stakes or not view.is_common):
            return []
        self._bet_on = round_id
        tips = list(self._tips(dict.fromkeys([*self._seated.values(), *self._names])))
        if not (view.is_common or (view.settings.rules.bet_behind and self._seated)):
            return tips
        purse = self._seed.fork(f"{view.rounds_ended} crowd")
        bets = [self._bet(round_id, number, player, purse) for number, player in enumerate(players)]
        closes = bets and view.is_common and not self._temperament.await_visitors
        return [*tips, *bets, *([act(pb.ACT_CLOSE_BETTING, round_id)] if closes else [])]

    def _tips(self, players: Iterable[str]) -> Iterator[Move]:
        limits = self._view.settings.limits[0]
        for player in players if limits.max_tip and self._view.rounds_ended else ():
            if self._chance.happens(self._temperament.tip_rate):
                amount = min(max(limits.min_tip, 100) * self._chance.choice((1, 1, 2, 5)), limits.max_tip)
                yield command("tip", player=player, amount=amount, currency=limits.currency)

    def _bet(self, round_id: str, number: int, player: str, purse: Chance) -> pb.Command:
        settings = self._view.settings
        limits = settings.limits[number % len(settings.limits)]
        system = self.systems.get(player)
        amount = system() if system else self._judgement.stake(purse, limits)
        bet = command("place_bet", round=round_id, player=player, currency=limits.currency, amount=amount)
        if not self._view.is_common:
            doubles, splits = (purse.happens(self._temperament.skip_rate) for _ in range(2))
            bet.place_bet.seat = purse.choice(list(self._seated))
            bet.place_bet.behind.CopyFrom(pb.Behind(skip_doubles=doubles, skip_splits=splits))
        elif not system:
            bet.place_bet.side_bets.extend(self._judgement.side_stakes(purse, settings, limits))
        return bet

    def _asked_of(self) -> Iterator[tuple[str, pb.PositionState]]:
        """Each is asked once, and again if the wallet does not pay for their choice."""
        for player in self._players():
            position, failed = self._view.position_of(player), self._view.failures_of(player)
            if position and self._answered.get(player) != failed:
                self._answered[player] = failed
                if not self._judgement.dithers():
                    yield player, position

    def _answers(self, due: pb.Due) -> Iterator[Move]:
        view, by_seat = self._view, {offered.seat: offered for offered in due.crowd_offers}
        for player, position in self._asked_of():
            if (offered := by_seat.get(position.seat)) and not position.offer:
                hand = view.common.paths[0].hands[0] if view.is_common else view.hands[position.seat][0]
                offer = self._judgement.offer(offered, hand, view.dealer_hand)
                yield command("answer_offer", round=due.round, seat=position.seat, player=player, offer=offer)

    def _decisions(self, due: pb.Due) -> Iterator[Move]:
        view, paths = self._view, {path.name: path for path in due.paths}
        for player, position in self._asked_of() if paths else ():
            if path := paths.get(position.path):
                hand = path.hands[path.hand - 1]
                # A path shows no stakes. Only a pair of tens is never split for free.
                free = view.settings.rules.free_split and path.hand > 1 and VALUE[hand.cards[0]] != 10
                legal = list(path.choices)
                if view.failures_of(player):
                    legal = [each for each in legal if each not in (pb.CHOICE_DOUBLE, pb.CHOICE_SPLIT)]
                mind = self._whims if self._chance.happens(self._temperament.hunch_rate) else self._judgement
                choice = mind.choice(legal, hand, view.dealer_hand, split=len(path.hands) > 1, free=free)
                yield command("decide", prompt=due.prompt, player=player, choice=choice)
