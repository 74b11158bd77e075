"""A small, wild crowd: bets behind and common hands, with decisions ahead, tips, and rulings on them."""

from typing import Any

from cutcard import v1 as pb
from cutcard.sim.campaign.play.view import RecordingView
from cutcard.sim.campaign.setups import CURRENCIES, PLAYERS
from cutcard.sim.people import WILD, Chance, act, command
from cutcard.sim.people.judgement import Judgement
from cutcard.sim.people.supervisor import Supervisor
from cutcard.table import SEATS

_SIZES = (1, 1, 2, 2, 2, 3, len(PLAYERS))
_BEFORE_A_TURN = (pb.DUE_KIND_OFFERS, pb.DUE_KIND_PEEK, pb.DUE_KIND_DECISION)


class WildCrowd:
    def __init__(self, view: RecordingView, chance: Chance, supervisor: Supervisor) -> None:
        self._view = view
        self._chance = chance
        self._rule = supervisor.rule
        self._judgement = Judgement(WILD, chance, None)
        self._bet_on = ""

    def moves(self) -> list[pb.Command]:
        """To be sent together."""
        view, due = self._view, self._view.due
        if due.kind == pb.DUE_KIND_BETS and (view.is_common or view.settings.rules.bet_behind):
            return self._betting(due.round)
        if not (due.crowd_offers or due.paths) or due.kind not in _BEFORE_A_TURN or self._judgement.dithers():
            return []
        return self._answers(due) if due.kind == pb.DUE_KIND_OFFERS else self._decisions(due)

    def hits(self) -> list[pb.Command]:
        prompt = self._view.due.prompt
        return [
            command("decide", prompt=prompt, player=p, choice=pb.CHOICE_HIT) for _, p in self._view.places
        ]

    def aside(self) -> pb.Command | None:
        """Now and then a tip, or a decision ahead of its turn."""
        chance, view, due = self._chance, self._view, self._view.due
        if chance.one_in(200):
            amount, currency = chance.randint(1, 520), chance.choice(CURRENCIES)
            return command("tip", player=chance.choice(PLAYERS), amount=amount, currency=currency)
        if due.kind not in _BEFORE_A_TURN:
            return None
        seats = [
            seat for seat, hands in view.hands.items() if hands and seat > due.seat and seat in view.players
        ]
        if not (seats and chance.one_in(4)):
            return None
        seat = chance.choice(seats)
        choice = self._judgement.choice(pb.Choice.values(), view.hands[seat][0], view.dealer_hand)
        return command("decide_ahead", round=due.round, seat=seat, player=view.players[seat], choice=choice)

    def void(self) -> pb.Command | None:
        """For a halted table."""
        if not (self._view.places and self._chance.happens(WILD.whim_rate)):
            return None
        (seat, player), place = self._chance.choice(list(self._view.places.items()))
        return self._rule("void_seat", **self._target(seat, player, place.path, common=self._view.is_common))

    def amend(self) -> pb.Command | None:
        chance = self._chance
        if not (self._view.settled and chance.one_in(2)):
            return None
        round_id, position = chance.choice(self._view.settled)
        wager = chance.choice(position.payouts).wager
        target = self._target(position.seat, position.player, position.path, common=not position.behind)
        if chance.one_in(3):
            return self._rule("void_settled", round=round_id, **target)
        if chance.one_in(2):
            target.pop("player", None)
            percent = chance.choice((0, 100, 150, 200))
            return self._rule("adjust_hand", round=round_id, hand=wager.hand or 1, percent=percent, **target)
        payout, player = chance.randint(0, 3 * wager.amount), chance.choice(("", position.player))
        return self._rule("adjust", round=round_id, wager=wager.id, payout=payout, player=player)

    def _target(self, seat: int, player: str, path: str, *, common: bool) -> dict[str, Any]:
        targets: list[dict[str, Any]] = [{"seat": seat}, {"player": player}, {"seat": seat, "player": player}]
        return self._chance.choice(targets + [{"path": path}] * 2 * common)

    def _betting(self, round_id: str) -> list[pb.Command]:
        chance, view = self._chance, self._view
        # Bets behind wait for a seat's, and a common table for anyone's.
        if not view.places if view.is_common else view.stakes and self._bet_on != round_id:
            self._bet_on = round_id
            players = chance.sample(PLAYERS, chance.choice(_SIZES))
            return [self._bet(round_id, self._seat_behind(), player) for player in players]
        if view.places and chance.happens(WILD.fidget_rate):
            seat, player = chance.choice(list(view.places))
            if chance.one_in(3):
                return [command("cancel_bet", round=round_id, seat=seat, player=player)]
            return [self._bet(round_id, seat if chance.one_in(2) else self._seat_behind(), player)]
        return (
            [act(pb.ACT_CLOSE_BETTING, round_id)] if view.is_common and not self._judgement.dithers() else []
        )

    def _seat_behind(self) -> int:
        """Most often the one that was last bet on."""
        chance, seat = self._chance, self._view.last_seat_bet
        return chance.choice([*self._view.players, chance.choice(SEATS)]) if chance.one_in(6) else seat

    def _bet(self, round_id: str, seat: int, player: str) -> pb.Command:
        chance, settings = self._chance, self._view.settings
        limits = chance.choice(settings.limits)
        amount = self._judgement.stake(chance, limits)
        bet = command("place_bet", round=round_id, player=player, currency=limits.currency, amount=amount)
        if self._view.is_common:
            bet.place_bet.side_bets.extend(self._judgement.side_stakes(chance, settings, limits))
        else:
            bet.place_bet.seat = seat
            wishes = pb.Behind(skip_doubles=chance.one_in(4), skip_splits=chance.one_in(4))
            bet.place_bet.behind.CopyFrom(wishes)
        return bet

    def _answers(self, due: pb.Due) -> list[pb.Command]:
        offers, nothing = {offered.seat: offered for offered in due.crowd_offers}, pb.Hand()
        return [
            command(
                "answer_offer",
                round=due.round,
                seat=seat,
                player=player,
                offer=self._judgement.offer(offers[seat], nothing, nothing),
            )
            for (seat, player), place in self._view.places.items()
            if seat in offers and not place.answered
        ]

    def _decisions(self, due: pb.Due) -> list[pb.Command]:
        paths, moves = {path.name: path for path in due.paths}, []
        for (_, player), place in self._view.places.items():
            if (path := paths.get(place.path)) and place.decided != due.prompt and not place.pending:
                choice = self._judgement.choice(
                    path.choices, path.hands[path.hand - 1], self._view.dealer_hand
                )
                moves.append(command("decide", prompt=due.prompt, player=player, choice=choice))
        return moves
