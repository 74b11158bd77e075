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


@dataclass(frozen=True, slots=True)
class Verdict:
    tables: list[TableVerdict]
    # The first of each table, then those of the whole.
    faults: list[Fault]
    # What the check could not prove about the whole, in plain words.
    unproven: list[str]
    # Set if what was checked is an operator's signed statement, which has no records.
    operator: str = ""

    @property
    def ok(self) -> bool:
        return not self.faults

    @property
    def money(self) -> dict[str, Balance]:
        totals: dict[str, Balance] = {}
        for table in self.tables:
            for currency, balance in table.money.items():
                total = totals.setdefault(currency, Balance())
                total.staked += balance.staked
                total.paid += balance.paid
                total.house += balance.house
                for places in balance.decimal_places:
                    total.note_places(places)
        return dict(sorted(totals.items()))


def faults_of(tables: list[TableVerdict]) -> list[Fault]:
    return [table.fault for table in tables if table.fault]
