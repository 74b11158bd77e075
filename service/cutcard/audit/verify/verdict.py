"""What a check of the journal found."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Fault:
    # Empty, and 0, if it belongs to no one table or record.
    table: str
    sequence: int
    problem: str

    def __str__(self) -> str:
        place = [f"table {self.table}"] * bool(self.table) + [f"record {self.sequence}"] * bool(self.sequence)
        return f"{', '.join(place)}: {self.problem}" if place else self.problem


@dataclass(slots=True)
class Balance:
    """One currency's stakes and payouts, as last amended. They equal once the house's result is counted."""

    staked: int = 0
    paid: int = 0
    house: int = 0
    # Each number of decimal places that its rounds were journaled with.
    decimal_places: list[int] = field(default_factory=list)

    def note_places(self, places: int | None) -> None:
        if places is not None and places not in self.decimal_places:
            self.decimal_places.append(places)

    def add(self, other: "Balance") -> None:
        self.staked += other.staked
        self.paid += other.paid
        self.house += other.house
        for places in other.decimal_places:
            self.note_places(places)


@dataclass(slots=True)
class TableVerdict:
    """One table's records, up to the first that is wrong."""

    table: str
    records: int = 0
    rounds: int = 0
    checkpoints: int = 0
    # The last record that is under a good signature, and under a checkpoint from outside.
    signed_to: int = 0
    witnessed_to: int = 0
    # The last that every demanded witness cosigned in time.
    cosigned_to: int = 0
    # That of the last checkpoint.
    lineage: str = ""
    money: dict[str, Balance] = field(default_factory=dict)
    fault: Fault | None = None
    unproven: list[str] = field(default_factory=list)
    # As its last start says. None if no start was among the records.
    simulated: bool | None = None
    # How many records at the end were left, for want of the sealing key.
    sealed: int = 0
    # The records up to this one were not checked, or counted: a trusted checkpoint vouches for them.
    trusted_to: int = 0

    def add(self, piece: "TableVerdict") -> None:
        """Counts in the next piece of the log."""
        self.records += piece.records
        self.rounds += piece.rounds
        self.sealed += piece.sealed
        self.cosigned_to = piece.cosigned_to or self.cosigned_to
        self.simulated = self.simulated if piece.simulated is None else piece.simulated
        self.fault = piece.fault
        for currency, balance in piece.money.items():
            self.money.setdefault(currency, Balance()).add(balance)


@dataclass(frozen=True, slots=True)
class Verdict:
    tables: list[TableVerdict]
    # The first of each table, then those of the whole.
    faults: list[Fault]
    # What the check could not prove about the whole, in plain words.
    unproven: list[str]
    # Set if what was checked is an operator's signed statement, which has no records.
    operator: str = ""
    # Of a store that passed: the signed checkpoints that a later run may start from.
    reached: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.faults

    @property
    def money(self) -> dict[str, Balance]:
        totals: dict[str, Balance] = {}
        for table in self.tables:
            for currency, balance in table.money.items():
                totals.setdefault(currency, Balance()).add(balance)
        return dict(sorted(totals.items()))


def faults_of(tables: list[TableVerdict]) -> list[Fault]:
    return [table.fault for table in tables if table.fault]
