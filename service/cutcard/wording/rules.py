"""A rule set in plain words, for players: a phrase for each paragraph."""

from collections.abc import Iterator
from functools import reduce

from cutcard.blackjack.rules.options import Rules
from cutcard.phrases import Fixed, Phrase, led_by, phrase

_HOLE_CARD = {
    "peek_ace_ten": phrase("rules-peek-ace-ten"),
    "peek_ace": phrase("rules-peek-ace"),
    "no_peek": phrase("rules-no-peek"),
    "none": phrase("rules-no-hole-card"),
}
_LATE_BLACKJACK_TAKES = {
    "all": phrase("rules-blackjack-takes-all"),
    "original": phrase("rules-blackjack-takes-original"),
}
_DOUBLE_ON = {
    "any": phrase("rules-double-on-any"),
    "9-11": phrase("rules-double-on-9-11"),
    "10-11": phrase("rules-double-on-10-11"),
}
_SPLIT_DEAL = {
    "both_first": phrase("rules-split-both-first"),
    "one_at_a_time": phrase("rules-split-one-at-a-time"),
}


def describe(rules: Rules) -> list[Phrase]:
    paragraphs = [
        [phrase("rules-aim", decks=rules.decks)],
        [phrase("rules-values")],
        [phrase("rules-pays", odds=rules.blackjack_pays)],
        [phrase("rules-charlie", cards=rules.charlie)] if rules.charlie else [],
        [phrase("rules-stands-on-17" if rules.soft_17 == "stand" else "rules-hits-soft-17")],
        [phrase("rules-22-pushes")] if rules.dealer_22 == "push" else [],
        [*_hole_card(rules)],
        [_doubling(rules)],
        [*_splitting(rules)],
        [*_split_aces(rules)],
        [*_free_stakes(rules)],
        [*_surrender(rules)],
        [phrase("rules-insurance" if rules.insurance else "rules-no-insurance")],
        [phrase("rules-even-money")] if rules.even_money else [],
        [phrase("rules-bet-behind")] if rules.bet_behind else [],
        [phrase("rules-common-hand")] if rules.common else [],
        [phrase("rules-timeout")],
        [phrase("rules-rounding"), phrase("rules-void")],
    ]
    return [reduce(led_by, sentences) for sentences in paragraphs if sentences]


def describe_return(percent: float) -> Phrase:
    return phrase("rules-return", percent=Fixed.rounded(percent, 2))


def _blackjack_can_come_late(rules: Rules) -> bool:
    return rules.hole_card != "peek_ace_ten"


def _hole_card(rules: Rules) -> Iterator[Phrase]:
    yield _HOLE_CARD[rules.hole_card]
    if _blackjack_can_come_late(rules):
        yield _LATE_BLACKJACK_TAKES[rules.dealer_blackjack_takes]


def _doubling(rules: Rules) -> Phrase:
    hands = _DOUBLE_ON[rules.double_on]
    if rules.max_hands == 1:
        return phrase("rules-double", hands=hands)
    if rules.double_after_split:
        return phrase("rules-double-after-split", hands=hands)
    return phrase("rules-double-not-after-split", hands=hands)


def _splitting(rules: Rules) -> list[Phrase]:
    if rules.max_hands == 1:
        return [phrase("rules-no-split")]
    return [phrase("rules-split", hands=rules.max_hands), _SPLIT_DEAL[rules.split_deal]]


def _split_aces(rules: Rules) -> Iterator[Phrase]:
    if rules.max_hands > 1:
        yield phrase("rules-split-aces-play" if rules.hit_split_aces else "rules-split-aces-one-card")
        if rules.max_hands > 2:
            yield phrase("rules-resplit-aces" if rules.resplit_aces else "rules-no-resplit-aces")
        yield phrase("rules-split-21")


def _free_stakes(rules: Rules) -> Iterator[Phrase]:
    free_split = rules.free_split and rules.max_hands > 1
    if rules.free_double:
        yield phrase("rules-free-double", least=10 if rules.double_on == "10-11" else 9)
    if free_split:
        yield phrase("rules-free-split")
    if rules.free_double or free_split:
        yield phrase("rules-free-stake")


def _surrender(rules: Rules) -> Iterator[Phrase]:
    if rules.surrender == "none":
        yield phrase("rules-no-surrender")
        return
    yield phrase("rules-surrender")
    if rules.hole_card in ("peek_ace_ten", "peek_ace"):
        yield phrase(
            "rules-surrender-before-peek" if rules.surrender == "early" else "rules-surrender-after-peek"
        )
    if _blackjack_can_come_late(rules):
        yield phrase("rules-surrender-lost" if rules.surrender == "late" else "rules-surrender-kept")
