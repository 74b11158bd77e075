"""Cards, written as rank then suit: `As`, `Td`, `9c`."""

from typing import TypeAlias

from cutcard.errors import CutcardError

Card: TypeAlias = str

RANKS = "A23456789TJQK"
SUITS = "shdc"
RED_SUITS = "hd"
DECK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)

# An ace is 1 here; `hands.total` decides when it counts 11.
VALUE: dict[Card, int] = {card: min(RANKS.index(card[0]) + 1, 10) for card in DECK}

_SUIT_SYMBOLS = str.maketrans("♠♥♦♣♤♡♢♧", SUITS * 2, "\ufe0e\ufe0f")


class CardError(CutcardError):
    """The text names no card."""


def face(card: Card) -> str:
    """As it is printed on the card, and shown on a screen: `10♥`."""
    return ("10" if card[0] == "T" else card[0]) + "♠♥♦♣"[SUITS.index(card[1])]


def parse_card(text: str) -> Card:
    """Reads a card as people write it: any letter case, `10d`, `A♠`."""
    plain = text.strip().translate(_SUIT_SYMBOLS)
    rank, suit = plain[:-1].upper(), plain[-1:].lower()
    card = ("T" if rank == "10" else rank) + suit
    if card not in VALUE:
        raise CardError(f"{text[:20]!r} is not a card: write the rank, then the suit, as in As, Td or 9c")
    return card
