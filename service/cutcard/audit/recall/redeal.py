"""Finds a round script's tokens by dealing the round again, at a fresh table."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping

from cutcard import engines
from cutcard import v1 as pb
from cutcard.audit.rounds import Ended
from cutcard.blackjack.round.common_felt import LETTERS
from cutcard.errors import CutcardError
from cutcard.table import CHOICES, MAX_PLAYERS, Table, side_bet_name, side_bet_to_proto, side_bets_of
from cutcard.wording.events import word

_OFFERS = {pb.OFFER_INSURANCE: "insure", pb.OFFER_EVEN_MONEY: "even_money", pb.OFFER_SURRENDER: "surrender"}
_ACTS = {pb.DUE_KIND_PEEK: pb.ACT_PEEK, pb.DUE_KIND_REVEAL: pb.ACT_REVEAL, pb.DUE_KIND_END: pb.ACT_END}
_BY_LETTER = {LETTERS[choice]: number for choice, number in CHOICES.items()}
_FOLLOWS = {"double": pb.WAGER_KIND_DOUBLE, "split": pb.WAGER_KIND_SPLIT}


def bet_of(position: pb.SeatResult) -> int:
    return sum(p.wager.amount for p in position.payouts if p.wager.kind == pb.WAGER_KIND_BET)


def side_bets_in(position: pb.SeatResult) -> dict[str, int]:
    return {name: p.wager.amount for p in position.payouts if (name := side_bet_name(p.wager))}


def follows_of(behind: pb.SeatResult) -> list[str]:
    """What it did follow, whatever it had meant to."""
    return [name for name, kind in _FOLLOWS.items() if _has(behind, kind)]


def _has(position: pb.SeatResult, kind: pb.WagerKind.ValueType) -> bool:
    return any(payout.wager.kind == kind for payout in position.payouts)


class _Seat:
    """One seat's decisions, and the cards that each of its hands is still to get."""

    def __init__(self, result: pb.SeatResult, decisions: list[pb.Decided]) -> None:
        self.decisions = deque(decisions)
        # Hands are numbered as they came to be. A split puts the new one just after its parent.
        order, children = [0], [list[int]()]
        for decided in decisions:
            if decided.choice == pb.CHOICE_SPLIT:
                children[order[decided.hand - 1]].append(len(order))
                children.append([])
                order.insert(decided.hand, len(order))
        final = {number: hand.cards for number, hand in zip(order, result.hands, strict=True)}
        # A hand's first card was dealt to its parent, before the split.
        self._unborn = deque(
            deque([*(final[child][0] for child in children[number]), *final[number][1:]])
            for number in range(len(order))
        )
        self._hands = [self._unborn.popleft()]
        self._hands[0].appendleft(final[0][0])

    def card(self, hand: int) -> str:
        return self._hands[hand - 1].popleft()

    def decide(self) -> pb.Decided:
        decided = self.decisions.popleft()
        if decided.choice == pb.CHOICE_SPLIT:
            self._hands.insert(decided.hand, self._unborn.popleft())
        return decided


class Redeal:
    """Lets a fresh table ask for the cards. After a mending ruling, the order of the reads is no guide."""

    def __init__(
        self,
        ended: Ended,
        seats: list[pb.SeatResult],
        crowd: Mapping[str, pb.SeatResult],
        events: Iterable[pb.Event],
    ) -> None:
        self._result = ended.original
        told: list[pb.Event] = []
        for event in events:
            if event.HasField("decided") or event.offer_answered.offer in _OFFERS:
                told.append(event)
            elif undone := event.taken_back.seat:
                told = [e for e in told if e.offer_answered.seat != undone]
        self._seats = {s.seat: _Seat(s, [e.decided for e in told if e.decided.seat == s.seat]) for s in seats}
        self._offers = [e.offer_answered for e in told if e.offer_answered.seat in self._seats]
        self._dealer = deque(self._result.dealer_hand.cards)
        self._common = deque(self._result.common.cards)
        self._crowd = crowd
        # At a common table, how far along their path each player is.
        self._paths = dict.fromkeys(crowd, "")
        self._crowd_answered = False
        self._table = Table("script")
        self._sequence = 0
        limits = pb.Limits(currency="EUR", max_bet=2**62, max_side_bet=2**62)
        settings = pb.Settings(rules=ended.rules, limits=[limits], dealer_entry=True)
        settings.engine, settings.max_players = engines.CURRENT.number, MAX_PLAYERS if crowd else 0
        settings.side_bets.extend(map(side_bet_to_proto, side_bets_of(ended.settings).values()))
        self._apply(pb.Input(start=pb.Start(settings=settings)))
        self._command(pb.Command(sign_in=pb.SignInRequest(dealer="script")))
        self._command(pb.Command(change_shoe=pb.ChangeShoeRequest()))
        for player, position in (*(("", seat) for seat in seats), *crowd.items()):
            self._bet(player, position)
        self._act(pb.ACT_CLOSE_BETTING)

    def tokens(self) -> list[str]:
        tokens: list[str] = []
        try:
            while self._table.has_stakes:
                tokens += self._step(self._table.due)
        except (IndexError, KeyError):
            raise self._no_script() from None
        return tokens

    def _bet(self, player: str, position: pb.SeatResult) -> None:
        bet = pb.PlaceBetRequest(
            round=self._table.round_id,
            seat=position.seat,
            player=player,
            amount=bet_of(position),
            by_dealer=not player,
        )
        # A side bet can make the dealer draw.
        bet.side_bets.extend(pb.SideStake(name=name, amount=1) for name in side_bets_in(position))
        if position.behind:
            follows = follows_of(position)
            bet.behind.skip_doubles, bet.behind.skip_splits = "double" not in follows, "split" not in follows
        self._command(pb.Command(place_bet=bet))

    def _step(self, due: pb.Due) -> Iterator[str]:
        if due.kind == pb.DUE_KIND_CARD:
            run = self._common if due.seat else self._dealer
            card = self._seats[due.seat].card(due.hand) if due.seat in self._seats else run.popleft()
            self._apply(pb.Input(read=pb.Read(kind=pb.READ_KIND_CARD, card=card)))
            yield card
        elif due.paths:
            yield from self._decide_step(due)
        elif due.crowd_offers and not self._crowd_answered:
            self._crowd_answered = True
            yield from self._answer_for_crowd(due)
        elif due.kind == pb.DUE_KIND_DECISION:
            decided = self._seats[due.seat].decide()
            self._command(
                pb.Command(decide=pb.DecideRequest(prompt=due.prompt, choice=decided.choice, by_dealer=True))
            )
            yield word(pb.Choice, decided.choice)
        elif due.kind == pb.DUE_KIND_OFFERS and self._offers:
            taken = self._offers.pop(0)
            answer = pb.AnswerOfferRequest(
                round=due.round, seat=taken.seat, offer=taken.offer, by_dealer=True
            )
            self._command(pb.Command(answer_offer=answer))
            yield f"{taken.seat}:{_OFFERS[taken.offer]}"
        else:
            self._act(pb.ACT_CLOSE_OFFERS if due.kind == pb.DUE_KIND_OFFERS else _ACTS[due.kind])

    def _answer_for_crowd(self, due: pb.Due) -> Iterator[str]:
        early = any(pb.OFFER_SURRENDER in offered.offers for offered in due.crowd_offers)
        for name, position in self._crowd.items():
            if _has(position, pb.WAGER_KIND_INSURANCE):
                offer = pb.OFFER_INSURANCE
            elif any(payout.outcome == pb.OUTCOME_EVEN_MONEY for payout in position.payouts):
                offer, self._paths[name] = pb.OFFER_EVEN_MONEY, position.path
            elif early and _BY_LETTER.get(position.path) == pb.CHOICE_SURRENDER:
                offer, self._paths[name] = pb.OFFER_SURRENDER, position.path
            else:
                continue
            answer = pb.AnswerOfferRequest(round=due.round, seat=position.seat, player=name, offer=offer)
            self._command(pb.Command(answer_offer=answer))
            yield f"{name}:{_OFFERS[offer]}"

    def _decide_step(self, due: pb.Due) -> Iterator[str]:
        asked = {path.name for path in due.paths}
        for name in [name for name, path in self._paths.items() if path in asked]:
            letter = self._crowd[name].path[len(self._paths[name])]
            self._paths[name] += letter
            decide = pb.DecideRequest(prompt=due.prompt, player=name, choice=_BY_LETTER[letter])
            self._command(pb.Command(decide=decide))
            yield f"{name}:{word(pb.Choice, decide.choice)}"

    def _act(self, act: pb.Act.ValueType) -> None:
        self._command(pb.Command(act=pb.ActRequest(round=self._table.round_id, act=act)))

    def _command(self, command: pb.Command) -> None:
        self._apply(pb.Input(command=command))
        while self._table.has_backlog:
            self._apply(pb.Input(carry_on=pb.CarryOn()))

    def _apply(self, input: pb.Input) -> None:
        input.sequence = self._sequence = self._sequence + 1
        for event in self._table.apply(input):
            if event.HasField("refused"):
                raise self._no_script()
            settled = event.player_event.settled
            if settled.behind and settled.staked != self._crowd[settled.player].staked:
                raise CutcardError(
                    f"round {self._result.round} has no script: {self._crowd[settled.player].player} "
                    "followed only some of a seat's doubles or splits. Give --player for another's script"
                )

    def _no_script(self) -> CutcardError:
        return CutcardError(
            f"round {self._result.round} has no script: after its rulings, it is no round that a "
            "faultless dealer could have dealt. Show it without --script"
        )
