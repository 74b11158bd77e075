"""One round: what its players asked for, and what the table said had become of that."""

from collections import defaultdict

from cutcard import v1 as pb
from cutcard.sim.campaign.auditor.evidence import Breach, Check
from cutcard.sim.campaign.auditor.positions import Position

# A seat, and for a position in the crowd its player.
Place = tuple[int, str]
COMMON_SEAT = 1


class Round:
    def __init__(self, round_id: str, settings: pb.Settings) -> None:
        self.id = round_id
        self.settings = settings
        self.rules = settings.rules
        self.common = self.rules.seating == "common"
        self.positions: defaultdict[Place, Position] = defaultdict(Position)
        self.settled: dict[Place, pb.SeatResult] = {}
        self.void = self.decided = False
        # The ids of the wagers that a ruling took out.
        self.voided: set[str] = set()

    @property
    def in_play(self) -> bool:
        return not (self.void or self.decided) and any(each.counted for each in self.positions.values())

    def take_command(self, command: pb.Command, due: pb.Due) -> None:
        """One that was accepted while `due` was due."""
        kind = command.WhichOneof("kind") or ""
        request = getattr(command, kind)
        if kind != "rule" and (named := getattr(request, "round", "")) and named != self.id:
            raise Breach(Check.ANSWER, f"a late {kind} for round {named} landed on round {self.id}")
        match kind:
            case "place_bet":
                self._at(request.seat, request.player, behind=request.HasField("behind")).ask(request)
            case "answer_offer":
                own = self.positions.get((request.seat, ""))
                behind = not (own and own.counted and own.bet.player == request.player)
                self._at(request.seat, request.player, behind=behind).offer_asked = request.offer
            case "decide":
                if (due.kind, due.prompt) != (pb.DUE_KIND_DECISION, request.prompt):
                    raise Breach(Check.ANSWER, f"a late decision for prompt {request.prompt} was taken")
                self._own(due.seat, request.player).ask_choice(request.choice, ahead=False)
            case "decide_ahead":
                self._own(request.seat, request.player).ask_choice(request.choice, ahead=True)

    def take_ruling(self, ruling: pb.Ruling) -> None:
        self.void |= ruling.HasField("void_round")
        if not ruling.HasField("void_seat"):
            return
        target = ruling.void_seat
        named = {
            place
            for place, position in self.positions.items()
            if target.seat in (0, place[0]) and target.player in ("", position.bet.player)
        }
        for place, position in self.positions.items():
            if target.HasField("path"):
                # A decision in the open step has yet to move its player.
                position.may_be_void |= place in named and target.path in (position.path, position.path[:-1])
            elif place in named or ((place[0], "") in named and self.positions[place[0], ""].counted):
                position.may_be_void = True
                self.voided.update(position.counted)

    def take_wager(self, wager: pb.Wager, player: str = "") -> None:
        seat = self.positions.get((wager.seat, ""))
        self.positions[wager.seat, player].take_wager(wager, len(seat.decisions) if seat else 0)

    def take_players(self, event: pb.PlayerEvent, *, by_timer: bool) -> None:
        chosen = event.chosen
        if event.HasField("wager"):
            self.take_wager(event.wager, event.player)
        elif event.HasField("settled"):
            if (place := (event.settled.seat, event.player)) in self.settled:
                raise Breach(Check.PAYOUT, f"{event.player} was settled twice")
            self.settled[place] = event.settled
        elif chosen.ahead:
            if not chosen.choice:
                self.positions[chosen.seat, ""].ask_choice(0, ahead=True)
        elif chosen.offer:
            self.positions[chosen.seat, event.player].take_offer(chosen.offer)
        else:
            decided = pb.Decided(
                seat=chosen.seat, hand=chosen.hand, choice=chosen.choice, timed_out=chosen.timed_out
            )
            self.positions[chosen.seat, event.player].take_decision(decided, by_timer=by_timer)

    def _at(self, seat: int, player: str, *, behind: bool = False) -> Position:
        return self.positions[(COMMON_SEAT, player) if self.common else (seat, player if behind else "")]

    def _own(self, seat: int, player: str) -> Position:
        position = self._at(seat, player)
        if position.bet.player != player:
            raise Breach(Check.PLAY, f"{player} decided on a hand that is not theirs")
        return position
