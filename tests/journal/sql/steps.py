"""Steps such as a later feature would add, for this process or for one that calls `add` first."""

from cutcard.accounts.schema import ACCOUNTS
from cutcard.journal.sql.migrations import Step
from cutcard.journal.sql.relations import Relation
from cutcard.journal.sql.schema import JOURNAL

NOTES = Relation("test_notes", "id:text body:blob", "id", ("(body)",))
VISITS = Relation("test_visits", "id:text ended_ms:int?", "id")
COLUMNS = ("records.test_sum:blob", "outbox.test_count:int", "rounds.test_tag:text", "store.test_mark:int?")


def add(assign=setattr):
    journal = (Step("test's notes", (NOTES,), COLUMNS), Step("test titles", (), ("test_notes.title:text",)))
    accounts = Step("test visits", (VISITS,), ("tokens.test_owner:text", "players.test_owner:text"))
    assign(JOURNAL, "steps", (*JOURNAL.steps, *journal))
    assign(ACCOUNTS, "steps", (*ACCOUNTS.steps, accounts))
