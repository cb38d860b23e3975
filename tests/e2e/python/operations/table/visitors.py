"""A Bot's own endpoint: its tokens, and the tools that outside callers have there."""

from typing import Any

from ..doors import call_tool
from ..operation import Operation as Op
from ..scene import Scene, fresh, lasting
from ..signing import Json
from ..texts import LONGEST
from .calendar import WEEK, span

TOOLS = ["get_profile", "recall", "get_availability", "leave_message", "propose_meeting"]
TOKENS = "/v1/bots/{bot_id}/access-tokens"
BOT: Json = {"bot_id": "$me.bot"}
ACCESS: Json = {"label": "The tennis club", "tools": TOOLS}
VISITING: Json = {"by": "$visitor", "endpoint": "$endpoint", "variant": "at a Bot's endpoint"}


@lasting
async def endpoint(scene: Scene) -> str:
    return f"/v1/bots/{scene.me.bot}/mcp"


@fresh
async def access_token(scene: Scene) -> Any:
    return await scene.post(TOKENS.format(bot_id=scene.me.bot), ACCESS)


@lasting
async def visitor(scene: Scene) -> Any:
    """A token whose calls all run without approval."""
    await scene.call("PUT", f"/v1/bots/{scene.me.bot}/tools", {"sensitive": []})
    return await scene.get("access_token.token")


@fresh
async def visit(scene: Scene) -> None:
    token, path = await scene.resolve(["$visitor", "$endpoint"])
    await call_tool(scene.api, token, "leave_message", {"text": scene.write()}, path)


OPERATIONS = [
    Op("PUT /v1/bots/{bot_id}/tools", "", BOT | {"sensitive": ["recall"]}, once=True),
    Op(f"POST {TOKENS}", "", BOT | ACCESS),
    Op(f"GET {TOKENS}", "", BOT, needs=("$visitor",)),
    Op(f"DELETE {TOKENS}/{{token_id}}", "", BOT | {"token_id": "$access_token.token_id"}),
    Op("", "get_profile", **VISITING),
    Op("", "recall", {"query": "$memories"}, longest=LONGEST, **VISITING),
    Op("", "get_availability", WEEK, needs=("$entries",), **VISITING),
    Op("", "leave_message", {"text": "$text"}, longest=LONGEST, **VISITING),
    Op("", "propose_meeting", span(3, 10) | {"title": "Kickoff"}, **VISITING),
]
