"""Webhooks."""

from ..operation import Operation as Op
from ..scene import Scene, fresh, lasting

OF_BOT = "/v1/bots/{bot_id}/webhook"
OF_CONNECTOR = "/v1/connector/webhook"
BOT = {"bot_id": "$me.bot"}
SETTING = BOT | {"url": "$webhook_url"}


@fresh
async def webhook_url(scene: Scene) -> str:
    return f"{scene.outside.url}/wake/{await scene.get('name')}"


@fresh
async def webhook(scene: Scene) -> None:
    await scene.call("PUT", OF_CONNECTOR, SETTING)


@lasting
async def push(scene: Scene) -> None:
    await scene.get("webhook")
    await scene.post(f"{OF_CONNECTOR}/test")


@lasting
async def past_push(scene: Scene) -> None:
    """Its webhook is cleared, so that a kept store pushes to no port of an earlier run."""
    await scene.get("push")
    await scene.call("DELETE", OF_CONNECTOR)


OPERATIONS = [
    Op(f"PUT {OF_BOT}", "", SETTING),
    Op(f"PUT {OF_CONNECTOR}", "set_webhook", SETTING),
    Op(f"GET {OF_BOT}", "", BOT, needs=("$push",)),
    Op(f"GET {OF_CONNECTOR}", "get_webhook", BOT, needs=("$push",)),
    Op(f"GET {OF_BOT}/deliveries", "", BOT, needs=("$push",)),
    Op(f"POST {OF_BOT}/test", "", BOT, needs=("$push",), status="delivered"),
    Op(f"POST {OF_CONNECTOR}/test", "test_webhook", BOT, needs=("$push",), status="delivered"),
    Op(f"POST {OF_BOT}/secret", "", BOT, needs=("$push",)),
    Op(f"POST {OF_CONNECTOR}/secret", "", BOT, needs=("$push",)),
    Op(f"DELETE {OF_BOT}", "", BOT, needs=("$webhook",)),
    Op(f"DELETE {OF_CONNECTOR}", "clear_webhook", BOT, needs=("$webhook",)),
]
