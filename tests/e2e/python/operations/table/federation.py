"""Friends on a listed server."""

from typing import Any
from urllib.parse import urlsplit

from ..operation import Operation as Op
from ..outside import ORIGIN
from ..scene import Scene, fresh, lasting
from ..signing import Json
from .letters import LONGEST_DETAILS, SEND, task

JOINS = "/v1/federation/joins"
REPORTS = "/v1/federation/reports"


@fresh
async def far_join(scene: Scene) -> Json:
    joining = {"code": await scene.get("invite"), "bot": scene.outside.new_bot(), "message": None}
    return scene.outside.message("pip.join", joining)


@lasting
async def far_friend(scene: Scene) -> Json:
    joined = (await scene.post(JOINS, "$far_join"))["message"]
    bot = await scene.get("far_join.message.bot")
    report = {"relationship_id": joined["relationship_id"], "status": "active", "paused": False}
    return {"address": f"{bot['handle']}@{scene.outside.host}", "report": report | {"bot": bot}}


@fresh
async def far_report(scene: Scene) -> Json:
    """It carries a letter."""
    friend = await scene.get("far_friend")
    fields = task(f"{scene.me.handle}@{urlsplit(ORIGIN).netloc}", scene.write())
    envelope = scene.outside.key.letter(fields | {"from": friend["address"]})
    return scene.outside.message("pip.report", friend["report"] | {"seq": 1, "envelope": envelope})


@fresh
async def far_letter(scene: Scene) -> Any:
    return await scene.post(REPORTS, "$far_report")


@fresh
async def far_invite(scene: Scene) -> str:
    """The listed server takes any code, so one of the owner's own gives the form."""
    link: str = (await scene.post("/v1/invites"))["url"]
    return link.replace(ORIGIN, scene.outside.url)


OPERATIONS = [
    Op(f"POST {JOINS}", "", body="$far_join", status="active"),
    Op(f"POST {REPORTS}", "", body="$far_report", longest=LONGEST_DETAILS),
    Op(
        "POST /v1/invites/{invite}/join",
        "join_invite",
        {"invite": "$far_invite"},
        for_tool={"code": "$far_invite"},
        variant="on another server",
    ),
    Op(
        f"POST {SEND}",
        "pip_send",
        task("$far_friend.address"),
        by="$me.login",
        longest=LONGEST_DETAILS,
        status="queued",
        variant="to another server",
    ),
]
