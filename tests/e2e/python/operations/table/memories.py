"""Memories, and a line that their gate reads."""

from typing import Any

from ..operation import Operation as Op
from ..scene import Scene, fresh, lasting
from ..texts import LONGEST
from .chats import DELIVERED, LINE, SEND

ONE = "/v1/memories/{memory_id}"
MEMORY = {"memory_id": "$memory"}


@fresh
async def memory(scene: Scene) -> Any:
    return (await scene.post("/v1/memories", {"body": scene.write()}))["memory_id"]


@lasting
async def memories(scene: Scene) -> str:
    """Words that find some of them, and that many other owners' memories have too."""
    bodies = [scene.write() for _ in range(10)]
    for body, tier in zip(bodies, ("L1", "L2") * 5, strict=True):
        await scene.post("/v1/memories", {"body": body, "tier": tier})
    return bodies[1][:4] if scene.style.is_chinese else " ".join(bodies[1].split()[:2])


OPERATIONS = [
    Op("POST /v1/memories", "remember", {"body": "$text"}, longest=LONGEST),
    Op("GET /v1/memories", "recall", {"q": "$memories"}, longest=LONGEST),
    Op("GET /v1/memories", "recall", needs=("$memories",), longest=LONGEST, variant="the newest"),
    Op(f"PATCH {ONE}", "edit_memory", MEMORY | {"body": "$text"}, longest=LONGEST),
    Op(f"PATCH {ONE}", "set_memory_tier", MEMORY | {"tier": "L3"}),
    Op(f"DELETE {ONE}", "forget", MEMORY, longest=LONGEST),
    Op(
        SEND,
        "send_as_member",
        LINE,
        needs=("$chat", "$memories"),
        variant="with ten memories",
        **DELIVERED,
    ),
]
