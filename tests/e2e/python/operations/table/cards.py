"""Lines that wait for approval, and decisions on them."""

from typing import Any

from ..operation import Operation as Op
from ..scene import Scene, fresh, lasting
from ..signing import Json
from ..texts import LONGEST
from .chats import LINE, SEND, line

DECIDE = "POST /v1/approvals/{approval_id}/decision"
CARD: Json = {"approval_id": "$card"}
EDITS: Json = {"decision": "approved_with_edits", "edited_payload": {"text": "$text"}}


@lasting
async def manual_approval(scene: Scene) -> None:
    settings = f"/v1/relationships/{await scene.get('friendship.relationship_id')}/settings"
    await scene.call("PUT", settings, {"auto_approve_chat": False})


@fresh
async def card(scene: Scene) -> Any:
    await scene.get("manual_approval")
    return (await line(scene))["message"]["approval_id"]


@lasting
async def cards(scene: Scene) -> list[str]:
    """Five that wait, after a history of approved ones."""
    await scene.get("history")
    return [await card(scene) for _ in range(5)]


OPERATIONS = [
    Op(
        SEND,
        "send_as_member",
        LINE,
        needs=("$manual_approval",),
        longest=LONGEST,
        status="pending_approval",
        variant="onto a card",
    ),
    Op("GET /v1/approvals", "list_approvals", needs=("$cards",), longest=LONGEST),
    *(
        Op(
            "GET /v1/approvals",
            "list_approvals",
            {"status": status},
            needs=("$cards",),
            variant=status,
        )
        for status in ("all", "approved", "rejected")
    ),
    Op("GET /v1/approvals/{approval_id}", "", CARD, longest=LONGEST),
    Op(DECIDE, "decide_approval", CARD | {"decision": "approved"}, longest=LONGEST),
    Op(
        DECIDE,
        "decide_approval",
        CARD | EDITS,
        tool_by="$host",
        longest=LONGEST,
        variant="with edits",
    ),
    Op(DECIDE, "decide_approval", CARD | {"decision": "rejected"}, variant="rejecting"),
]
