"""The versions of the table's logic. One body of code plays them all, and asks an `Engine` where they differ.

Records are hashed and kept for years, so a released engine never changes. Whatever would make the same
inputs give other cards, codes or money is a named field of `Engine`, which is off for the released ones.
Code asks for it by name, and never compares engines' numbers.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from cutcard.engines import engine_1_fields
from cutcard.errors import CutcardError

# Of the keyed hash by which a table knows a physical card.
MARK_BYTES = 8


class NewerEngine(CutcardError):
    """A later version played the round, so this one can neither judge it nor carry it on."""


@dataclass(frozen=True, slots=True, eq=False)
class Engine:
    number: int
    snapshot_format: int
    # For each message, the last field that it wrote. None for the current engine, which has every field.
    last_fields: Mapping[str, int] | None
    # The kinds of event whose record gets a signed checkpoint.
    signed_kinds: frozenset[str]
    # What its rounds can be searched by.
    index_tags: frozenset[str]
    # A jump of the clock is journaled. Without that, time stands still after a jump back.
    journals_clock_jumps: bool = False
    # A read's mark tells a repeat, a card put back in the shoe, or a card of another set.
    knows_physical_cards: bool = False
    # Changing a bet leaves its unchanged stakes alone, and a stake stands until its raise is confirmed.
    changes_bets_in_place: bool = False
    # A stake that is pending when the players' timer ends gets `wallet_ms` more, and does not fail with it.
    waits_for_late_stakes: bool = False
    # A player whom the wallet will not serve loses the seat along with the bet.
    frees_refused_seats: bool = False
    # The wallet's round is closed in each of a player's currencies, by a transfer of its own if need be.
    closes_each_currency: bool = False
    # Nobody waits for a player who has left: their offers are declined, and the timeout rule plays at once.
    plays_for_leavers: bool = False
    # What becomes of each win and rollback is a record.
    journals_outcomes: bool = False
    # A seat may decide ahead, and a ruling may name a player, a path or a hand.
    knows_positions: bool = False
    # What to do with a card or chips that are already out is an order, which stands until it has been done.
    gives_orders: bool = False
    # The dealer can take back an answer to the offers, and a report of the cut card.
    takes_entries_back: bool = False

    # The rest are not about how a round is played, so they hold from the moment that they are configured.
    # New ids have the random part that came with the last start.
    random_ids: bool = False
    # After a restore, transfers that the lost records may have made or overtaken wait for a supervisor.
    holds_transfers: bool = False
    # A halt keeps every cause, and a ruling may name the halt that it answers.
    halts_keep_causes: bool = False
    # Several proposals can wait at once, and none ends unannounced.
    proposals_stand: bool = False
    # The need for a second supervisor is judged on all that the first has moved in the round.
    counts_moved_by_round: bool = False
    # A dealer's token runs only the table that it has taken.
    checks_dealer_token: bool = False
    # A start and a reload say what code and config run, and a snapshot points to the last that did.
    journals_software: bool = False

    def has(self, field: FieldDescriptor) -> bool:
        if self.last_fields is None:
            return True
        message = field.full_name.removeprefix("cutcard.v1.").rpartition(".")[0]
        return bool(field.number <= self.last_fields.get(message, 0))

    def first_lacked(self, message: Message) -> str:
        """The name of a field that is set, at any depth, and that this engine does not have; if any."""
        for field, value in message.ListFields():
            if not self.has(field):
                return str(field.name)
            for inner in value if field.is_repeated else (value,):
                if isinstance(inner, Message) and (name := self.first_lacked(inner)):
                    return name
        return ""


ENGINE_1 = Engine(
    number=1,
    snapshot_format=1,
    last_fields=engine_1_fields.LAST_FIELDS,
    # A retired shoe's records may be given out, and their proofs need a checkpoint.
    # A reload may come while a round of this engine finishes under a config that names a later one.
    signed_kinds=frozenset(
        {"round_ended", "round_amended", "ruling_made", "shoe_retired", "table_started", "config_reloaded"}
    ),
    index_tags=frozenset({"table", "dealer", "shoe", "player", "irregularity"}),
)

CURRENT = replace(
    ENGINE_1,
    number=2,
    snapshot_format=2,
    last_fields=None,
    random_ids=True,
    holds_transfers=True,
    halts_keep_causes=True,
    proposals_stand=True,
    counts_moved_by_round=True,
    checks_dealer_token=True,
    journals_software=True,
    signed_kinds=ENGINE_1.signed_kinds | {"clock_jumped"},
    index_tags=ENGINE_1.index_tags | {"operator"},
    journals_clock_jumps=True,
    knows_physical_cards=True,
    changes_bets_in_place=True,
    waits_for_late_stakes=True,
    frees_refused_seats=True,
    closes_each_currency=True,
    plays_for_leavers=True,
    journals_outcomes=True,
    knows_positions=True,
    gives_orders=True,
    takes_entries_back=True,
)

ENGINES = {engine.number: engine for engine in (ENGINE_1, CURRENT)}


def numbered(number: int) -> Engine:
    """Engine 1 wrote no number, so 0 stands for it too."""
    engine = ENGINES.get(number or 1)
    if engine is None:
        raise NewerEngine(
            f"it was played by engine {number}, and this cutcard has engine {CURRENT.number}: upgrade cutcard"
        )
    return engine
