"""What the large store's owners have besides lines, so that a scan of any table takes time."""

from .doors import call_tool, use
from .scene import Scene, fresh
from .table.chats import send
from .table.friends import BOOKING

EVERYONES = "memory memory entry entry letter invite keyed_line"

# Every fourth owner gets one of these. No two things in one deal with the stranger.
SHARES = [
    "connector room_line room_line ban inbox_place signed_line held_visit",
    "received_file download_link booking request visit memory",
    "upload block room_line room_line closed_room mute grant_request",
    "upload local_ban past_push caldav far_letter entry avatar",
]

# Names of makers, in order. The card is last, because it turns auto-approve off.
BELONGINGS = [f"{EVERYONES} {share} card".split() for share in SHARES]


@fresh
async def keyed_line(scene: Scene) -> None:
    await send(scene, scene.me, await scene.get("friend"), idempotency_key="$name")


@fresh
async def signed_line(scene: Scene) -> None:
    key, chat = await scene.resolve(["$signer.key", "$chat"])
    envelope = key.envelope(scene.me.bot, "message.draft", {"text": scene.write()})
    await scene.post(f"/v1/conversations/{chat}/messages", envelope, by="$signer.token")


@fresh
async def inbox_place(scene: Scene) -> None:
    await use(scene, "list_inbox", {})


@fresh
async def grant_request(scene: Scene) -> None:
    await use(scene, "request_grant", BOOKING)


@fresh
async def held_visit(scene: Scene) -> None:
    token, path = await scene.resolve(["$access_token.token", "$endpoint"])
    try:
        await call_tool(scene.api, token, "leave_message", {"text": scene.write()}, path)
    except RuntimeError as refusal:
        if "approval_required" not in str(refusal):
            raise


@fresh
async def avatar(scene: Scene) -> None:
    await scene.call("PATCH", f"/v1/bots/{scene.me.bot}/profile", {"avatar": "🎾"})
