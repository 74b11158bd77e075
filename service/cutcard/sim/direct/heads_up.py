"""One basic-strategy player against a faultless dealer, at a real table with no service around it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from cutcard import engines
from cutcard import v1 as pb
from cutcard.blackjack.maths import Strategy
from cutcard.blackjack.round.phases import END, OFFERS, SHOE, Phase
from cutcard.blackjack.rules.cards import DECK, Card
from cutcard.blackjack.rules.options import Rules
from cutcard.blackjack.side_bets.bet import SideBet
from cutcard.errors import CutcardError
from cutcard.sim.people.judgement import best_choice, best_offer
from cutcard.table import Table, rules_to_proto, side_bet_to_proto

# Halves and fifths of it are whole, so no payout is rounded.
BET = 1000

_SEAT, _PLAYER = 1, "player"
_PENETRATION = 0.75
# Three quarters of one deck would leave too few cards to finish a round with splits.
_MIN_CARDS_BEHIND_CUT = 26
# More than any round takes.
_MOST_INPUTS = 500


class HeadsUp:
    """Answers whatever the table says is due. The table alone runs the round and settles it.

    The choices are the simulated player's. It has no `Crew`, since a view and new messages would slow it.
    """

    def __init__(
        self,
        rules: Rules,
        strategy: Strategy,
        rng: Random,
        *,
        cut_card: bool,
        side_bets: Sequence[SideBet] = (),
    ) -> None:
        # For each side bet, the same as `shoes` gives for the main game.
        self.side_shoes: dict[str, list[tuple[int, int]]] = {bet.name: [] for bet in side_bets}
        self._side_nets: Counter[str] = Counter()
        self._table = Table("simulation", watched=False)
        self._cut_card, self._common = cut_card, rules.common
        self._strategy = strategy
        self._random = rng.random
        self._sequence = 0
        self._cards = list(DECK * rules.decks)
        self._left = size = len(self._cards)
        # Building a message costs far more than changing one, so these are used again and again.
        self._reads = {card: pb.Input(read=pb.Read(kind=pb.READ_KIND_CARD, card=card)) for card in DECK}
        self._new_shoe = pb.Input(command=pb.Command(change_shoe=pb.ChangeShoeRequest()))
        bet = pb.PlaceBetRequest(seat=_SEAT, player=_PLAYER, amount=BET)
        bet.side_bets.extend(pb.SideStake(name=name, amount=BET) for name in self.side_shoes)
        self._bet = pb.Input(command=pb.Command(place_bet=bet))
        self._decision = pb.Input(command=pb.Command(decide=pb.DecideRequest(player=_PLAYER)))
        self._close, self._end = (
            pb.Input(command=pb.Command(act=pb.ActRequest(act=act)))
            for act in (pb.ACT_CLOSE_BETTING, pb.ACT_END)
        )
        self._decide_request = self._decision.command.decide
        self._naming_the_round = self._bet.command.place_bet, self._close.command.act, self._end.command.act
        settings = pb.Settings(
            engine=engines.CURRENT.number,
            rules=rules_to_proto(rules),
            limits=[pb.Limits(currency="EUR", min_bet=BET, max_bet=BET, max_side_bet=BET)],
            side_bets=map(side_bet_to_proto, side_bets),
            cut_card_after=min(int(size * _PENETRATION), size - _MIN_CARDS_BEHIND_CUT) if cut_card else 0,
            continuous_shuffler=not cut_card,
            assume_peek=True,
            assume_reveal=True,
        )
        self._apply(pb.Input(start=pb.Start(lineage="0", settings=settings)))
        self._apply(pb.Input(command=pb.Command(sign_in=pb.SignInRequest(dealer="dealer"))))

    def shoes(self, rounds: int) -> Iterator[tuple[int, int]]:
        """Plays that many rounds. Gives each shoe's number of rounds, and the main game's net over them."""
        while rounds:
            if self._cut_card:
                self._apply(self._new_shoe)
            self._left = len(self._cards)
            played = net = 0
            while played < (rounds if self._cut_card else 1) and self._table.asked is not SHOE:
                net += self._play_round()
                played += 1
            rounds -= played
            for name, shoes in self.side_shoes.items():
                shoes.append((played, self._side_nets.pop(name)))
            yield played, net

    def _play_round(self) -> int:
        table = self._table
        for request in self._naming_the_round:
            request.round = table.round_id
        self._apply(self._bet)
        self._apply(self._close)
        hands: list[list[Card]] = [[]]
        # Which of them came from a free split.
        free = [False]
        dealer: list[Card] = []
        for _ in range(_MOST_INPUTS):
            phase, seat, hand = asked = table.asked
            if phase is Phase.CARD:
                (hands[hand - 1] if seat else dealer).append(self._deal())
            elif asked is OFFERS:
                self._answer(table.due, hands[0], dealer[0])
            elif asked is END:
                return self._main_net(self._end_round())
            else:
                self._decide(table.due, hands, free, dealer[0])
        raise CutcardError(f"the simulated table is stuck in round {table.round_id}, on {table.asked.phase}")

    def _end_round(self) -> pb.SeatResult:
        for event in self._apply(self._end):
            if event.HasField("round_ended"):
                return event.round_ended.seats[0]
            if event.HasField("player_event"):
                return event.player_event.settled
        raise CutcardError(f"the simulated table did not settle round {self._table.round_id}")

    def _main_net(self, seat: pb.SeatResult) -> int:
        net = seat.net
        for payout in seat.payouts if self.side_shoes else ():
            if payout.wager.side_bet:
                self._side_nets[payout.wager.side_bet] += payout.amount - BET
                net -= payout.amount - BET
        return net

    def _deal(self) -> Card:
        # Shuffling as the cards are drawn spares the hundreds that a round never reaches.
        cards, pick = self._cards, int(self._random() * self._left)
        self._left = last = self._left - 1
        card = cards[pick]
        cards[pick], cards[last] = cards[last], card
        self._apply(self._reads[card])
        return card

    def _decide(self, due: pb.Due, hands: list[list[Card]], free: list[bool], up_card: Card) -> None:
        asked: pb.Due | pb.Path = due
        if self._common:
            # A common card names no hand.
            asked = path = due.paths[0]
            hands[:] = (list(hand.cards) for hand in path.hands)
        number = asked.hand
        hand = hands[number - 1]
        choice = best_choice(
            self._strategy, asked.choices[:], hand, up_card, split=len(hands) > 1, free=free[number - 1]
        )
        if choice == pb.CHOICE_SPLIT:
            hands.insert(number, [hand.pop()])
            free.insert(number, choice in asked.free_choices)
        self._decide_request.prompt, self._decide_request.choice = due.prompt, choice
        self._apply(self._decision)

    def _answer(self, due: pb.Due, hand: list[Card], up_card: Card) -> None:
        offer = best_offer(self._strategy, (due.offers or due.crowd_offers)[0], hand, up_card)
        answer = pb.AnswerOfferRequest(round=due.round, seat=_SEAT, player=_PLAYER, offer=offer)
        self._apply(pb.Input(command=pb.Command(answer_offer=answer)))

    def _apply(self, input: pb.Input) -> list[pb.Event]:
        input.sequence = self._sequence = self._sequence + 1
        return self._table.apply(input)
