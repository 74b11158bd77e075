"""How the people at a table behave. Each rate is a chance from 0 to 1."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cutcard import v1 as pb


@dataclass(frozen=True, slots=True)
class Temperament:
    # The players.
    crowds: tuple[int, ...] = ()
    """How many seats bet in a round. With none given, they all do."""
    stakes: tuple[int, ...] = (5, 5, 10, 10, 10, 20, 25, 50)
    """In units; the seats take the currencies in turn. With none given, any amount in any currency."""
    unit: int = 0
    """0 is the table's least bet."""
    odd_change: int = 0
    """Less than this is added to a stake, so that payouts need rounding."""
    side_bet_rate: float = 0.15
    side_stake: int = 0
    """0 is the table's least side bet."""
    likings: Mapping[int, int] = field(default_factory=dict)
    """Players with no strategy choose by these weights. With none given, they draw to 17."""
    low_hand_hit_liking: int = 1
    say_ready: bool = True
    """Otherwise the dealer closes the betting."""
    fidget_rate: float = 0.0
    """Of changing a bet, leaving, or having the offers closed early. Such players act one at a time."""
    dither_rate: float = 0.0
    """Of leaving it to the timer."""
    blunder_rate: float = 0.0
    """Of picking from every choice or offer, legal or not."""
    ahead_rate: float = 0.0
    """Of deciding on a plain hand before the seat's turn."""
    tip_rate: float = 0.0
    """For each player and round, at a table that takes tips."""

    # The crowd.
    skip_rate: float = 0.2
    """Of a bet behind that does not follow doubles, and again of one that does not follow splits."""
    hunch_rate: float = 0.0
    """Of setting the strategy aside on a common hand, so that the paths part."""
    await_visitors: bool = False
    """Being ready closes no betting where there may be a crowd. Otherwise the dealer closes it at once."""

    # The dealer.
    slip_rate: float = 0.0
    """For each round. The kinds of slip take turns, and each waits for its moment."""
    stray_rate: float = 0.0
    """For each move: of a card or an act, whatever is due."""
    forgets_end_rate: float = 0.0
    """At a table that will assume the end."""
    bad_shuffle_rate: float = 0.0
    no_cut_card_rate: float = 0.0
    cards_behind_cut: int | None = None
    """By default a quarter of the shoe. With 0 there is no cut card, and the table must count."""

    # The supervisor.
    whim_rate: float = 0.0
    """Of voiding a seat or a round that could go on. Such a supervisor also burns queued cards at random."""


# Give these players a strategy. With a `slip_rate`, the dealer is fallible.
FAULTLESS = Temperament()

# A full room, in which every feature of a table gets some use.
SOCIABLE = Temperament(ahead_rate=0.5, tip_rate=0.02, hunch_rate=0.25)

# The least work that keeps a table going.
MECHANICAL = Temperament(stakes=(1,), unit=1000, side_bet_rate=0, say_ready=False, cards_behind_cut=0)

# Legal and unwise, so that a journal has every kind of wager.
CARELESS = Temperament(
    stakes=(1, 1, 2, 5),
    unit=500,
    odd_change=10,
    side_bet_rate=1 / 3,
    side_stake=100,
    likings={pb.CHOICE_SPLIT: 1000},
    say_ready=False,
    cards_behind_cut=0,
)

WILD = Temperament(
    # A small round meets as many faults for each record as a full one, and ends sooner.
    crowds=(1,) * 60 + (2,) * 6 + (3, 3, 5, 7),
    stakes=(),
    side_bet_rate=1 / 7,
    likings={pb.CHOICE_STAND: 5, pb.CHOICE_SPLIT: 25},
    low_hand_hit_liking=8,
    say_ready=False,
    fidget_rate=0.11,
    dither_rate=0.015,
    blunder_rate=0.04,
    stray_rate=0.016,
    forgets_end_rate=0.25,
    bad_shuffle_rate=1 / 3,
    no_cut_card_rate=0.1,
    cards_behind_cut=20,
    whim_rate=1 / 12,
)
