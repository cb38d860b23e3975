"""babot/1 on one server: letters, their cards, mutes and keys."""

from typing import Any

from ..operation import Operation as Op
from ..scene import Scene, fresh, lasting
from ..signing import Json
from .accounts import OWN_PASSWORD
from .cards import DECIDE

LONGEST_DETAILS = 2000
SEND = "/v1/pip/send"


def task(to: str, details: str = "$text") -> Json:
    payload = {"title": "An errand", "details": details}
    return {"to": to, "capability": "task.delegate", "payload": payload}


@fresh
async def letter(scene: Scene) -> Any:
    """The exchange of a request from the friend."""
    await scene.get("friendship")
    sent = await scene.post(SEND, task(scene.me.handle, scene.write()), by="$friend.login")
    return sent["exchange_id"]


@fresh
async def review_card(scene: Scene) -> Any:
    await scene.get("letter")
    return (await scene.call("GET", "/v1/approvals"))["approvals"][0]["approval_id"]


@fresh
async def letter_card(scene: Scene) -> Any:
    await scene.get("friendship")
    return (await scene.post(SEND, task("$friend.handle"), by="$me.connector"))["approval_id"]


@lasting
async def exchanges(scene: Scene) -> Any:
    """The id of the last of five that the owner began."""
    await scene.get("friendship")
    for _ in range(5):
        sent = await scene.post(SEND, task("$friend.handle", scene.write()))
    return sent["exchange_id"]


@fresh
async def mute(scene: Scene) -> str:
    await scene.get("friendship")
    payload = {"statement": scene.write(), "mute": ["task"]}
    boundary = {"to": "$friend.handle", "capability": "boundary.assert", "payload": payload}
    await scene.post(SEND, boundary)
    return "task"


OPERATIONS = [
    Op(
        f"POST {SEND}",
        "pip_send",
        task("$friend.handle"),
        by="$me.login",
        needs=("$friendship",),
        longest=LONGEST_DETAILS,
        status="delivered",
    ),
    Op(
        f"POST {SEND}",
        "pip_send",
        task("$friend.handle"),
        by="$me.connector",
        needs=("$friendship",),
        longest=LONGEST_DETAILS,
        status="pending_approval",
        variant="onto a card",
    ),
    Op(
        DECIDE,
        "decide_approval",
        {"approval_id": "$letter_card", "decision": "approved"},
        longest=LONGEST_DETAILS,
        variant="sending a letter",
    ),
    Op(
        DECIDE,
        "decide_approval",
        {"approval_id": "$review_card", "decision": "approved"},
        longest=LONGEST_DETAILS,
        variant="answering a letter",
    ),
    Op(
        "GET /v1/pip/exchanges",
        "list_pip_exchanges",
        needs=("$exchanges",),
        longest=LONGEST_DETAILS,
    ),
    Op(
        "GET /v1/pip/exchanges/{exchange_id}",
        "get_pip_exchange",
        {"exchange_id": "$exchanges"},
        longest=LONGEST_DETAILS,
    ),
    Op(
        "DELETE /v1/relationships/{relationship_id}/mutes/{family}",
        "",
        {"relationship_id": "$friendship.relationship_id", "family": "$mute"},
    ),
    Op("GET /v1/pip/keys", "get_pip_keys"),
    Op(
        "GET /v1/pip/keys/{handle}",
        "get_friends_pip_keys",
        {"handle": "$friend.handle"},
        needs=("$friendship",),
    ),
    Op("POST /v1/pip/keys/rotate", "", needs=("$friendship",), once=True),
    Op(
        "POST /v1/pip/keys/custody",
        "",
        {"password": OWN_PASSWORD, "new_public_key": "$key.public"},
        needs=("$friendship", "$recovery_code"),
        once=True,
    ),
]
