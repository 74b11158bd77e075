"""Whom a ruling on a settled round is about."""

from cutcard import v1 as pb

AMENDMENTS = ("void_settled", "adjust", "adjust_hand")


def concerns(ruling: pb.Ruling, position: pb.SeatResult) -> bool:
    if ruling.HasField("adjust"):
        named = ruling.adjust.player in ("", position.player)
        return named and any(payout.wager.id == ruling.adjust.wager for payout in position.payouts)
    target = ruling.adjust_hand if ruling.HasField("adjust_hand") else ruling.void_settled
    return (
        target.seat in (0, position.seat)
        and ruling.void_settled.player in ("", position.player)
        and (not target.HasField("path") or target.path == position.path)
    )


def names_positions(ruling: pb.Ruling) -> bool:
    """It picks out less than a whole seat."""
    targets = (ruling.void_seat, ruling.void_settled)
    return ruling.HasField("adjust_hand") or any(each.player or each.HasField("path") for each in targets)
