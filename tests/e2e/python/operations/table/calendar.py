"""Entries, CalDAV, free/busy and meetings."""

from datetime import UTC, datetime, timedelta
from typing import Any

from ..doors import use
from ..operation import Operation as Op
from ..scene import Scene, fresh, lasting
from ..signing import Json
from .cards import DECIDE

TODAY = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)


def span(day: int, hour: int, hours: int = 1) -> Json:
    start = TODAY + timedelta(days=day, hours=hour)
    return {"start": start.isoformat(), "end": (start + timedelta(hours=hours)).isoformat()}


WEEK = span(2, 0, hours=7 * 24)
ENTRIES = "/v1/calendar/entries"
CALDAV = "/v1/calendar/caldav"
ACTIONS = "POST /v1/conversations/{conversation_id}/actions"
ACCOUNT = {"url": "$caldav_url", "username": "me", "password": "an app's own"}
MEETING: Json = {"conversation_id": "$meeting_chat"}
BOOK = MEETING | {"action_type": "calendar.book", "params": span(10, 10) | {"title": "Kickoff"}}
ACCEPT = MEETING | {"action_type": "calendar.accept_invite", "params": {"booking_id": "$booking"}}
FREE_BUSY = MEETING | {"subjects": ["self", "$friend.bot"], "window": WEEK}


@fresh
async def appointment(scene: Scene) -> Json:
    return span(scene.chance.randint(2, 8), scene.chance.randint(9, 17)) | {"title": "Dentist"}


@fresh
async def entry(scene: Scene) -> Any:
    return (await scene.post(ENTRIES, "$appointment"))["id"]


@lasting
async def entries(scene: Scene) -> None:
    for by in ("$me.login", "$friend.login") * 5:
        await scene.post(ENTRIES, await appointment(scene), by)


@lasting
async def caldav_url(scene: Scene) -> str:
    return f"{scene.outside.url}/calendar/"


@fresh
async def caldav(scene: Scene) -> None:
    await scene.call("PUT", CALDAV, ACCOUNT)


@lasting
async def meeting_chat(scene: Scene) -> Any:
    """The friend shares their busy times."""
    grants = f"/v1/relationships/{await scene.get('friendship.relationship_id')}/grants"
    await scene.post(grants, {"capability": "calendar.freebusy.read"}, by="$friend.login")
    opening = {"friend": "$friend.bot", "text": scene.write(), "intent": "schedule_meeting"}
    return (await use(scene, "start_conversation", opening))["conversation_id"]


@lasting
async def action_card(scene: Scene) -> Any:
    return (await use(scene, "draft_action", BOOK))["approval_id"]


@lasting
async def booking(scene: Scene) -> Any:
    """The friend has booked a meeting, and the owner is invited."""
    card = (await use(scene, "draft_action", BOOK, by="$friend.connector"))["approval_id"]
    path = f"/v1/approvals/{card}/decision"
    booked = await scene.post(path, {"decision": "approved"}, by="$friend.login")
    return booked["result"]["booking_id"]


@lasting
async def invitation(scene: Scene) -> Any:
    await scene.get("booking")
    return (await scene.call("GET", ENTRIES))["entries"][0]["id"]


OPERATIONS = [
    Op(
        f"POST {ENTRIES}",
        "add_calendar_entry",
        {"start": "$appointment.start", "end": "$appointment.end", "title": "Dentist"},
    ),
    Op(f"GET {ENTRIES}", "list_calendar_entries", needs=("$entries",)),
    Op(
        f"PATCH {ENTRIES}/{{entry_id}}",
        "update_calendar_entry",
        {"entry_id": "$entry", "title": "Doctor"},
    ),
    Op(f"DELETE {ENTRIES}/{{entry_id}}", "delete_calendar_entry", {"entry_id": "$entry"}),
    Op(
        f"DELETE {ENTRIES}/{{entry_id}}",
        "delete_calendar_entry",
        {"entry_id": "$invitation"},
        once=True,
        variant="a meeting",
    ),
    Op(f"PUT {CALDAV}", "", ACCOUNT),
    Op(f"GET {CALDAV}", "get_calendar_connection", needs=("$caldav",)),
    Op(f"DELETE {CALDAV}", "", needs=("$caldav",)),
    Op(
        "POST /v1/calendar/freebusy",
        "query_freebusy",
        FREE_BUSY,
        signed="calendar.freebusy.query",
        needs=("$entries",),
    ),
    Op(
        "POST /v1/calendar/freebusy",
        "query_freebusy",
        FREE_BUSY,
        signed="calendar.freebusy.query",
        needs=("$entries", "$caldav"),
        variant="with CalDAV",
    ),
    Op(ACTIONS, "draft_action", BOOK, signed="action.draft"),
    Op(ACTIONS, "draft_action", ACCEPT, signed="action.draft", once=True, variant="accepting"),
    Op(
        DECIDE,
        "decide_approval",
        {"approval_id": "$action_card", "decision": "approved"},
        once=True,
        status="executed",
        variant="a booking",
    ),
]
