"""Meetings that two assistants book, as they reach their owners' CalDAV calendars."""

import json
from datetime import timedelta

import pytest

from assistant import body_of, unfence
from clocks import CHANGES, HOUR, NEW_YORK, PARIS, Span, from_wire, in_utc, to_wire
from dav import Calendar
from people import Person, approve

pytestmark = pytest.mark.anyio

SPRING = CHANGES["spring"]
SLOT, WEEK = SPRING.span(1, "16:00", "17:00"), SPRING.days(0, 7)
FIRST_RETRY_SECONDS = 15


async def meetings(person: Person, calendar: Calendar) -> list[tuple[str, Span]]:
    """What the calendar holds once no write waits."""
    await person.writes_done()
    return [
        (event.summary.value, in_utc(event.dtstart.value, event.dtend.value))
        for event in calendar.meetings()
    ]


async def test_two_connectors_agree_on_a_meeting_across_a_change_of_clocks(
    ada, ben, adas_calendar, bens_calendar, change
):
    rule = "RRULE:FREQ=WEEKLY;BYDAY=MO,FR"
    adas_calendar.add(f"{change.event(-62, '09:00', '15:00')}\n{rule}")
    bens_calendar.add(f"{change.event(-62, '09:00', '11:00', NEW_YORK)}\n{rule}")

    question = ada.question(change.days(-2, 2), "self", ben.assistant.bot_id)
    answer = await ada.assistant.call("query_freebusy", **question, duration_minutes=60)
    suggestions = answer["common_free_suggestions"]

    # New York changes on other dates, so Ben's morning ends at two different times in Paris.
    friday, monday = (change.at(day, "11:00", NEW_YORK).astimezone(PARIS) for day in (-2, 1))
    assert {friday.hour, monday.hour} == {16, 17}
    starts = [
        first + timedelta(minutes=minutes)
        for first in (friday, monday)
        for minutes in range(0, (17 - first.hour) * 60 + 1, 30)
    ]
    assert suggestions == [to_wire((start, start + HOUR)) for start in starts]

    slot = from_wire(suggestions[-1])
    assert slot == change.span(1, "17:00", "18:00")
    for person, text in [(ada, "Is Monday at five, Paris time, good?"), (ben, "Yes, book it.")]:
        line = await person.assistant.call("send_message", conversation_id=person.chat, text=text)
        assert (await approve(person.assistant, line["approval_id"]))["status"] == "delivered"

    card = await ada.draft("calendar.book", title="Kite flying", **suggestions[-1])
    assert await meetings(ada, adas_calendar) == []
    assert (await approve(ada.assistant, card))["status"] == "executed"
    assert await meetings(ada, adas_calendar) == [("Kite flying", slot)]

    inbox = (await ben.assistant.call("list_inbox"))["events"]
    [invitation] = [event for event in inbox if event["event_type"] == "event.meeting_booked"]
    assert from_wire(invitation) == slot
    assert unfence(invitation["untrusted_content"]) == {"title": "Kite flying"}
    assert await meetings(ben, bens_calendar) == []

    assert (await ben.accept())["status"] == "executed"
    assert await meetings(ben, bens_calendar) == [("Kite flying", slot)]
    assert await ada.busy(change.days(1, 2)) == [change.span(1, "09:00", "15:00"), slot]


@pytest.mark.parametrize(
    "title",
    [
        pytest.param('Tea, cake; "scones": a\\n <b> & c', id="punctuation"),
        pytest.param("Agenda\nEND:VEVENT\n\n kites", id="line-breaks"),
        pytest.param("周日一起去公园放风筝 🪁 " * 12 + "好吗", id="chinese"),
    ],
)
async def test_a_title_arrives_intact(ada, adas_calendar, title):
    await ada.book(SLOT, title)
    assert await meetings(ada, adas_calendar) == [(title, SLOT)]


async def test_an_owners_edit_changes_their_own_copy_alone(ada, ben, adas_calendar, bens_calendar):
    await ada.book(SLOT)
    await ben.accept()
    edit = {"title": "Kites with Ada", "location": "Pier 4, west; gate B"}
    await ben.assistant.call("update_calendar_entry", entry_id=await ben.entry("id"), **edit)

    assert await meetings(ben, bens_calendar) == [(edit["title"], SLOT)]
    assert bens_calendar.meetings()[0].location.value == edit["location"]
    assert await meetings(ada, adas_calendar) == [("Kite flying", SLOT)]


async def test_a_conflict_fails_a_booking_and_its_card_takes_another_time(ada, adas_calendar):
    card = await ada.draft("calendar.book", title="Kite flying", **to_wire(SLOT))
    adas_calendar.add(f"{SPRING.event(-13, '16:30', '17:00')}\nRRULE:FREQ=WEEKLY")

    failed = await approve(ada.assistant, card)
    assert (failed["status"], failed["reason"]) == ("failed", "calendar_conflict")
    assert await meetings(ada, adas_calendar) == []

    touching = SPRING.span(1, "17:00", "18:00")
    edit = {"decision": "approved_with_edits", "edited_params": to_wire(touching)}
    body_of(await ada.assistant.as_owner("POST", f"/v1/approvals/{card}/decision", **edit))
    assert await meetings(ada, adas_calendar) == [("Kite flying", touching)]


async def test_the_invitees_conflict_fails_accepting_and_with_a_grant_booking(
    ada, ben, bens_calendar
):
    bens_calendar.add(f"DTSTART;VALUE=DATE:{SPRING.date(1)}")
    assert (await ada.book(SLOT))["status"] == "executed"
    assert (await ben.accept())["reason"] == "calendar_conflict"

    await ben.grant("calendar.book")
    later = SPRING.span(1, "17:00", "18:00")
    assert (await ada.book(later, "Tea"))["reason"] == "calendar_conflict"
    assert await meetings(ben, bens_calendar) == []


@pytest.mark.parametrize("who", ["organiser", "invitee"])
async def test_deleting_a_meeting_removes_it(ada, ben, adas_calendar, bens_calendar, who):
    await ada.book(SLOT)
    await ben.accept()
    assert await meetings(ben, bens_calendar) == [("Kite flying", SLOT)]

    person = ada if who == "organiser" else ben
    await person.assistant.confirmed("delete_calendar_entry", entry_id=await person.entry("id"))
    assert await meetings(ben, bens_calendar) == []
    assert await ben.busy(WEEK) == []
    kept = [] if who == "organiser" else [("Kite flying", SLOT)]
    assert await meetings(ada, adas_calendar) == kept


async def test_a_calendar_that_is_down_is_never_taken_to_be_free(ada, ben, bens_calendar, radicale):
    await ben.grant("calendar.book")
    card = await ada.draft("calendar.book", **to_wire(SLOT))
    radicale.stop()

    own = await ben.assistant.refusal("query_freebusy", **ben.question(WEEK, "self"))
    question = ada.question(WEEK, "self", ben.assistant.bot_id)
    friends = await ada.assistant.refusal("query_freebusy", **question)
    assert own["code"] == friends["code"] == "calendar_unavailable"
    assert "refused" in own["message"]
    assert "refused" not in friends["message"]

    path = f"/v1/approvals/{card}/decision"
    booking = await ada.assistant.as_owner("POST", path, decision="approved")
    assert booking.status_code == 502
    assert "calendar_unavailable" in booking.text
    assert (await ada.assistant.call("list_calendar_entries"))["entries"] == []

    radicale.start()
    assert (await approve(ada.assistant, card))["status"] == "executed"


async def test_writes_outlast_an_outage_and_a_crash(
    ada, ben, adas_calendar, bens_calendar, radicale, server
):
    await ada.book(SLOT)
    await ben.accept()
    await ada.writes_done()
    await ben.writes_done()

    radicale.stop()
    await ada.assistant.call("update_calendar_entry", entry_id=await ada.entry("id"), title="Solo")
    await ben.assistant.confirmed("delete_calendar_entry", entry_id=await ben.entry("id"))
    await ada.write_failed()
    await ben.write_failed()
    server.crash_and_restart()
    radicale.start()

    assert (await ada.connection())["pending_writes"] == 1
    await ada.writes_done(within=FIRST_RETRY_SECONDS + 5)
    assert await meetings(ada, adas_calendar) == [("Solo", SLOT)]
    assert await meetings(ben, bens_calendar) == []
    assert (await ada.connection())["last_error"] is None


async def test_nothing_of_an_event_but_its_time_reaches_a_friend_or_the_disk(
    ada, ben, bens_calendar, server
):
    details = "LOCATION:Canary Wharf\nDESCRIPTION:Canary\nATTENDEE:mailto:Canary@example.com"
    bens_calendar.add(f"{SPRING.event(1, '16:00', '17:00')}\n{details}", title="Canary")
    await ben.grant("calendar.book")

    question = ada.question(WEEK, ben.assistant.bot_id)
    seen = [await ada.assistant.call("query_freebusy", **question), await ada.book(SLOT)]
    assert seen[0]["results"][ben.assistant.bot_id]["busy"]
    assert seen[1]["reason"] == "calendar_conflict"
    seen.append(await ada.assistant.call("get_conversation", conversation_id=ada.chat))
    seen.append(await ada.assistant.everything_seen())

    for private in ["Canary", bens_calendar.url, bens_calendar.account.server.url]:
        assert private not in json.dumps(seen)
    assert server.files_holding("Canary") == []
