"""Physical cards that cannot honestly have come out. These are facts on record, and need no statistics."""

from collections import Counter, defaultdict, deque

from cutcard import v1 as pb
from cutcard.audit.reports.protection.findings import Flag

_WHAT = {
    "returned_card": "a card came out a second time from one shoe",
    "foreign_card": "a card of another set came out",
}
_ROUNDS_NAMED = 5


class SuspectCards:
    def __init__(self) -> None:
        self._times: Counter[tuple[str, str]] = Counter()
        self._rounds: defaultdict[tuple[str, str], deque[str]] = defaultdict(deque)

    def take(self, table: str, irregularity: pb.Irregularity) -> None:
        if irregularity.code in _WHAT:
            key = table, irregularity.code
            self._times[key] += 1
            self._rounds[key].append(irregularity.round or "between rounds")
            if len(self._rounds[key]) > _ROUNDS_NAMED:
                self._rounds[key].popleft()

    def flags(self) -> list[Flag]:
        """One for each table and code. Chance has no part in them, so their rates are 0."""
        flags = []
        for (table, code), times in self._times.most_common():
            how_often = "once" if times == 1 else f"{times:,} times"
            evidence = f"{_WHAT[code]}, {how_often}; latest: {', '.join(self._rounds[table, code])}"
            flags.append(Flag("table", table, code, evidence, 0.0, 0.0))
        return flags
