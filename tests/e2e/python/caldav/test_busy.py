"""The busy times that events in a CalDAV calendar make, in the weeks around a change of clocks."""

from collections.abc import AsyncIterator, Callable, Iterable
from datetime import UTC, tzinfo

import pytest

from clocks import LONDON, NEW_YORK, PARIS, SHANGHAI, Change, Span, in_utc
from dav import Calendar
from people import Person, planning
from server import Server

pytestmark = pytest.mark.anyio

MONDAYS = (-13, -6, 1, 8)
WEEKLY = "RRULE:FREQ=WEEKLY"

# As Outlook writes it.
PARIS_BY_NAME = """
    BEGIN:VTIMEZONE
    TZID:{}
    BEGIN:STANDARD
    DTSTART:16010101T030000
    TZOFFSETFROM:+0200
    TZOFFSETTO:+0100
    RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=-1SU;BYMONTH=10
    END:STANDARD
    BEGIN:DAYLIGHT
    DTSTART:16010101T020000
    TZOFFSETFROM:+0100
    TZOFFSETTO:+0200
    RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=-1SU;BYMONTH=3
    END:DAYLIGHT
    END:VTIMEZONE"""

# A case fills a calendar, and gives the times at which its owner in Paris is then busy.
Case = Callable[[Calendar, Change], list[Span]]
CASES: list[Case] = []


def case(function: Case) -> Case:
    CASES.append(function)
    return function


def mornings(change: Change, days: Iterable[int], zone: tzinfo = PARIS) -> list[Span]:
    return [change.span(day, "09:00", "10:00", zone) for day in days]


def series(change: Change, rule: str = "", first: int = -13, zone: object = PARIS) -> str:
    """Each week from 09:00 to 10:00."""
    return f"{change.event(first, '09:00', '10:00', zone)}\n{WEEKLY}{rule}"


def instead_of(change: Change, day: int) -> str:
    return f"RECURRENCE-ID;TZID={PARIS}:{change.local(day, '09:00')}\nSEQUENCE:3"


@case
def a_series_of_many_years(calendar: Calendar, change: Change) -> list[Span]:
    calendar.add(series(change, first=1 - 7 * 520))
    return mornings(change, MONDAYS)


@case
def excluded_dates(calendar: Calendar, change: Change) -> list[Span]:
    exact = f"{change.at(1, '09:00').astimezone(UTC):%Y%m%dT%H%M%SZ}"
    local = change.local(-6, "09:00")
    calendar.add(f"{series(change)}\nEXDATE;TZID={PARIS}:{local}\nEXDATE:{exact}")
    return mornings(change, [-13, 8])


@case
def an_added_date(calendar: Calendar, change: Change) -> list[Span]:
    calendar.add(f"{series(change, ';COUNT=1')}\nRDATE;TZID={PARIS}:{change.local(3, '09:00')}")
    return mornings(change, [-13, 3])


@case
def until_the_start_of_the_last(calendar: Calendar, change: Change) -> list[Span]:
    last = change.at(1, "09:00").astimezone(UTC)
    calendar.add(series(change, f";UNTIL={last:%Y%m%dT%H%M%SZ}"))
    return mornings(change, [-13, -6, 1])


@case
def until_just_before_the_next(calendar: Calendar, change: Change) -> list[Span]:
    last = change.at(1, "08:59:59", NEW_YORK).astimezone(UTC)
    calendar.add(series(change, f";UNTIL={last:%Y%m%dT%H%M%SZ}", zone=NEW_YORK))
    return mornings(change, [-13, -6], NEW_YORK)


@case
def a_series_that_starts_outside_its_rule(calendar: Calendar, change: Change) -> list[Span]:
    calendar.add(series(change, ";BYDAY=MO", first=4))
    return mornings(change, [4, 8])


@case
def the_last_sunday_of_each_month(calendar: Calendar, change: Change) -> list[Span]:
    calendar.add(f"{change.event(0, '09:00', '10:00')}\nRRULE:FREQ=MONTHLY;BYDAY=SU;BYSETPOS=-1")
    return mornings(change, [0])


@case
def a_count_from_before_the_window(calendar: Calendar, change: Change) -> list[Span]:
    calendar.add(series(change, ";COUNT=4", first=-20))
    return mornings(change, [-13, -6, 1])


@case
def two_days_of_every_other_week(calendar: Calendar, change: Change) -> list[Span]:
    calendar.add(series(change, ";INTERVAL=2;BYDAY=MO,TH"))
    return mornings(change, [-13, -10, 1, 4])


@case
def an_instance_moved_across_the_change(calendar: Calendar, change: Change) -> list[Span]:
    calendar.add(series(change), f"{instead_of(change, -6)}\n{change.event(2, '14:00', '16:00')}")
    return [*mornings(change, [-13, 1, 8]), change.span(2, "14:00", "16:00")]


@case
def instances_moved_out_of_the_window_and_into_it(calendar: Calendar, change: Change) -> list[Span]:
    calendar.add(
        series(change),
        f"{instead_of(change, 1)}\n{change.event(40, '09:00', '10:00')}",
        f"{instead_of(change, 29)}\n{change.event(4, '09:00', '10:00')}",
    )
    return mornings(change, [-13, -6, 4, 8])


@case
def a_later_series_with_an_instance_moved_forward(calendar: Calendar, change: Change) -> list[Span]:
    moved = f"{instead_of(change, 29)}\n{change.event(4, '09:00', '10:00')}"
    calendar.add(series(change, first=29), moved)
    return mornings(change, [4])


@case
def one_instance_of_someone_elses_series(calendar: Calendar, change: Change) -> list[Span]:
    calendar.add(f"{instead_of(change, 1)}\n{change.event(2, '09:00', '10:00')}")
    return mornings(change, [2])


@case
def a_cancelled_instance(calendar: Calendar, change: Change) -> list[Span]:
    instance = f"{instead_of(change, 1)}\n{change.event(1, '09:00', '10:00')}"
    calendar.add(series(change), f"{instance}\nSTATUS:CANCELLED")
    return mornings(change, [-13, -6, 8])


@case
def all_day_events(calendar: Calendar, change: Change) -> list[Span]:
    calendar.add(f"DTSTART;VALUE=DATE:{change.date(0)}")
    calendar.add(f"DTSTART;VALUE=DATE:{change.date(3)}\nDTEND;VALUE=DATE:{change.date(6)}")
    calendar.add(f"DTSTART;VALUE=DATE:{change.date(-15)}")
    return [change.days(0, 1), change.days(3, 6)]


@case
def an_all_day_event_that_ends_on_its_own_date(calendar: Calendar, change: Change) -> list[Span]:
    calendar.add(f"DTSTART;VALUE=DATE:{change.date(1)}\nDTEND;VALUE=DATE:{change.date(1)}")
    return [change.days(1, 2)]


@case
def an_all_day_series(calendar: Calendar, change: Change) -> list[Span]:
    calendar.add(f"""DTSTART;VALUE=DATE:{change.date(-14)}
                     DTEND;VALUE=DATE:{change.date(-13)}
                     {WEEKLY};UNTIL={change.date(7)}
                     EXDATE;VALUE=DATE:{change.date(-7)}""")
    return [change.days(day, day + 1) for day in (-14, 0, 7)]


@case
def floating_times(calendar: Calendar, change: Change) -> list[Span]:
    calendar.add(f"DTSTART:{change.local(-13, '09:00')}\nDURATION:PT1H\n{WEEKLY}")
    calendar.add(f"DTSTART:{change.local(2, '09:00')}\nDTEND:{change.local(2, '10:00')}")
    return mornings(change, [*MONDAYS, 2])


@case
def series_in_other_zones(calendar: Calendar, change: Change) -> list[Span]:
    calendar.add(series(change, zone=NEW_YORK))
    calendar.add(series(change, zone=SHANGHAI))
    return mornings(change, MONDAYS, NEW_YORK) + mornings(change, MONDAYS, SHANGHAI)


@case
def a_series_in_utc(calendar: Calendar, change: Change) -> list[Span]:
    calendar.add(f"""DTSTART:{change.local(-13, "09:00")}Z
                     DTEND:{change.local(-13, "10:00")}Z
                     {WEEKLY}
                     EXDATE:{change.local(8, "09:00")}Z""")
    return mornings(change, [-13, -6, 1], UTC)


@case
def a_series_that_ends_in_another_zone(calendar: Calendar, change: Change) -> list[Span]:
    calendar.add(f"""DTSTART;TZID={PARIS}:{change.local(-13, "10:00")}
                     DTEND;TZID={LONDON}:{change.local(-13, "10:30")}
                     {WEEKLY}""")
    return [change.span(day, "10:00", "11:30") for day in MONDAYS]


@case
def a_windows_zone_name(calendar: Calendar, change: Change) -> list[Span]:
    name = "Romance Standard Time"
    calendar.add(series(change, zone=name), zone=PARIS_BY_NAME.format(name))
    return mornings(change, MONDAYS)


@case
def a_night_across_the_change(calendar: Calendar, change: Change) -> list[Span]:
    calendar.add(f"""DTSTART;TZID={PARIS}:{change.local(-1, "22:00")}
                     DTEND;TZID={PARIS}:{change.local(0, "06:00")}""")
    return [in_utc(change.at(-1, "22:00"), change.at(0, "06:00"))]


@case
def an_event_in_the_hour_that_changes(calendar: Calendar, change: Change) -> list[Span]:
    calendar.add(change.event(0, "02:30", "05:00"))
    return [change.span(0, "02:30", "05:00")]


@case
def a_series_that_began_in_the_hour_that_changes(calendar: Calendar, change: Change) -> list[Span]:
    first = f"TZID={PARIS}:{change.local(0, '02:30')}"
    calendar.add(f"DTSTART;{first}\nDURATION:PT1H\n{WEEKLY}\nEXDATE;{first}")
    return [change.span(7, "02:30", "03:30")]


@case
def only_events_that_take_time(calendar: Calendar, change: Change) -> list[Span]:
    calendar.add(f"{series(change)}\nTRANSP:TRANSPARENT")
    calendar.add(f"{change.event(2, '09:00', '10:00')}\nSTATUS:CANCELLED")
    calendar.add(f"DTSTART;TZID={PARIS}:{change.local(3, '09:00')}")
    calendar.add(f"""{change.event(4, "09:00", "10:00")}
                     STATUS:TENTATIVE
                     BEGIN:VALARM
                     ACTION:DISPLAY
                     DESCRIPTION:Soon
                     TRIGGER:-PT15M
                     END:VALARM""")
    return mornings(change, [4])


@pytest.fixture(scope="module")
async def friends(
    tmp_path_factory: pytest.TempPathFactory,
) -> AsyncIterator[tuple[Person, Person]]:
    """These tests share a server, since each connects a calendar in place of the last."""
    with Server(tmp_path_factory.mktemp("server"), WEBHOOK_ALLOW_PRIVATE="1") as server:
        async with planning(server.url) as friends:
            yield friends


@pytest.mark.parametrize("fill", CASES)
async def test_busy_times(ada, adas_calendar, fill, change):
    expected = fill(adas_calendar, change)
    assert await ada.busy(change.days(-14, 14)) == sorted(expected)


async def test_a_friend_gets_days_and_floating_times_in_the_owners_zone_cut_to_the_grant(
    ada, ben, bens_calendar, change
):
    bens_calendar.add(f"DTSTART;VALUE=DATE:{change.date(-2)}\nDURATION:P2D")
    bens_calendar.add(f"DTSTART:{change.local(1, '07:00')}\nDURATION:PT3H")
    bens_calendar.add(change.event(1, "19:00", "20:00", NEW_YORK))

    assert await ada.busy(change.days(-7, 7), ben.assistant.bot_id) == [
        change.span(-2, "09:00", "18:00", NEW_YORK),
        change.span(-1, "09:00", "18:00", NEW_YORK),
        change.span(1, "09:00", "10:00", NEW_YORK),
    ]


async def test_an_event_in_an_unknown_zone_is_not_guessed_at(ada, adas_calendar, change):
    name = "Customized Time Zone"
    adas_calendar.add(series(change, zone=name), zone=PARIS_BY_NAME.format(name))

    question = ada.question(change.days(-14, 14), "self")
    refused = await ada.assistant.refusal("query_freebusy", **question)
    assert refused["code"] == "calendar_unavailable"
    assert "unknown time zone" in refused["message"]
