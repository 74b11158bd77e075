"""Turns a round's records into steps, each with the felt as the players then saw it."""

from collections.abc import Callable

from cutcard import v1 as pb
from cutcard.audit.recall.belonging import Belonging
from cutcard.audit.rounds import is_void
from cutcard.audit.view import View
from cutcard.blackjack.rules.cards import face
from cutcard.phrases import Phrase, led_by, phrase
from cutcard.phrases.encoding import encode
from cutcard.wording import sentence
from cutcard.wording.events import told

MAX_STEPS = 2000
# A player or a loose cable can cause any number of these. They give way first.
_CHATTER = frozenset({"refused", "reader_noted", "overdue", "seat_changed"})


class Story:
    """Until the shoe is retired, the only cards in it are those that events name, which are never secret."""

    def __init__(
        self,
        result: pb.RoundResult,
        tells_of: Callable[[str], bool],
        *,
        shoe_retired: bool,
        view: View | None = None,
    ) -> None:
        """A step that concerns one player alone is told only if `tells_of` them."""
        self._tells_of = tells_of
        self.steps: list[pb.RoundStep] = []
        self.left_out = 0
        self._result = result
        self._belonging = Belonging(result)
        self._view = view
        self._shoe_retired = shoe_retired
        self._cards: dict[int, str] = {}
        self._dealer = pb.Hand()
        self._seats: dict[int, pb.SeatHands] = {}
        self._common: pb.CommonHand | None = None
        self._dealing = False
        self._asked = 0

    def take(self, record: pb.Record) -> None:
        if self._shoe_retired:
            self._note_card(record.input)
        for event in self._belonging.events(record):
            if (player := _player_of(event)) and not self._tells_of(player):
                continue
            self._move_felt(event)
            if event.HasField("due"):
                if event.due.prompt == self._asked:
                    continue
                self._asked = event.due.prompt
            seen = self._view.own_event(event, record.input.caller) if self._view else event
            if seen and (text := told(seen)):
                self._add(record.input, seen, text)

    def _note_card(self, input: pb.Input) -> None:
        ruling = input.command.rule.ruling
        if card := input.read.card or ruling.key_card.card or ruling.insert_card.card or ruling.approve.card:
            self._cards[input.sequence] = card

    def _move_felt(self, event: pb.Event) -> None:
        match event.WhichOneof("kind"):
            case "betting_closed":
                self._dealing = True
                if not self._result.HasField("common"):
                    self._seats = {seat: pb.SeatHands(seat=seat) for seat in event.betting_closed.seats}
            case "paths_changed":
                self._common = event.paths_changed
            case "card_dealt" if event.card_dealt.HasField("common"):
                self._common = event.card_dealt.common
            case "card_dealt" if not event.card_dealt.seat:
                self._dealer = event.card_dealt.after
            case "card_dealt":
                dealt = event.card_dealt
                before = self._seats.get(dealt.seat, pb.SeatHands()).hands
                hands = [*before[: dealt.hand - 1], dealt.after, *before[dealt.hand :]]
                self._seats[dealt.seat] = pb.SeatHands(seat=dealt.seat, hands=hands)
            case "decided":
                self._seats[event.decided.seat] = pb.SeatHands(
                    seat=event.decided.seat, hands=event.decided.hands
                )
            case "revealed":
                self._dealer = event.revealed.after
            case "round_mended":
                self._dealer = event.round_mended.dealer_hand
                self._common = self._common and event.round_mended.common
                self._seats = {seat.seat: seat for seat in event.round_mended.seats}
            case "round_ended":
                self._dealer = event.round_ended.dealer_hand
                self._common = self._common and event.round_ended.common
                self._seats = {
                    seat.seat: pb.SeatHands(seat=seat.seat, hands=seat.hands, void=is_void(seat))
                    for seat in event.round_ended.seats
                }

    def _add(self, input: pb.Input, event: pb.Event, text: Phrase) -> None:
        kind = event.WhichOneof("kind") or ""
        # Bets may be changed without end too, so the deal has room of its own, and the end is always told.
        limit = MAX_STEPS if kind in _CHATTER else 2 * MAX_STEPS if not self._dealing else 3 * MAX_STEPS
        if len(self.steps) >= limit and kind != "round_ended":
            self.left_out += 1
            return
        about = getattr(event, kind)
        step = pb.RoundStep(
            sequence=input.sequence,
            time_ms=input.time_ms,
            kind=kind,
            seat=getattr(about, "seat", 0),
            hand=getattr(about, "hand", 0),
            card=getattr(about, "card", ""),
            dealer_hand=self._dealer,
            common=self._common,
            seats=[hands for _, hands in sorted(self._seats.items())],
        )
        secret = self._cards.get(getattr(about, "read", 0), "")
        if secret and kind == "card_set_aside":
            step.card, text = secret, led_by(text, phrase("step-it-was", card=face(secret)))
        elif secret and kind == "card_dealt" and not step.card and self._result.dealer_hand.face_down:
            text = led_by(text, phrase("step-never-turned", card=face(secret)))
        step.text = sentence(text)
        step.text_phrase.CopyFrom(encode(text))
        self.steps.append(step)


def _player_of(event: pb.Event) -> str:
    match kind := event.WhichOneof("kind"):
        case "player_event" | "transfer" | "refused":
            return str(getattr(event, kind).player)
        case "transfer_outcome" | "transfer_parked":
            return str(getattr(event, kind).transfer.player)
    return ""
