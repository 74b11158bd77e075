"""Wagers and transfers as a screen shows them: by kind and amount, and never by id."""

from cutcard import v1 as pb
from cutcard.phrases import Money, Phrase, phrase

_WAGERS = {
    pb.WAGER_KIND_BET: phrase("stake-bet"),
    pb.WAGER_KIND_DOUBLE: phrase("stake-double"),
    pb.WAGER_KIND_SPLIT: phrase("stake-split"),
    pb.WAGER_KIND_INSURANCE: phrase("stake-insurance"),
    pb.WAGER_KIND_PERFECT_PAIRS: phrase("stake-side-bet", title="Perfect Pairs"),
    pb.WAGER_KIND_TWENTY_ONE_PLUS_THREE: phrase("stake-side-bet", title="21+3"),
}
_TRANSFERS = {
    pb.TRANSFER_KIND_DEBIT: phrase("transfer-debit"),
    pb.TRANSFER_KIND_WIN: phrase("transfer-win"),
    pb.TRANSFER_KIND_ROLLBACK: phrase("transfer-rollback"),
    pb.TRANSFER_KIND_CLOSE: phrase("transfer-close"),
}


def wager_named(wager: pb.Wager) -> Phrase:
    """Such as "bet of 10.00 EUR"."""
    kind = phrase("stake-side-bet", title=wager.side_bet_title or wager.side_bet)
    kind = kind if wager.side_bet_title else _WAGERS.get(wager.kind, kind)
    return phrase("named-wager", kind=kind, amount=Money.of(wager.amount, wager), hand=max(wager.hand, 1))


def transfer_named(transfer: pb.Transfer) -> Phrase:
    """Such as "win of 20.00 EUR for web:4711". A record of the first release has only the id."""
    if transfer.kind not in _TRANSFERS:
        return phrase("transfer-by-id", id=transfer.id[:200])
    amount = Money.of(transfer.amount, transfer)
    return phrase("named-transfer", kind=_TRANSFERS[transfer.kind], amount=amount, player=transfer.player)
