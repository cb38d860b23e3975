"""Face rooms."""

import secrets
from typing import Any

from ..operation import Operation as Op
from ..scene import Scene, fresh, lasting
from ..signing import Json
from ..texts import LONGEST
from .cards import DECIDE, EDITS
from .chats import DELIVERED, HISTORY, LINE, SEND

AT = "/v1/face-rooms/{room_id}"
BOT: Json = {"bot_id": "$me.bot"}
ROOM: Json = {"room_id": "$room"}


async def open_room(scene: Scene, lead: str) -> Json:
    by = f"{lead}.login"
    made = await scene.post("/v1/face-rooms", {"name": "Club", "bot_id": f"{lead}.bot"}, by)
    minted = await scene.post(f"/v1/face-rooms/{made['room_id']}/invites", by=by)
    return {"id": made["room_id"], "ticket": minted["ticket"]}


async def enter(scene: Scene, ticket: str, guest: str) -> None:
    entering = {"ticket": ticket, "bot_id": f"{guest}.bot"}
    await scene.post("/v1/face-rooms/join-invite", entering, by=f"{guest}.login")


async def say(scene: Scene, speaker: str) -> Any:
    path = f"/v1/face-rooms/{await scene.get('room')}/messages"
    said = {"bot_id": f"{speaker}.bot", "text": scene.write()}
    return await scene.post(path, said, by=f"{speaker}.login")


@lasting
async def room(scene: Scene) -> Any:
    """The owner leads it, and the friend sits in it. It takes no friendship."""
    opened = await open_room(scene, "$me")
    await enter(scene, opened["ticket"], "$friend")
    return opened["id"]


@lasting
async def strangers_room(scene: Scene) -> Json:
    return await open_room(scene, "$stranger")


@lasting
async def closed_room(scene: Scene) -> None:
    opened = await open_room(scene, "$me")
    await enter(scene, opened["ticket"], "$friend")
    await scene.post(f"/v1/face-rooms/{opened['id']}/close")


@fresh
async def digits(scene: Scene) -> str:
    """The code of a candidate room in which the stranger waits."""
    code = f"{secrets.randbelow(10**6):06}"
    entering = {"code": code, "bot_id": "$stranger.bot"}
    await scene.post("/v1/face-rooms/join", entering, by="$stranger.login")
    return code


@fresh
async def candidate_room(scene: Scene) -> Any:
    return (await scene.post("/v1/face-rooms/join", BOT | {"code": "$digits"}))["room_id"]


@fresh
async def ticket(scene: Scene) -> Any:
    return (await scene.post(f"/v1/face-rooms/{await scene.get('room')}/invites"))["ticket"]


@lasting
async def ban(scene: Scene) -> Any:
    await enter(scene, "$ticket", "$stranger")
    path = f"/v1/face-rooms/{await scene.get('room')}/remove"
    await scene.post(path, {"bot": "$stranger.bot", "ban": True})
    return await scene.get("stranger.bot")


@lasting
async def auto_approval_in_rooms(scene: Scene) -> None:
    for by in ("$me.login", "$friend.login"):
        await scene.call("PATCH", "/v1/me", {"auto_approve_face_rooms": True}, by)


@fresh
async def room_card(scene: Scene) -> Any:
    return (await say(scene, "$me"))["approval_id"]


@fresh
async def room_line(scene: Scene) -> None:
    """One from each member."""
    await scene.get("auto_approval_in_rooms")
    for speaker in ("$me", "$friend"):
        await say(scene, speaker)


@lasting
async def room_history(scene: Scene) -> Any:
    for _ in range(HISTORY // 2):
        await room_line(scene)
    return await scene.get("room")


OPERATIONS = [
    Op("POST /v1/face-rooms", "create_face_room", BOT | {"name": "Club"}),
    Op("POST /v1/face-rooms/join", "join_face_room", BOT | {"code": "$digits"}, once=True),
    Op(f"POST {AT}/start", "start_face_room", {"room_id": "$candidate_room"}, once=True),
    Op("GET /v1/face-rooms/invites/{ticket}", "", {"ticket": "$strangers_room.ticket"}),
    Op(
        "POST /v1/face-rooms/join-invite",
        "join_room_invite",
        BOT | {"ticket": "$strangers_room.ticket"},
        once=True,
    ),
    Op("GET /v1/face-rooms", "list_face_rooms", needs=("$room_history",)),
    Op(f"GET {AT}", "get_face_room", {"room_id": "$room_history"}, longest=LONGEST),
    Op(
        f"GET {AT}", "get_face_room", {"room_id": "$room_history", "newest": True}, variant="newest"
    ),
    Op(f"GET {AT}/members", "list_face_room_members", ROOM),
    Op(
        "GET /v1/events",
        "list_inbox",
        for_tool={"peek": True},
        needs=("$room_history",),
        longest=LONGEST,
        variant="of a room",
    ),
    Op(
        f"POST {AT}/messages",
        "send_face_room_message",
        ROOM | BOT | {"text": "$text"},
        needs=("$auto_approval_in_rooms",),
        **DELIVERED,
    ),
    Op(
        DECIDE,
        "decide_approval",
        {"approval_id": "$room_card", "decision": "approved"},
        longest=LONGEST,
        variant="a room's line",
    ),
    Op(
        DECIDE,
        "decide_approval",
        {"approval_id": "$room_card"} | EDITS,
        tool_by="$host",
        longest=LONGEST,
        variant="a room's line with edits",
    ),
    Op(SEND, "send_as_member", LINE | ROOM, variant="to a room-mate", **DELIVERED),
    Op("PUT /v1/presence", "set_presence", ROOM | BOT | {"state": "thinking"}, variant="in a room"),
    Op(f"PATCH {AT}", "update_face_room", ROOM | {"topic": "$text"}),
    Op(f"POST {AT}/lead", "", ROOM | {"bot": "$me.bot"}, once=True),
    Op(f"POST {AT}/note", "", ROOM | {"note": "$text"}),
    Op(f"PUT {AT}/roles", "", ROOM | {"roles": {"$me.bot": "$name"}}),
    Op(f"POST {AT}/invites", "create_room_invite", ROOM),
    Op(f"GET {AT}/invites", "list_room_invites", ROOM),
    Op(f"DELETE {AT}/invites/{{ticket}}", "revoke_room_invite", ROOM | {"ticket": "$ticket"}),
    Op(
        f"POST {AT}/remove",
        "remove_face_room_member",
        ROOM | {"bot": "$friend.bot", "ban": True},
        once=True,
    ),
    Op(f"GET {AT}/bans", "", ROOM, needs=("$ban",)),
    Op(f"DELETE {AT}/bans/{{bot}}", "", ROOM | {"bot": "$ban"}, once=True),
    Op(f"POST {AT}/leave", "leave_face_room", ROOM | BOT, once=True),
    Op(f"POST {AT}/close", "close_face_room", ROOM, needs=("$room_card",), once=True),
    Op("GET /v1/digest", "get_week_digest", needs=("$closed_room",)),
]
