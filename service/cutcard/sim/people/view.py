"""What the people at a table know of it, from its updates."""

from collections import deque
from collections.abc import Iterable

from cutcard import v1 as pb

_RESULTS_KEPT = 5
_STANDING = (pb.WAGER_STATE_PENDING, pb.WAGER_STATE_CONFIRMED)


class TableView:
    """`see` it every record from the first, or `show` it a state and then the records that follow."""

    def __init__(self, table: str) -> None:
        self.table = table
        self.rounds_ended = 0
        self.results: deque[pb.RoundResult] = deque(maxlen=_RESULTS_KEPT)
        # The ids of transfers that wait for a supervisor.
        self.parked: list[str] = []
        self.show(pb.TableState())

    @property
    def halted(self) -> bool:
        return self.due.kind == pb.DUE_KIND_RULING

    def show(self, state: pb.TableState) -> None:
        self.sequence = state.sequence
        self.due = state.due
        self.settings = state.settings
        self.shoe = state.shoe
        self.dealer_hand = state.dealer_hand
        self.players = {seat.seat: seat.player for seat in state.seats}
        self.hands = {seat.seat: list(seat.hands) for seat in state.seats}
        self.stakes = {wager.id for seat in state.seats for wager in seat.wagers if wager.state in _STANDING}

    def see(self, sequence: int, events: Iterable[pb.Event]) -> None:
        self.sequence = sequence
        for event in events:
            match kind := event.WhichOneof("kind"):
                case "due":
                    self.due = event.due
                case "card_dealt" if (dealt := event.card_dealt).seat:
                    self.hands.setdefault(dealt.seat, [])[dealt.hand - 1 : dealt.hand] = [dealt.after]
                case "card_dealt" | "revealed":
                    self.dealer_hand = getattr(event, kind).after
                case "decided":
                    self.hands[event.decided.seat] = list(event.decided.hands)
                case "wager" if event.wager.state in _STANDING:
                    self.stakes.add(event.wager.id)
                case "wager":
                    self.stakes.discard(event.wager.id)
                case _:
                    self._note(kind, event)

    def _note(self, kind: str | None, event: pb.Event) -> None:
        match kind:
            case "round_ended":
                self.rounds_ended += 1
                self.results.append(event.round_ended)
                self.stakes, self.hands, self.dealer_hand = set(), {}, pb.Hand()
            case "round_mended":
                self.dealer_hand = event.round_mended.dealer_hand
                self.hands = {seat.seat: list(seat.hands) for seat in event.round_mended.seats}
            case "seat_changed" if event.seat_changed.taken:
                self.players[event.seat_changed.seat] = event.seat_changed.player
            case "seat_changed":
                self.players.pop(event.seat_changed.seat, None)
            case "shoe_loaded":
                loaded = event.shoe_loaded
                self.shoe = pb.ShoeState(shoe=loaded.shoe, decks=loaded.decks, continuous=loaded.continuous)
            case "cut_card_reached":
                self.shoe = pb.ShoeState(shoe=self.shoe.shoe, decks=self.shoe.decks, cut_card_out=True)
            case "taken_back" if event.taken_back.cut_card:
                self.shoe = pb.ShoeState(shoe=self.shoe.shoe, decks=self.shoe.decks)
            case "settings_changed":
                self.settings = event.settings_changed.after
            case "transfer_parked":
                self.parked.append(event.transfer_parked.transfer.id)
