"""Times around the coming changes of the clocks in Paris. The server runs on the real clock."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

PARIS, LONDON = ZoneInfo("Europe/Paris"), ZoneInfo("Europe/London")
NEW_YORK, SHANGHAI = ZoneInfo("America/New_York"), ZoneInfo("Asia/Shanghai")
DAY, HOUR = timedelta(days=1), timedelta(hours=1)

Span = tuple[datetime, datetime]


@dataclass
class Change:
    """Days count from the Sunday of the change: -2 is the Friday before, and 1 the Monday after."""

    sunday: date

    @classmethod
    def next(cls, shift: timedelta) -> "Change":
        """The first that moves the clocks by `shift`, with the weeks before it still to come."""
        for ahead in range(21, 400):
            change = cls(date.today() + ahead * DAY)
            if change.at(0, "12:00").utcoffset() - change.at(-1, "12:00").utcoffset() == shift:
                return change
        raise LookupError("Paris no longer changes its clocks")

    def at(self, day: int, clock: str = "00:00", zone: tzinfo = PARIS) -> datetime:
        return datetime.combine(self.sunday + day * DAY, time.fromisoformat(clock), zone)

    def span(self, day: int, start: str, end: str, zone: tzinfo = PARIS) -> Span:
        return in_utc(self.at(day, start, zone), self.at(day, end, zone))

    def days(self, first: int, after_last: int, zone: tzinfo = PARIS) -> Span:
        return in_utc(self.at(first, zone=zone), self.at(after_last, zone=zone))

    def date(self, day: int) -> str:
        """An iCalendar DATE."""
        return f"{self.at(day):%Y%m%d}"

    def local(self, day: int, clock: str) -> str:
        """An iCalendar DATE-TIME with no zone."""
        return f"{self.at(day, clock):%Y%m%dT%H%M%S}"

    def event(self, day: int, start: str, end: str, zone: object = PARIS) -> str:
        """The DTSTART and DTEND of an event."""
        return f"""DTSTART;TZID={zone}:{self.local(day, start)}
                   DTEND;TZID={zone}:{self.local(day, end)}"""


CHANGES = {"spring": Change.next(HOUR), "autumn": Change.next(-HOUR)}


def in_utc(start: datetime, end: datetime) -> Span:
    return start.astimezone(UTC), end.astimezone(UTC)


def to_wire(span: Span) -> dict[str, str]:
    return {"start": span[0].isoformat(), "end": span[1].isoformat()}


def from_wire(interval: dict[str, str]) -> Span:
    return in_utc(*(datetime.fromisoformat(interval[bound]) for bound in ("start", "end")))
