"""A side bet and its pay table in plain words, for players."""

from functools import reduce

from cutcard import v1 as pb
from cutcard.blackjack.side_bets.bet import Cards, SideBet
from cutcard.blackjack.side_bets.line import Line
from cutcard.phrases import Fixed, Phrase, either, led_by, phrase


def describe_side_bet(bet: SideBet, return_percent: float) -> Phrase:
    about = {
        Cards.FIRST_TWO: phrase("side-bet-on-first-two", title=bet.title),
        Cards.FIRST_TWO_AND_UP: phrase("side-bet-on-first-two-and-up", title=bet.title),
        Cards.DEALER: phrase("side-bet-on-dealer", title=bet.title),
    }[bet.cards]
    if bet.blackjack_pushes:
        about = led_by(about, phrase("side-bet-blackjack-pushes"))
    return led_by(about, phrase("side-bet-return", percent=Fixed.rounded(return_percent, 2)))


def describe_line(line: Line) -> Phrase:
    return phrase("side-bet-line", line=line.name, odds=line.pays, conditions=conditions_of(line))


def conditions_of(line: Line | pb.PayLine) -> Phrase:
    """A studio may call a line anything, so its conditions are spelt out."""
    totals = either(*(phrase("total", points=points) for points in line.total))
    conditions = (
        (line.ranks, phrase("condition-ranks", ranks="-".join(line.ranks).replace("T", "10"))),
        (line.total, phrase("condition-total", totals=totals)),
        (line.bust, phrase("condition-bust")),
        (line.min_cards, phrase("condition-min-cards", cards=line.min_cards)),
        (line.same_rank, phrase("condition-same-rank")),
        (line.straight, phrase("condition-straight")),
        (line.suit, phrase("condition-suit", suit=line.suit)),
        (line.colour, phrase("condition-colour", colour=line.colour)),
        (line.same_suit, phrase("condition-same-suit")),
        (line.same_colour, phrase("condition-same-colour")),
        (line.dealer_blackjack, phrase("condition-dealer-blackjack")),
    )
    return reduce(_and, (words for is_set, words in conditions if is_set))


def _and(first: Phrase, second: Phrase) -> Phrase:
    return phrase("side-bet-and", first=first, second=second)
