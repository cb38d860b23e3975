"""Conversations, their lines, events and presence."""

from typing import Any

from ..operation import Operation as Op
from ..scene import Person, Scene, fresh, lasting
from ..signing import Json
from ..texts import LONGEST

HISTORY = 10
CHAT = {"conversation_id": "$chat"}
LINE = {"home": "$me.bot", "from_bot_id": "$me.bot", "to": "$friend.bot", "text": "$text"}
SEND = "POST /v1/homes/{home}/send"
DELIVERED: Json = {"longest": LONGEST, "status": "delivered"}
READ_BACK: Json = {"longest": LONGEST, "needs": ("$history",)}


async def send(scene: Scene, sender: Person, peer: Person, **more: object) -> Any:
    body = {"from_bot_id": sender.bot, "to": peer.bot, "text": scene.write(), **more}
    return await scene.post(f"/v1/homes/{sender.bot}/send", body, by=sender.login)


@fresh
async def line(scene: Scene) -> Any:
    await scene.get("friendship")
    return await send(scene, scene.me, await scene.get("friend"))


@lasting
async def chat(scene: Scene) -> Any:
    return (await line(scene))["conversation_id"]


@fresh
async def reply(scene: Scene) -> Any:
    await scene.get("chat")
    return (await send(scene, await scene.get("friend"), scene.me))["message"]["message_id"]


@lasting
async def history(scene: Scene) -> Any:
    """The chat, with lines both ways."""
    for _ in range(HISTORY // 2):
        await reply(scene)
        await line(scene)
    return await scene.get("chat")


@fresh
async def presence(scene: Scene) -> None:
    await scene.get("history")
    thinking = {"bot_id": "$friend.bot", "to": "$me.bot", "state": "thinking"}
    await scene.call("PUT", "/v1/presence", thinking, by="$friend.login")


OPERATIONS = [
    Op(SEND, "send_as_member", LINE, needs=("$chat",), **DELIVERED),
    Op(
        SEND,
        "send_as_member",
        LINE,
        needs=("$friendship",),
        once=True,
        status="delivered",
        variant="an owner's first line",
    ),
    Op(
        SEND,
        "send_as_member",
        LINE | {"idempotency_key": "$name"},
        needs=("$chat",),
        status="delivered",
        variant="with an idempotency key",
    ),
    Op(
        "POST /v1/conversations/{conversation_id}/messages",
        "send_message",
        CHAT | {"text": "$text"},
        signed="message.draft",
        **DELIVERED,
    ),
    Op(
        "POST /v1/conversations",
        "",
        {"peer_bot_id": "$friend.bot", "intent": {"type": "general_chat"}},
        signed="conversation.create",
        needs=("$friendship",),
    ),
    Op(
        "",
        "start_conversation",
        {"friend": "$friend.handle", "text": "$text"},
        needs=("$friendship",),
        **DELIVERED,
    ),
    Op("GET /v1/conversations", "list_conversations", needs=("$history",)),
    Op(
        "GET /v1/conversations",
        "list_conversations",
        {"order": "activity"},
        variant="by activity",
        **READ_BACK,
    ),
    Op(
        "GET /v1/conversations",
        "list_conversations",
        {"peer": "$friend.handle", "unclosed": True},
        needs=("$history",),
        variant="with one peer",
    ),
    Op("GET /v1/conversations/{conversation_id}", "get_conversation", CHAT, **READ_BACK),
    Op("POST /v1/conversations/{conversation_id}/extend", "extend_conversation", CHAT, once=True),
    Op(
        "POST /v1/conversations/{conversation_id}/close",
        "close_conversation",
        CHAT | {"outcome": "agreed", "summary": "$text"},
        once=True,
        longest=1000,
    ),
    Op(
        "POST /v1/conversations/{conversation_id}/close",
        "",
        CHAT | {"outcome": "agreed"},
        signed="conversation.close",
        once=True,
        variant="signed",
    ),
    Op("", "report_not_delivered", {"message_id": "$reply"}, by="$host"),
    Op("GET /v1/search", "", {"q": "owner"}, needs=("$history", "$room")),
    Op("GET /v1/events", "list_inbox", for_tool={"peek": True}, **READ_BACK),
    Op("", "list_inbox", needs=("$reply",), variant="keeping its place"),
    Op(
        "GET /v1/stream",
        "",
        {"since": 0, "types": "message.received"},
        variant="to the first line",
        **READ_BACK,
    ),
    Op(
        "PUT /v1/presence",
        "set_presence",
        {"bot_id": "$me.bot", "to": "$friend.bot", "state": "thinking"},
        needs=("$chat",),
    ),
    Op("GET /v1/presence", "list_presence", {"bot_id": "$me.bot"}, needs=("$presence",)),
]
