"""Connecting a CalDAV account, keeping its password, and letting go of it."""

import json
from base64 import b64encode

import pytest

from assistant import body_of
from clocks import CHANGES, to_wire
from people import CONNECTION, Person

pytestmark = pytest.mark.anyio

SPRING = CHANGES["spring"]
SLOT, WEEK = SPRING.span(1, "16:00", "17:00"), SPRING.days(0, 7)


async def refused(person: Person, **account: str) -> str:
    """The answer to an account that cannot be connected."""
    answer = await person.assistant.as_owner("PUT", CONNECTION, **account)
    assert answer.status_code == 502
    assert "calendar_unavailable" in answer.text
    return answer.text


async def test_calendars_are_found_from_a_server_a_principal_or_their_own_url(ada, radicale):
    account = radicale.new_account()
    work, home = account.new_calendar("work"), account.new_calendar("home")
    account.new_calendar("chores", holds="VTODO")
    home.add(SPRING.event(1, "09:00", "10:00"))
    work.add(SPRING.event(2, "09:00", "10:00"))
    busy = [SPRING.span(day, "09:00", "10:00") for day in (1, 2)]

    for url in [radicale.url, f"{radicale.url}/.well-known/caldav", account.url, account.url[:-1]]:
        found = (await ada.connect(work, url))["calendars"]
        assert found == [{"url": home.url, "name": "Home"}, {"url": work.url, "name": "Work"}], url
        assert await ada.busy(WEEK) == busy

    for url in [work.url, work.url[:-1]]:
        assert [found["name"] for found in (await ada.connect(work, url))["calendars"]] == ["Work"]
        assert await ada.busy(WEEK) == busy[1:]

    await ada.book(SLOT)
    await ada.writes_done()
    assert (len(home.meetings()), len(work.meetings())) == (0, 1)


async def test_meetings_go_to_a_calendar_that_can_be_written(ada, radicale):
    account = radicale.new_account()
    birthdays, personal = account.new_read_only_calendar(), account.new_calendar("personal")

    found = (await ada.connect(personal, radicale.url))["calendars"]
    assert [calendar["url"] for calendar in found] == [personal.url, birthdays.url]
    await ada.book(SLOT)
    await ada.writes_done()
    assert len(personal.meetings()) == 1


async def test_an_account_that_cannot_be_used_leaves_the_connected_one(
    ada, adas_calendar, radicale
):
    before, account = await ada.connection(), radicale.new_account()
    chores = account.new_calendar("chores", holds="VTODO")

    wrong = await refused(ada, url=radicale.url, username=account.username, password="Canary")
    assert "username or password" in wrong
    assert "Canary" not in wrong
    for url, reason in [
        (radicale.url, "no calendar"),
        (chores.url, "no calendar"),
        (f"{account.url}missing/", "HTTP 404"),
        (adas_calendar.url, "HTTP 403"),
    ]:
        assert reason in await refused(ada, url=url, **account.credentials)
    assert await ada.connection() == before


async def test_a_calendar_that_is_gone_is_not_an_empty_one(ada, adas_calendar):
    adas_calendar.account.request("DELETE", adas_calendar.url)
    answer = await ada.assistant.refusal("query_freebusy", **ada.question(WEEK, "self"))
    assert answer["code"] == "calendar_unavailable"


async def test_a_connector_cannot_connect_or_disconnect(ada, adas_calendar):
    account = {"url": adas_calendar.url, **adas_calendar.account.credentials}
    assert (await ada.assistant.http.put(CONNECTION, json=account)).status_code == 403
    assert (await ada.assistant.http.delete(CONNECTION)).status_code == 403


async def test_connecting_brings_meetings_along_and_disconnecting_leaves_them(ada, radicale):
    await ada.book(SLOT)
    await ada.assistant.call("add_calendar_entry", **to_wire(SPRING.days(9, 10)))
    calendar = await ada.connect_new(radicale)
    calendar.add(SPRING.event(2, "09:00", "10:00"))
    await ada.writes_done()
    assert len(calendar.meetings()) == 1

    gone = body_of(await ada.assistant.as_owner("DELETE", CONNECTION))
    assert (gone["connected"], gone["calendars"]) == (False, [])
    assert await ada.connection() == gone

    requests = radicale.requests()
    assert await ada.busy(WEEK) == [SLOT]
    assert (await ada.book(SPRING.span(2, "09:00", "10:00"), "Tea"))["status"] == "executed"
    assert radicale.requests() == requests
    assert len(calendar.meetings()) == 1


async def test_the_password_is_in_no_answer_record_or_file(ada, ben, radicale, server):
    account = radicale.new_account()
    seen = [await ada.connect(account.new_calendar("work")), await ada.book(SLOT)]
    seen.append(await refused(ada, url=f"{account.url}missing/", **account.credentials))
    await ada.writes_done()
    seen.append(body_of(await ada.assistant.as_owner("GET", "/v1/me/export")))
    seen += [await person.assistant.everything_seen() for person in (ada, ben)]
    assert "calendar.connected" in json.dumps(seen)

    basic = b64encode(f"{account.username}:{radicale.password}".encode()).decode()
    for secret in [radicale.password.split(":")[1], basic]:
        assert secret not in json.dumps(seen)
        assert server.files_holding(secret) == []
    assert server.files_holding("Kite flying") != []


async def test_by_default_a_private_address_gets_no_request(ada, adas_calendar, radicale, server):
    await ada.book(SLOT)
    await ada.writes_done()
    del server.settings["WEBHOOK_ALLOW_PRIVATE"]
    server.crash_and_restart()
    requests = radicale.requests()

    for origin, reason in [
        ("http://127.0.0.1", "use https"),
        ("https://127.0.0.1", "private or reserved"),
        ("https://localhost", "private or reserved"),
    ]:
        url = f"{origin}:{radicale.port}/"
        assert reason in await refused(ada, url=url, **adas_calendar.account.credentials)

    answer = await ada.assistant.refusal("query_freebusy", **ada.question(WEEK, "self"))
    assert answer["code"] == "calendar_unavailable"
    await ada.assistant.call("update_calendar_entry", entry_id=await ada.entry("id"), title="Solo")
    await ada.write_failed()
    assert radicale.requests() == requests
