"""When an operator's gaming days begin and end."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

ONE_DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class GamingDay:
    """A day has the date on which it starts. A start that summer time repeats counts the first time."""

    starts: time = time(0)
    timezone: str = "UTC"

    def end_ms(self, day: date) -> int:
        """The first moment of the next day."""
        return round(1000 * datetime.combine(day + ONE_DAY, self.starts, ZoneInfo(self.timezone)).timestamp())

    def at(self, time_ms: int) -> date:
        # No zone and no start puts a day's date further behind that of UTC than this.
        day = datetime.fromtimestamp(time_ms // 1000, UTC).date() - 2 * ONE_DAY
        while self.end_ms(day) <= time_ms:
            day += ONE_DAY
        return day


MIDNIGHT_UTC = GamingDay()
