"""What the people at a table know of it, from its updates."""

from collections import Counter, deque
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
        # The crowd of the open round, which no state shows. It goes by the names that gateways know.
        self.crowd: dict[str, pb.PositionState] = {}
        self._failures: Counter[str] = Counter()
        self.show(pb.TableState())

    @property
    def halted(self) -> bool:
        return self.due.kind == pb.DUE_KIND_RULING

    @property
    def is_common(self) -> bool:
        return self.settings.rules.seating == "common"

    @property
    def has_stakes(self) -> bool:
        return bool(self.stakes or self.crowd or self._crowd_shown)

    def position_of(self, player: str) -> pb.PositionState | None:
        return self.crowd.get(_own_name(player))

    def failures_of(self, player: str) -> int:
        """How many of their stakes in this round the wallet did not pay."""
        return self._failures[_own_name(player)]

    def show(self, state: pb.TableState) -> None:
        self.sequence = state.sequence
        self.due = state.due
        self.settings = state.settings
        self.shoe = state.shoe
        self.dealer_hand = state.dealer_hand
        self.common = state.common
        self._crowd_shown = bool(state.crowd.seats)
        self.players = {seat.seat: seat.player for seat in state.seats}
        self.hands = {seat.seat: list(seat.hands) for seat in state.seats}
        self.stakes = {wager.id for seat in state.seats for wager in seat.wagers if wager.state in _STANDING}

    def see(self, sequence: int, events: Iterable[pb.Event]) -> None:
        self.sequence = sequence
        for event in events:
            match kind := event.WhichOneof("kind"):
                case "due":
                    self.due = event.due
                case "card_dealt" if event.card_dealt.HasField("common"):
                    self.common = event.card_dealt.common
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
                case "player_event":
                    self._follow_crowd(event.player_event)
                case _:
                    self._note(kind, event)

    def _follow_crowd(self, event: pb.PlayerEvent) -> None:
        name, wager, chosen = _own_name(event.player), event.wager, event.chosen
        position = self.crowd.get(name)
        if wager.kind == pb.WAGER_KIND_BET and wager.state in _STANDING:
            self.crowd[name] = pb.PositionState(seat=wager.seat, wagers=[wager])
        elif position is None:
            return
        elif wager.id == position.wagers[0].id:
            del self.crowd[name]
        elif wager.state == pb.WAGER_STATE_FAILED:
            self._failures[name] += 1
        elif event.HasField("chosen") and not chosen.ahead:
            position.path, position.offer = chosen.path, chosen.offer or position.offer

    def _note(self, kind: str | None, event: pb.Event) -> None:
        match kind:
            case "round_ended":
                self.rounds_ended += 1
                self.results.append(event.round_ended)
                self.stakes, self.hands, self.dealer_hand = set(), {}, pb.Hand()
                self.crowd, self._failures, self._crowd_shown = {}, Counter(), False
                self.common = pb.CommonHand()
            case "round_mended":
                self.dealer_hand, self.common = event.round_mended.dealer_hand, event.round_mended.common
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


def _own_name(player: str) -> str:
    """The pit sees it with the gateway's name in front."""
    return player.rpartition(":")[2]
