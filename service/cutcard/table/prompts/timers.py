"""Which timer runs in each phase."""

from dataclasses import dataclass
from enum import StrEnum

from cutcard.blackjack.round.phases import PHASES, Phase
from cutcard.table.rounds.rounds import Rounds
from cutcard.table.session.session import Session


class Wait(StrEnum):
    """What a timer waits for."""

    BETS = "bets"
    OFFERS = "offers"
    DECISION = "decision"
    WALLET = "wallet"
    QUIET = "quiet"
    OVERDUE = "overdue"
    IDLE = "idle"


# These are waits for the players. They show in `Due.deadline_ms`, and go on while the wallet is asked.
DEADLINES = frozenset({Wait.BETS, Wait.OFFERS, Wait.DECISION, Wait.WALLET})

_FOR_THE_DEALER = {Phase.BURN, *(phase for phase, row in PHASES.items() if row.waits_for == "dealer")}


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


def wanted(
    session: Session, rounds: Rounds, phase: Phase, prompt: int, now_ms: int
) -> tuple[Wait, int, int] | None:
    """The wait, its mark and its length in milliseconds. A length of 0 means that the timer is off."""
    settings = session.settings.current
    timers = settings.timers
    if phase in _FOR_THE_DEALER:
        if phase is Phase.END and settings.assume_end and timers.assumed_end_ms:
            return Wait.QUIET, prompt, timers.assumed_end_ms
        return Wait.OVERDUE, prompt, timers.overdue_ms
    match phase:
        case Phase.DECISION:
            return Wait.DECISION, prompt, timers.decision_ms
        case Phase.OFFERS:
            return Wait.OFFERS, prompt, timers.offers_ms
        case Phase.WALLET:
            return Wait.WALLET, prompt, timers.wallet_ms
        case Phase.BETS if rounds.staked and timers.betting_ms:
            return Wait.BETS, prompt, timers.betting_ms
        case Phase.BETS if timers.idle_seat_ms:
            staked = rounds.current.ledger.seats if rounds.current else ()
            if deadlines_ms := session.seats.idle_deadlines_ms(timers.idle_seat_ms, staked):
                first_ms = min(deadlines_ms.values())
                return Wait.IDLE, first_ms, max(first_ms - now_ms, 1)
    return None
