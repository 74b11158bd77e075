"""What the journal must supply before a table can judge a ruling on the past. It blocks."""

from functools import cache

import structlog

from cutcard import v1 as pb
from cutcard.accounts.store import Accounts
from cutcard.journal.integrity.tree import prove_round
from cutcard.journal.positions import positions_of
from cutcard.journal.store import ArchiveAway, Damaged, Store, StoreAway
from cutcard.phrases import Phrase, phrase
from cutcard.refusal import Refused, unavailable
from cutcard.runtime.runner.committed import RefusedForDamage, read_record
from cutcard.table import concerns

_ON_THE_PAST = ("void_settled", "adjust", "adjust_hand", "resolve_transfer")


def needs_lookup(given: pb.Input) -> bool:
    return given.command.HasField("rule") and given.command.rule.ruling.WhichOneof("kind") in _ON_THE_PAST


def look_up(store: Store, accounts: Accounts, table: str, given: pb.Input) -> None:
    """Fills in `standing`, `erased_wagers` and `parked`. Every record of the table must be in the store."""
    try:
        _look_up(store, table, given)
        given.erased_wagers.extend(_erased_wagers(accounts, given))
    except Damaged as damage:
        raise RefusedForDamage(damage) from None
    except StoreAway as error:
        raise unavailable(why_away(error, phrase("store-away"))) from None


def why_away(error: StoreAway, otherwise: Phrase) -> Phrase:
    """Where the archive is, and what it answered, are for the log alone."""
    if not (isinstance(error, ArchiveAway) and (block := error.block)):
        return otherwise
    structlog.get_logger().error("cannot read the archive", error=str(error))
    return phrase("archive-away", table=block.table, first=block.first, last=block.last)


def _erased_wagers(accounts: Accounts, given: pb.Input) -> list[str]:
    @cache
    def is_erased(player: str, session: str) -> bool:
        return not (accounts.session(player, session) if session else accounts.player(player))

    named = given.command.rule.ruling.adjust.wager
    wagers = (
        payout.wager for seat in (*given.standing.seats, *given.standing.positions) for payout in seat.payouts
    )
    return [w.id for w in wagers if w.by_wallet and named in ("", w.id) and is_erased(w.player, w.session)]


def _look_up(store: Store, table: str, given: pb.Input) -> None:
    ruling = given.command.rule.ruling
    if ruling.HasField("resolve_transfer"):
        item = store.outbox_item(ruling.resolve_transfer.transfer)
        if not (item and item.table == table and item.parked):
            raise Refused(
                pb.REASON_NOT_FOUND,
                phrase("no-parked-transfer", table=table, transfer=ruling.resolve_transfer.transfer),
            )
        given.parked.CopyFrom(item.transfer)
        return
    found = store.round(ruling.adjust.round or ruling.adjust_hand.round or ruling.void_settled.round)
    if found and found.table == table:
        prove_round(store, found)
        _, record = read_record(store, table, max((found.last_sequence, *found.amendments)))
        for event in record.events:
            result = event.round_amended.after if event.HasField("round_amended") else event.round_ended
            if result.round == found.round:
                given.standing.CopyFrom(result)
        crowd = positions_of(store, found, ruling.adjust.player or ruling.void_settled.player)
        given.standing.positions.extend(position for position in crowd if concerns(ruling, position))
