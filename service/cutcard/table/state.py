"""All that a table remembers. The rules for changing it are in the other modules, one for each phase."""

from collections import deque
from dataclasses import dataclass, field
from enum import StrEnum

from cutcard import v1 as pb
from cutcard.blackjack.rules.choices import Choice
from cutcard.blackjack.rules.options import Rules
from cutcard.table.box import Need
from cutcard.table.felt import Felt
from cutcard.table.shoe import Drawn, Shoe

# Raise this when the same inputs would give other cards, codes or money.
ENGINE = 1

SEATS = range(1, 8)
MAX_STAKE = 10**11
MAX_QUEUED_READS = 100
MAX_CODES_IN_A_RESULT = 100
_SLIPS_SHOWN = 20
_BURNS_SHOWN = 32


class Wait(StrEnum):
    """What a timer waits for."""

    BETS = "bets"
    OFFERS = "offers"
    DECISION = "decision"
    WALLET = "wallet"
    QUIET = "quiet"
    OVERDUE = "overdue"
    IDLE = "idle"


@dataclass(frozen=True, slots=True)
class Timer:
    id: int
    duration_ms: int
    deadline_ms: int
    wait: Wait
    # Tells this wait from the next of its kind.
    mark: int

    @property
    def game(self) -> bool:
        """Firing it moves the game on."""
        return self.wait not in (Wait.OVERDUE, Wait.IDLE)


@dataclass(slots=True)
class Seat:
    # Empty for a person whom only the dealer knows, and who plays with chips.
    player: str
    active_ms: int
    ready: bool = False
    leaving: bool = False


@dataclass(slots=True)
class Wager:
    id: str
    seat: int
    player: str
    kind: pb.WagerKind.ValueType
    currency: str
    amount: int
    by_dealer: bool
    # The hand that it rides on: its place in the order of play, and its `Hand.birth`.
    hand: int = 1
    birth: int = 0
    state: pb.WagerState.ValueType = pb.WAGER_STATE_PENDING
    reason: str = ""
    by_wallet: bool = False


@dataclass(slots=True)
class Round:
    id: str
    wager_prefix: str
    wagers_made: int = 0
    started_ms: int = 0
    # Pending and confirmed.
    wagers: list[Wager] = field(default_factory=list)
    pending: dict[str, Wager] = field(default_factory=dict)
    # Those that counted until a ruling took their seat out.
    voided: list[Wager] = field(default_factory=list)
    # These two hold while the wallet's last answers are awaited.
    betting_closed: bool = False
    offers_closed: bool = False
    felt: Felt | None = None
    # What the wallet would not pay for at this decision.
    unpaid: set[Choice] = field(default_factory=set)
    assumed: list[str] = field(default_factory=list)
    # The reader has been out of touch since the table last ran, whatever halted it first.
    gap_in_halt: bool = False


@dataclass(slots=True)
class State:
    table: str
    # The input in hand, and what it has caused so far.
    sequence: int = 0
    now_ms: int = 0
    events: list[pb.Event] = field(default_factory=list)
    transfers: list[pb.Transfer] = field(default_factory=list)

    lineage: str = ""
    rounds_opened: int = 0
    shoes_loaded: int = 0
    reader_position: tuple[str, int] = ("", 0)

    # What is in force, and what will be once no stakes are down.
    settings: pb.Settings = field(default_factory=pb.Settings)
    rules: Rules = field(default_factory=Rules)
    latest_settings: pb.Settings | None = None
    next_settings: pb.Settings | None = None
    status: pb.TableStatus.ValueType = pb.TABLE_STATUS_OPEN
    ruled_status: pb.TableStatus.ValueType = pb.TABLE_STATUS_OPEN
    retiring: bool = False
    dealer: str = ""
    next_dealer: str = ""

    shoe: Shoe | None = None
    burns_due: int = 0
    seats: dict[int, Seat] = field(default_factory=dict)
    round: Round | None = None

    # The story since the round before.
    first_sequence: int = 0
    last_result: pb.RoundResult | None = None
    codes: list[str] = field(default_factory=list)
    slips: deque[pb.Irregularity] = field(default_factory=lambda: deque(maxlen=_SLIPS_SHOWN))
    # Cards burned off the felt. Those that it burned itself are in `Felt.burned`.
    burned: deque[Drawn] = field(default_factory=lambda: deque(maxlen=_BURNS_SHOWN))
    # The reads of the first two stray cards, in this round or since the last.
    strays: list[int] = field(default_factory=list)

    halt: pb.Halt | None = None
    halt_sequence: int = 0
    queue: list[Drawn] = field(default_factory=list)
    proposal: pb.Proposal | None = None

    # The question that was asked last. A halt leaves it standing.
    question: tuple[Need, int] = (Need(pb.DUE_KIND_UNSPECIFIED), 0)
    prompt: int = 0
    # The remedy for the latest slip, and the record that raised it.
    notice: str = ""
    notice_sequence: int = 0
    overdue: bool = False
    timer: Timer | None = None

    @property
    def felt(self) -> Felt | None:
        return self.round.felt if self.round else None

    @property
    def round_id(self) -> str:
        return self.round.id if self.round else ""

    @property
    def has_stakes(self) -> bool:
        return self.round is not None and (self.round.felt is not None or bool(self.round.wagers))

    @property
    def next_status(self) -> pb.TableStatus.ValueType:
        return pb.TABLE_STATUS_CLOSED if self.retiring else self.ruled_status

    def emit(self) -> pb.Event:
        """A new event to fill in place, which takes a third of the time of nested constructors."""
        event = pb.Event()
        self.events.append(event)
        return event

    def in_play(self) -> tuple[Round, Felt]:
        """For callers that know that the deal has begun."""
        assert self.round and self.round.felt
        return self.round, self.round.felt
