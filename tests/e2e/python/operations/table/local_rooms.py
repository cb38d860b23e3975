"""Tickets to local rooms, and claims on them."""

from typing import Any

from ..operation import Operation as Op
from ..scene import Scene, lasting

TICKETS = "/v1/local-room-invites"
AT = TICKETS + "/{ticket}"
CLAIM = {"bot_id": "$stranger.bot"}
CLAIMER = {"home": "$stranger.handle"}


@lasting
async def local_ticket(scene: Scene) -> Any:
    return (await scene.post(TICKETS, {"room_id": "group", "bot_id": "$me.bot"}))["ticket"]


@lasting
async def claimed_ticket(scene: Scene) -> Any:
    ticket = await scene.get("local_ticket")
    await scene.post(f"{TICKETS}/{ticket}/claim", CLAIM, by="$stranger.login")
    return ticket


@lasting
async def local_ban(scene: Scene) -> Any:
    """The ticket, once the stranger is barred from its room."""
    ticket, handle = await scene.resolve(["$claimed_ticket", "$stranger.handle"])
    await scene.call("DELETE", f"{TICKETS}/{ticket}/claims/{handle}")
    return ticket


OPERATIONS = [
    Op(f"POST {TICKETS}", "", {"room_id": "$name", "bot_id": "$me.bot"}),
    Op(f"GET {AT}", "", {"ticket": "$claimed_ticket"}),
    Op(
        f"POST {AT}/claim", "", {"ticket": "$local_ticket"} | CLAIM, by="$stranger.login", once=True
    ),
    Op(f"DELETE {AT}", "", {"ticket": "$claimed_ticket", "end_claims": 1}, once=True),
    Op(
        f"DELETE {AT}",
        "",
        {"ticket": "$claimed_ticket"},
        by="$stranger.login",
        once=True,
        variant="by a claimer",
    ),
    Op(f"DELETE {AT}/claims/{{home}}", "", {"ticket": "$claimed_ticket"} | CLAIMER, once=True),
    Op(f"DELETE {AT}/bans/{{home}}", "", {"ticket": "$local_ban"} | CLAIMER, once=True),
]
