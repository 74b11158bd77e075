"""Which fields of an event or a snapshot a replay compares."""

# For each message, the last field that the first release wrote. Older records lack a field that is added
# later, and must still replay, so these numbers never go up.
LAST_FIELD = {
    "BettingClosed": 1,
    "CardDealt": 6,
    "CardSetAside": 3,
    "CutCardReached": 1,
    "DealerChanged": 2,
    "Decided": 6,
    "Due": 12,
    "Event": 33,
    "Halt": 3,
    "Hand": 10,
    "Irregularity": 7,
    "Limits": 6,
    "OfferAnswered": 3,
    "OffersClosed": 0,
    "Overdue": 3,
    "Payout": 5,
    "Peeked": 2,
    "Proposal": 4,
    "ReaderNoted": 2,
    "Refusal": 2,
    "Refused": 3,
    "Resumed": 0,
    "Revealed": 3,
    "RoundAmended": 2,
    "RoundMended": 2,
    "RoundOpened": 4,
    "RoundResult": 13,
    "RoundWithdrawn": 1,
    "Rules": 15,
    "Ruling": 17,
    "Ruling.Adjust": 3,
    "Ruling.Approve": 1,
    "Ruling.CorrectCard": 2,
    "Ruling.InsertCard": 2,
    "Ruling.KeyCard": 1,
    "Ruling.ResolveTransfer": 2,
    "Ruling.Resume": 1,
    "Ruling.Simple": 0,
    "Ruling.StrikeCard": 1,
    "Ruling.VoidSeat": 1,
    "Ruling.VoidSettled": 2,
    "RulingEffect": 3,
    "RulingMade": 3,
    "SeatChanged": 5,
    "SeatHands": 3,
    "SeatOffers": 2,
    "SeatResult": 8,
    "Settings": 10,
    "SettingsChanged": 2,
    "ShoeLoaded": 2,
    "ShoeRetired": 5,
    "Snapshot": 36,
    "Snapshot.Drawn": 4,
    "Snapshot.Seat": 4,
    "Snapshot.Shoe": 7,
    "Snapshot.Timer": 5,
    "StatusChanged": 2,
    "TableStarted": 5,
    "Timers": 7,
    "Transfer": 8,
    "TransferParked": 2,
    "Wager": 11,
}

# Fields that are for people to read. A new version may word them anew.
_WORDING = frozenset(
    {
        "Due.text",
        "Halt.text",
        "Irregularity.remedy",
        "Irregularity.text",
        "Payout.explanation",
        "ReaderNoted.detail",
        "Refusal.message",
        "RulingEffect.lines",
        "Snapshot.notice",
        "Wager.reason",
    }
)


def is_compared(full_name: str, number: int) -> bool:
    name = full_name.removeprefix("cutcard.v1.")
    return name not in _WORDING and number <= LAST_FIELD[name.rpartition(".")[0]]
