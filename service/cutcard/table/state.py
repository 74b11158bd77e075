"""All that a table remembers. Each part changes its own state, and the others ask it to."""

from cutcard.table.output import Output
from cutcard.table.procedure.procedure import Procedure
from cutcard.table.prompts.prompts import Prompts
from cutcard.table.rounds.rounds import Rounds
from cutcard.table.session.session import Session


class State:
    __slots__ = ("halt", "out", "procedure", "prompts", "rounds", "session")

    def __init__(self, table: str, *, watched: bool = True) -> None:
        self.out = Output(watched)
        self.session = Session(table, self.out)
        self.rounds = Rounds(self.session, self.out)
        self.procedure = Procedure(self.session, self.rounds, self.out)
        self.halt = self.procedure.halt
        self.prompts = Prompts(self.session, self.rounds, self.procedure, self.out)
