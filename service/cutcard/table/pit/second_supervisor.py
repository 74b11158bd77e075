"""Which rulings need a second supervisor."""

from collections import Counter
from collections.abc import Iterable, Mapping

from cutcard import v1 as pb

# What `Settings.second_supervisor_for` may hold.
SECOND_SUPERVISOR_FOR = ("correction", "key_card", "write_off")


def always_needs_second(settings: pb.Settings, ruling: pb.Ruling) -> bool:
    match ruling.WhichOneof("kind"):
        case "correct_card" | "insert_card" | "strike_card":
            return "correction" in settings.second_supervisor_for
        case "key_card":
            return "key_card" in settings.second_supervisor_for
        case "resolve_transfer":
            return ruling.resolve_transfer.settled_outside and "write_off" in settings.second_supervisor_for
    return False


def over_threshold(settings: pb.Settings, moved: Mapping[str, int]) -> bool:
    thresholds = {
        limits.currency: limits.second_supervisor_above
        if limits.HasField("second_supervisor_above")
        else None
        for limits in settings.limits
    }
    # A currency that the table no longer takes has lost its threshold, which must not waive the check.
    fallback = 0 if any(threshold is not None for threshold in thresholds.values()) else None
    return any(
        (threshold := thresholds.get(currency, fallback)) is not None and amount > threshold
        for currency, amount in moved.items()
    )


def same_person(first: str, second: str) -> bool:
    return first.strip().casefold() == second.strip().casefold()


def moved_by(counted: Iterable[pb.Moved], supervisor: str) -> Counter[str]:
    own = (each for each in counted if same_person(each.supervisor, supervisor))
    return Counter({each.currency: each.amount for each in own})


def add_moved(counted: Iterable[pb.Moved], supervisor: str, more: Mapping[str, int]) -> list[pb.Moved]:
    counted = list(counted)
    totals = moved_by(counted, supervisor) + Counter(more)
    return [
        *(each for each in counted if not same_person(each.supervisor, supervisor)),
        *(pb.Moved(supervisor=supervisor, currency=name, amount=totals[name]) for name in sorted(totals)),
    ]
