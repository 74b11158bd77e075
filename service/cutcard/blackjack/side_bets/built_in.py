"""The side bets that a table can take by naming them."""

from fractions import Fraction as Odds

from cutcard.blackjack.side_bets.bet import Cards, SideBet
from cutcard.blackjack.side_bets.line import Line

# What a table has if its settings name none. Engine 1 journaled no pay table, so its rounds replay by these,
# and they never change. To change what a name gives, put another bet under that name in BUILT_IN.
UNNAMED = (
    SideBet(
        "perfect_pairs",
        "Perfect Pairs",
        Cards.FIRST_TWO,
        (
            Line("perfect pair", Odds(25), same_rank=True, same_suit=True),
            Line("coloured pair", Odds(12), same_rank=True, same_colour=True),
            Line("mixed pair", Odds(6), same_rank=True),
        ),
    ),
    SideBet(
        "21+3",
        "21+3",
        Cards.FIRST_TWO_AND_UP,
        (
            Line("suited trips", Odds(100), same_rank=True, same_suit=True),
            Line("straight flush", Odds(40), straight=True, same_suit=True),
            Line("trips", Odds(30), same_rank=True),
            Line("straight", Odds(10), straight=True),
            Line("flush", Odds(5), same_suit=True),
        ),
    ),
)

_HOT_3 = SideBet(
    "hot_3",
    "Hot 3",
    Cards.FIRST_TWO_AND_UP,
    (
        Line("7-7-7", Odds(100), ranks="777"),
        Line("suited 21", Odds(20), total=(21,), same_suit=True),
        Line("21", Odds(4), total=(21,)),
        Line("20", Odds(2), total=(20,)),
        Line("19", Odds(1), total=(19,)),
    ),
)

_LUCKY_LUCKY = SideBet(
    "lucky_lucky",
    "Lucky Lucky",
    Cards.FIRST_TWO_AND_UP,
    (
        Line("suited 7-7-7", Odds(200), ranks="777", same_suit=True),
        Line("suited 6-7-8", Odds(100), ranks="678", same_suit=True),
        Line("7-7-7", Odds(50), ranks="777"),
        Line("6-7-8", Odds(30), ranks="678"),
        Line("suited 21", Odds(15), total=(21,), same_suit=True),
        Line("21", Odds(3), total=(21,)),
        Line("20", Odds(2), total=(20,)),
        Line("19", Odds(2), total=(19,)),
    ),
)

_LUCKY_LADIES = SideBet(
    "lucky_ladies",
    "Lucky Ladies",
    Cards.FIRST_TWO,
    (
        Line(
            "queens of hearts and dealer blackjack", Odds(1000), ranks="QQ", suit="h", dealer_blackjack=True
        ),
        Line("queens of hearts", Odds(125), ranks="QQ", suit="h"),
        Line("matched 20", Odds(19), total=(20,), same_rank=True, same_suit=True),
        Line("suited 20", Odds(9), total=(20,), same_suit=True),
        Line("20", Odds(4), total=(20,)),
    ),
)

_ROYAL_MATCH = SideBet(
    "royal_match",
    "Royal Match",
    Cards.FIRST_TWO,
    (
        Line("royal match", Odds(25), ranks="KQ", same_suit=True),
        Line("suited", Odds(5, 2), same_suit=True),
    ),
)

_BUST_IT = SideBet(
    "bust_it",
    "Bust It",
    Cards.DEALER,
    (
        Line("bust with 8 or more cards", Odds(250), bust=True, min_cards=8),
        Line("bust with 7 cards", Odds(100), bust=True, min_cards=7),
        Line("bust with 6 cards", Odds(50), bust=True, min_cards=6),
        Line("bust with 5 cards", Odds(9), bust=True, min_cards=5),
        Line("bust with 4 cards", Odds(2), bust=True, min_cards=4),
        Line("bust with 3 cards", Odds(1), bust=True, min_cards=3),
    ),
    blackjack_pushes=True,
)

BUILT_IN = {bet.name: bet for bet in (*UNNAMED, _HOT_3, _LUCKY_LUCKY, _LUCKY_LADIES, _ROYAL_MATCH, _BUST_IT)}
