"""Bots, their keys and profiles, homes, and the emergency stop."""

from typing import Any

from ..operation import Operation as Op
from ..scene import Person, Scene, fresh, lasting
from ..signing import Json, Key

BOT = {"bot_id": "$me.bot"}
HOME = {"home": "$home.bot"}
AT_HOME: Json = {"by": "$home.login", "tool_by": "$home.connector"}


@lasting
async def signer(scene: Scene) -> Json:
    """The key and token with which the Bot acts as itself."""
    key = Key()
    await scene.post(f"/v1/bots/{scene.me.bot}/keys", {"kid": key.kid, "value": key.public})
    return {"key": key, "token": (await scene.post(f"/v1/bots/{scene.me.bot}/token"))["bot_token"]}


@fresh
async def kid(scene: Scene) -> Any:
    await scene.post(f"/v1/bots/{scene.me.bot}/keys", {"kid": "$name", "value": "$key.public"})
    return await scene.get("name")


@fresh
async def sibling(scene: Scene) -> Any:
    """Another Bot of the owner's, whose key is not in custody."""
    return (await scene.post("/v1/bots", {"handle": "$name"}))["bot_id"]


@fresh
async def stopped_bot(scene: Scene) -> str:
    await scene.post("/v1/emergency-stop", BOT)
    return scene.me.bot


@lasting
async def home(scene: Scene) -> Person:
    return await Person.onboard(scene.api, "/v1/onboard/flybot")


@lasting
async def member(scene: Scene) -> Any:
    path = f"/v1/homes/{await scene.get('home.bot')}/members"
    return (await scene.post(path, {"name": "coder"}, by="$home.login"))["bot_id"]


OPERATIONS = [
    Op("POST /v1/bots", "", {"handle": "$name"}),
    Op("GET /v1/bots", ""),
    Op("GET /v1/bots/{bot_id}/profile", "get_bot_profile", BOT),
    Op(
        "GET /v1/bots/{bot_id}/profile",
        "",
        {"bot_id": "$friend.bot"},
        by="$signer.token",
        needs=("$friendship",),
        variant="of a friend",
    ),
    Op(
        "PATCH /v1/bots/{bot_id}/profile",
        "update_bot_profile",
        BOT | {"description": "$text"},
        needs=("$friendship",),
    ),
    Op("POST /v1/bots/{bot_id}/keys", "", BOT | {"kid": "$name", "value": "$key.public"}),
    Op("DELETE /v1/bots/{bot_id}/keys/{kid}", "", BOT | {"kid": "$kid"}),
    Op("POST /v1/bots/{bot_id}/token", "", BOT),
    Op("", "custody_status"),
    Op("", "enable_custody", {"bot_id": "$sibling"}),
    Op("", "disable_custody", BOT, once=True),
    Op("POST /v1/emergency-stop", "emergency_stop", BOT, needs=("$line", "$card"), once=True),
    Op("POST /v1/bots/{bot_id}/resume", "", {"bot_id": "$stopped_bot"}, needs=("$chat",)),
    Op("GET /v1/homes/{home}/members", "list_home_members", HOME, needs=("$member",), **AT_HOME),
    Op(
        "POST /v1/homes/{home}/members",
        "add_home_member",
        HOME | {"name": "coder"},
        once=True,
        **AT_HOME,
    ),
    Op(
        "DELETE /v1/homes/{home}/members/{member}",
        "remove_home_member",
        HOME | {"member": "$member"},
        once=True,
        **AT_HOME,
    ),
]
