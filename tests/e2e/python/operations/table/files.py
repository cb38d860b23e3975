"""Attachments, and the links that move them."""

import base64
from typing import Any

from ..doors import use
from ..operation import Operation as Op
from ..scene import Scene, fresh, lasting
from ..signing import Json
from ..texts import Style
from .chats import LINE, SEND, send

SMALL = Style(length=2000)
FILE = {"name": "notes.txt", "content_base64": "$content_base64"}


async def link(scene: Scene, tool: str, arguments: Json, field: str) -> Any:
    return (await use(scene, tool, arguments))[field].rsplit("/", 1)[1]


@fresh
async def content(scene: Scene) -> bytes:
    return SMALL.write(scene.chance).encode()


@fresh
async def content_base64(scene: Scene) -> str:
    return base64.b64encode(await scene.get("content")).decode()


@fresh
async def upload(scene: Scene) -> Any:
    return (await scene.post("/v1/attachments", FILE))["attachment"]


@lasting
async def uploads(scene: Scene) -> None:
    for _ in range(3):
        await upload(scene)


@lasting
async def received_file(scene: Scene) -> Any:
    await scene.get("chat")
    friend = await scene.get("friend")
    file = (await scene.post("/v1/attachments", FILE, by=friend.login))["attachment"]
    card = (await send(scene, friend, scene.me, attachments=[file]))["message"]["approval_id"]
    await scene.post(f"/v1/approvals/{card}/decision", {"decision": "approved"}, by=friend.login)
    return file["id"]


@fresh
async def upload_link(scene: Scene) -> Any:
    return await link(scene, "upload_attachment", {"name": "notes.txt"}, "upload_url")


@lasting
async def download_link(scene: Scene) -> Any:
    return await link(scene, "get_attachment", {"attachment_id": "$received_file"}, "download_url")


OPERATIONS = [
    Op("POST /v1/attachments", "upload_attachment", FILE),
    Op("", "upload_attachment", {"name": "notes.txt"}, variant="for a link"),
    Op("PUT /v1/files/{link}", "", {"link": "$upload_link"}, body="$content"),
    Op(
        SEND,
        "send_as_member",
        LINE | {"attachments": ["$upload"]},
        needs=("$chat",),
        status="pending_approval",
        variant="with a file",
    ),
    Op("GET /v1/attachments", "list_attachments", needs=("$uploads",)),
    Op(
        "GET /v1/attachments/{attachment_id}", "get_attachment", {"attachment_id": "$received_file"}
    ),
    Op("GET /v1/files/{link}", "", {"link": "$download_link"}),
    Op(
        "DELETE /v1/attachments/{attachment_id}",
        "delete_attachment",
        {"attachment_id": "$upload.id"},
    ),
]
