"""The tables of the accounts."""

from cutcard.journal.sql.migrations import Schema, Step
from cutcard.journal.sql.relations import Relation

ACCOUNTS = Schema(
    "accounts",
    int.from_bytes(b"CUTA"),
    format_1=(
        Relation(
            "tokens",
            "id:text place:int digest:blob name:text role:text tables:text created_ms:int revoked_ms:int?",
            "id",
        ),
        Relation("players", "reference:text name:text wallet_user:text wallet_token:text", "reference"),
    ),
    # A new table or column is a `Step` at the end of this list.
    steps=(
        Step("account checksums", columns=("players.checksum:blob",)),
        Step(
            "sessions and restrictions",
            tables=(
                Relation(
                    "sessions",
                    "id:text reference:text wallet_user:text wallet_token:text opened_ms:int checksum:blob",
                    "id",
                    ("(reference)",),
                ),
                Relation("restrictions", "reference:text blocked:int limits:text", "reference"),
            ),
        ),
        Step(
            "balances before amendments",
            tables=(
                Relation(
                    "balances", "transfer:text reference:text balance:text", "transfer", ("(reference)",)
                ),
            ),
        ),
    ),
)
