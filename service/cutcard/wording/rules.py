"""A rule set in plain words, for players."""

from cutcard.blackjack.rules.options import Rules
from cutcard.blackjack.side_bets.built_in import UNNAMED

_HOLE_CARD = {
    "peek_ace_ten": "The dealer takes a card face down, and checks for blackjack under an ace or a ten.",
    "peek_ace": "The dealer takes a card face down, and checks for blackjack only under an ace.",
    "no_peek": "The dealer takes a card face down, and does not look at it until everyone has played.",
    "none": "The dealer takes a second card only after everyone has played.",
}
_LATE_BLACKJACK_TAKES = {
    "all": "your bet, with any doubles and splits",
    "original": "only your original bet: doubles and splits come back",
}
_DOUBLE_ON = {
    "any": "any two cards under 21",
    "9-11": "two cards that total 9, 10 or 11",
    "10-11": "two cards that total 10 or 11",
}
_SPLIT_DEAL = {
    "both_first": "Both hands get their second card before you play the first.",
    "one_at_a_time": "Each hand gets its second card when its turn comes.",
}


def describe(rules: Rules, *, side_bets: bool = False) -> list[str]:
    """One short paragraph for each rule. The wording may change."""
    decks = "one deck" if rules.decks == 1 else f"{rules.decks} decks"
    soft_17 = "stands on every 17" if rules.soft_17 == "stand" else "on soft 17, and stands on hard 17"
    after_split = "" if rules.max_hands == 1 else ", also after a split"
    if rules.max_hands > 1 and not rules.double_after_split:
        after_split = ", but not after a split"
    return [
        f"The game is dealt from {decks}. Get closer to 21 than the dealer, without going over.",
        "Picture cards count 10. An ace counts 11 (a soft hand) unless that would pass 21; then it counts 1.",
        f"A win pays 1:1, and equal totals push. Blackjack, 21 in your first two cards, pays "
        f"{rules.blackjack_pays} and beats any other 21.",
        f"The dealer draws on 16 or less and {soft_17}.",
        _hole_card(rules),
        f"You may double on {_DOUBLE_ON[rules.double_on]}{after_split}. The hand gets exactly one more card.",
        *_splitting(rules),
        _surrender(rules),
        *_offers(rules),
        *(_side_bets() if side_bets else []),
        "If your time runs out, a hand of 11 or less hits, any other stands, and an offer is declined.",
        "A payout is rounded down to the currency's smallest unit.",
    ]


def _blackjack_can_come_late(rules: Rules) -> bool:
    return rules.hole_card != "peek_ace_ten"


def _hole_card(rules: Rules) -> str:
    text = _HOLE_CARD[rules.hole_card]
    if _blackjack_can_come_late(rules):
        takes = _LATE_BLACKJACK_TAKES[rules.dealer_blackjack_takes]
        text += f" A dealer blackjack found after you have played takes {takes}."
    return text


def _splitting(rules: Rules) -> list[str]:
    if rules.max_hands == 1:
        return ["Pairs cannot be split."]
    limit = "once" if rules.max_hands == 2 else f"into as many as {rules.max_hands} hands"
    aces = "are played like other split hands" if rules.hit_split_aces else "get one card each"
    if rules.max_hands > 2:
        aces += ", and may be split again" if rules.resplit_aces else ", and cannot be split again"
    return [
        f"You may split two cards of equal value {limit}. {_SPLIT_DEAL[rules.split_deal]}",
        f"Split aces {aces}. A 21 after a split is not blackjack, and pays 1:1.",
    ]


def _surrender(rules: Rules) -> str:
    if rules.surrender == "none":
        return "There is no surrender."
    text = "You may surrender as your first decision on your first two cards, and get half your bet back."
    if rules.hole_card in ("peek_ace_ten", "peek_ace"):
        when = "also before" if rules.surrender == "early" else "only after"
        text += f" When the dealer checks for blackjack, you may do so {when} the check."
    if _blackjack_can_come_late(rules):
        outcome = "nothing comes back" if rules.surrender == "late" else "you keep that half"
        text += f" If the dealer later shows blackjack, {outcome}."
    return text


def _offers(rules: Rules) -> list[str]:
    offers = [
        "When the dealer shows an ace you may take insurance for half your bet. "
        "It pays 2:1 if the dealer has blackjack."
        if rules.insurance
        else "There is no insurance."
    ]
    if rules.even_money:
        offers.append("With blackjack against an ace you may take even money: 1:1, whatever the dealer has.")
    return offers


def _side_bets() -> list[str]:
    pairs, three = (", ".join(f"{line.name} {line.pays}" for line in bet.lines) for bet in UNNAMED)
    return [
        f"The Perfect Pairs side bet wins if your first two cards have the same rank: {pairs}. "
        "A perfect pair is of one suit.",
        f"The 21+3 side bet is on your first two cards and the dealer's up card: {three}. "
        "An ace is high or low, and only the best line pays.",
    ]
