"""Invites, friendships, grants and blocks."""

from typing import Any

from rig import Connection

from ..operation import Operation as Op
from ..scene import Person, Scene, fresh, lasting

BOT = {"bot_id": "$me.bot"}
FRIENDSHIP = {"relationship_id": "$friendship.relationship_id"}
BOOKING = FRIENDSHIP | {"capability": "calendar.book"}
ASKING = {"from_bot_id": "$me.bot", "target_bot_id": "$stranger.bot"}
IN_USE = ("$line", "$card")


async def befriend(api: Connection, joiner: Person, inviter: Person, *, auto_approve: bool) -> Any:
    code = (await api.call(inviter.login, "POST", "/v1/invites"))["code"]
    joined = await api.call(joiner.login, "POST", f"/v1/invites/{code}/join")
    settings = f"/v1/relationships/{joined['relationship_id']}/settings"
    for side in (joiner, inviter) if auto_approve else ():
        await api.call(side.login, "PUT", settings, {"auto_approve_chat": True})
    return joined


@lasting
async def friend(scene: Scene) -> Person:
    return await Person.onboard(scene.api)


@lasting
async def friendship(scene: Scene) -> Any:
    """The owner joined the friend's invite, and both approve clean lines automatically."""
    return await befriend(scene.api, scene.me, await scene.get("friend"), auto_approve=True)


@lasting
async def friend_of_home(scene: Scene) -> None:
    home, friend = await scene.resolve(["$home", "$friend"])
    await befriend(scene.api, home, friend, auto_approve=False)


@lasting
async def held_grant(scene: Scene) -> Any:
    return (await scene.get("friendship.grants"))[0]["grant_id"]


@lasting
async def given_grant(scene: Scene) -> Any:
    return (await scene.get("friendship.grants"))[1]["grant_id"]


@fresh
async def invite(scene: Scene) -> Any:
    return (await scene.post("/v1/invites"))["code"]


@lasting
async def invites(scene: Scene) -> None:
    for _ in range(5):
        await invite(scene)


@lasting
async def strangers_invite(scene: Scene) -> Any:
    return (await scene.post("/v1/invites", by="$stranger.login"))["code"]


@lasting
async def request(scene: Scene) -> Any:
    asking = {"from_bot_id": "$stranger.bot", "target_bot_id": "$me.bot"}
    return (await scene.post("/v1/relationships", asking, by="$stranger.login"))["relationship_id"]


@lasting
async def block(scene: Scene) -> Any:
    blocking = {"bot_id": "$stranger.bot", "my_bot_id": "$me.bot"}
    return (await scene.post("/v1/blocks", blocking))["relationship_id"]


@fresh
async def paused(scene: Scene) -> Any:
    relationship = await scene.get("friendship.relationship_id")
    await scene.post(f"/v1/relationships/{relationship}/pause")
    return relationship


OPERATIONS = [
    Op("POST /v1/invites", "create_invite", BOT),
    Op("POST /v1/invites", "", signed="invite.create", variant="signed"),
    Op("GET /v1/invites", "list_invites", needs=("$invites",)),
    Op("GET /v1/invites/{invite}", "", {"invite": "$strangers_invite"}),
    Op("DELETE /v1/invites/{invite}", "revoke_invite", {"invite": "$invite"}),
    Op(
        "POST /v1/invites/{invite}/join",
        "join_invite",
        {"invite": "$strangers_invite"},
        for_tool={"code": "$strangers_invite"},
        once=True,
    ),
    Op(
        "POST /v1/invites/{invite}/join",
        "",
        {"invite": "$strangers_invite"},
        signed="invite.join",
        once=True,
        variant="signed",
    ),
    Op("POST /v1/relationships", "request_friend", ASKING, once=True),
    Op(
        "POST /v1/relationships",
        "",
        {"target_handle": "$stranger.handle"},
        signed="relationship.request",
        once=True,
        variant="signed",
    ),
    Op(
        "POST /v1/relationships/{relationship_id}/consent",
        "respond_friend_request",
        {"relationship_id": "$request", "decision": "accept"},
        once=True,
    ),
    Op("GET /v1/relationships", "", needs=("$chat", "$request")),
    Op("GET /v1/friends", "", needs=("$chat",)),
    Op("GET /v1/friends-overview", "list_friends", needs=("$chat", "$request")),
    Op(
        "PUT /v1/relationships/{relationship_id}/settings",
        "set_auto_approve",
        FRIENDSHIP | {"auto_approve_chat": True},
    ),
    Op("PATCH /v1/me", "set_auto_approve", {"auto_approve_face_rooms": True}, variant="for rooms"),
    Op("POST /v1/relationships/{relationship_id}/pause", "pause_friend", FRIENDSHIP, once=True),
    Op(
        "POST /v1/relationships/{relationship_id}/resume",
        "resume_friend",
        {"relationship_id": "$paused"},
    ),
    Op(
        "DELETE /v1/relationships/{relationship_id}",
        "remove_friend",
        FRIENDSHIP,
        needs=IN_USE,
        once=True,
    ),
    Op("POST /v1/blocks", "block", FRIENDSHIP, needs=IN_USE, once=True),
    Op("POST /v1/blocks/{relationship_id}/undo", "", {"relationship_id": "$block"}, once=True),
    Op("POST /v1/relationships/{relationship_id}/grants", "grant_capability", BOOKING, once=True),
    Op("POST /v1/grant-requests", "request_grant", BOOKING, signed="grant.request", once=True),
    Op("GET /v1/bots/{bot_id}/grants", "list_bot_grants", BOT, needs=("$chat", "$room")),
    Op(
        "POST /v1/bots/{bot_id}/grants",
        "grant_bot_to_friend",
        BOT | {"friend_bot_id": "$friend.bot"},
        needs=("$friendship",),
        once=True,
    ),
    Op("DELETE /v1/grants/{grant_id}", "", {"grant_id": "$given_grant"}, once=True),
    Op(
        "DELETE /v1/bots/{bot_id}/grants/{grant_id}",
        "revoke_bot_grant",
        BOT | {"grant_id": "$given_grant"},
        once=True,
    ),
    Op("GET /v1/remote-bots", "list_remote_bots", needs=("$chat", "$room")),
    Op(
        "GET /v1/homes/{home}/remote-bots",
        "",
        {"home": "$home.bot"},
        by="$home.login",
        needs=("$friend_of_home",),
    ),
    Op(
        "DELETE /v1/remote-bots/{grant_id}",
        "decline_bot_grant",
        {"grant_id": "$held_grant"},
        once=True,
    ),
]
