"""The steps that made the felt what it is. A ruling edits the cards among them and deals the round again."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from cutcard.blackjack.round.position import Place
from cutcard.blackjack.rules.cards import Card
from cutcard.blackjack.rules.choices import Choice, Offer

# What a player had to go on: the hand's cards, and the dealer's that were face up.
Basis: TypeAlias = tuple[tuple[Card, ...], tuple[Card, ...]]


class Drawn(NamedTuple):
    """One card out of the shoe, named by the record that brought it. The card of a misread is ""."""

    read: int
    card: Card
    time_ms: int
    keyed: bool = False


@dataclass(slots=True)
class Placed:
    """A card was dealt or burned."""

    drawn: Drawn


@dataclass(slots=True)
class Held:
    """A card was held. It is a step again once it is dealt or burned."""

    drawn: Drawn


class Answered(NamedTuple):
    place: Place
    offer: Offer
    basis: Basis


class Decided(NamedTuple):
    seat: int
    hand: int
    choice: Choice
    basis: Basis


class Followed(NamedTuple):
    """A bet behind paid for the seat's double or split, on the hand of that birth."""

    place: Place
    choice: Choice
    birth: int


class Chose(NamedTuple):
    """A player of a common hand decided. It takes effect when all have."""

    place: Place
    choice: Choice
    basis: Basis


class OffersClosed(NamedTuple):
    pass


class Peeked(NamedTuple):
    up: Card
    hole_read: int


class Turned(NamedTuple):
    pass


class Voided(NamedTuple):
    places: tuple[Place, ...]


Step: TypeAlias = (
    Placed | Held | Answered | Decided | Followed | Chose | OffersClosed | Peeked | Turned | Voided
)
