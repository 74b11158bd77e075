"""Writes a recorded round as a round script: the round as it finally stood, dealt with no slip."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from cutcard import v1 as pb
from cutcard.audit.records import records
from cutcard.audit.rounds import Ended, is_void
from cutcard.blackjack.rules.options import PRESETS
from cutcard.blackjack.side_bets.built_in import BUILT_IN
from cutcard.blackjack.side_bets.notation import write_side_bet
from cutcard.errors import CutcardError
from cutcard.journal.store import Store
from cutcard.table import Table, rules_from_proto, side_bet_name, side_bet_to_proto, side_bets_of
from cutcard.wording.events import word

_OFFERS = {pb.OFFER_INSURANCE: "insure", pb.OFFER_EVEN_MONEY: "even_money", pb.OFFER_SURRENDER: "surrender"}
_ACTS = {pb.DUE_KIND_PEEK: pb.ACT_PEEK, pb.DUE_KIND_REVEAL: pb.ACT_REVEAL, pb.DUE_KIND_END: pb.ACT_END}


def round_script(store: Store, ended: Ended) -> dict[str, object]:
    """It holds only cards that lay face up at the end."""
    entry, result = ended.entry, ended.original
    if not result.seats:
        raise CutcardError(f"round {result.round} was voided before any stake counted, so it has no script")
    if result.void:
        seats = list(result.seats)
        play: dict[str, object] = {"dealer": "scripted", "play": "?? void"}
    else:
        seats = [seat for seat in result.seats if not is_void(seat)]
        story = records(store, entry.table, entry.first_sequence, entry.last_sequence)
        play = {"play": " ".join(_Redeal(ended, seats, (e for r in story for e in r.events)).tokens())}
    script = {
        "id": result.round,
        "rules": _rules(ended.rules),
        "bets": {str(seat.seat): _bet(seat) for seat in seats},
        "side_bets": {str(seat.seat): stakes for seat in seats if (stakes := _side_bets(seat))},
        "pay_tables": _own_pay_tables(ended.settings, seats),
        **play,
        "expect": {
            "status": "void" if result.void else "settled",
            "net": {str(seat.seat): seat.net for seat in seats},
        },
        "note": " ".join(_left_out(ended)),
    }
    return {name: value for name, value in script.items() if value}


def _left_out(ended: Ended) -> Iterator[str]:
    result = ended.original
    if result.void:
        yield (
            "The round was voided, and every stake went back. The script has the bets alone: it leaves out "
            "the cards, the decisions and any later stakes, and a misread (??) stands for whatever halted it."
        )
    else:
        yield from (
            f"Seat {seat.seat} was voided, and is left out." for seat in result.seats if is_void(seat)
        )
    if result.irregularities:
        yield f"It leaves out these slips and their remedies: {', '.join(result.irregularities)}."
    if ended.entry.amendments:
        nets = (f"seat {seat.seat} {seat.net:+}" for seat in ended.result.seats)
        yield (
            "A supervisor changed the payouts afterwards, and the script leaves that out: `expect` is the "
            f"round as it was dealt. The nets are now {', '.join(nets)}."
        )


def _rules(message: pb.Rules) -> dict[str, object]:
    """The nearest preset, and what differs from it."""
    rules = asdict(rules_from_proto(message))
    spellings = (
        {"preset": name} | {key: value for key, value in rules.items() if value != getattr(preset, key)}
        for name, preset in PRESETS.items()
    )
    return min(spellings, key=len)


def _bet(seat: pb.SeatResult) -> int:
    return sum(p.wager.amount for p in seat.payouts if p.wager.kind == pb.WAGER_KIND_BET)


def _side_bets(seat: pb.SeatResult) -> dict[str, int]:
    return {name: p.wager.amount for p in seat.payouts if (name := side_bet_name(p.wager))}


def _own_pay_tables(settings: pb.Settings, seats: list[pb.SeatResult]) -> dict[str, object]:
    """Those that were staked on, and that a script would not know by their names."""
    staked = {name for seat in seats for name in _side_bets(seat)}
    bets = (bet for name, bet in side_bets_of(settings).items() if name in staked)
    return {bet.name: write_side_bet(bet) for bet in bets if bet != BUILT_IN.get(bet.name)}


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


class _Redeal:
    """Lets a fresh table ask for the cards. After a mending ruling, the order of the reads is no guide."""

    def __init__(self, ended: Ended, seats: list[pb.SeatResult], events: Iterable[pb.Event]) -> None:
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
        self._table = Table("script")
        self._sequence = 0
        limits = pb.Limits(currency="EUR", max_bet=2**62, max_side_bet=2**62)
        settings = pb.Settings(rules=ended.rules, limits=[limits], dealer_entry=True)
        settings.side_bets.extend(map(side_bet_to_proto, side_bets_of(ended.settings).values()))
        self._apply(pb.Input(start=pb.Start(settings=settings)))
        self._command(pb.Command(sign_in=pb.SignInRequest(dealer="script")))
        self._command(pb.Command(change_shoe=pb.ChangeShoeRequest()))
        for seat in seats:
            bet = pb.PlaceBetRequest(
                round=self._table.round_id, seat=seat.seat, amount=_bet(seat), by_dealer=True
            )
            # A side bet can make the dealer draw.
            bet.side_bets.extend(pb.SideStake(name=name, amount=1) for name in _side_bets(seat))
            self._command(pb.Command(place_bet=bet))
        self._act(pb.ACT_CLOSE_BETTING)

    def tokens(self) -> list[str]:
        tokens: list[str] = []
        try:
            while self._table.has_stakes:
                tokens += self._step(self._table.due)
        except (IndexError, KeyError):
            raise self._no_script() from None
        return tokens

    def _step(self, due: pb.Due) -> Iterator[str]:
        if due.kind == pb.DUE_KIND_CARD:
            card = self._seats[due.seat].card(due.hand) if due.seat else self._dealer.popleft()
            self._apply(pb.Input(read=pb.Read(kind=pb.READ_KIND_CARD, card=card)))
            yield card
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

    def _act(self, act: pb.Act.ValueType) -> None:
        self._command(pb.Command(act=pb.ActRequest(round=self._table.round_id, act=act)))

    def _command(self, command: pb.Command) -> None:
        self._apply(pb.Input(command=command))

    def _apply(self, input: pb.Input) -> None:
        input.sequence = self._sequence = self._sequence + 1
        if any(event.HasField("refused") for event in self._table.apply(input)):
            raise self._no_script()

    def _no_script(self) -> CutcardError:
        return CutcardError(
            f"round {self._result.round} has no script: after its rulings, it is no round that a "
            "faultless dealer could have dealt. Show it without --script"
        )
