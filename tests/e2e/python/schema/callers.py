"""Who may call a route, and how they prove it."""

import json
from typing import Any

import rfc8785
from schemathesis import APIOperation

from operations.operation import Operation
from operations.scene import Scene

KINDS = ["login", "connector", "host", "bot", "nobody"]


def allowed_kinds(route: APIOperation) -> list[str]:
    options = route.definition.raw.get("security") or [{}]
    kinds = [next(iter(option), "nobody") for option in options]
    return kinds + ["host"] * ("connector" in kinds)


async def authorization(scene: Scene, row: Operation, kind: str) -> dict[str, str]:
    if kind == "nobody":
        return {}
    person = row.by.removesuffix(".login") if row.by.endswith(".login") else "$me"
    token = {
        "login": row.by if row.by.endswith("login") else "$me.login",
        "connector": f"{person}.connector",
        "host": "$host",
        "bot": "$signer.token",
    }[kind]
    return {"Authorization": f"Bearer {await scene.resolve(token)}"}


def envelope_type(route: APIOperation) -> str | None:
    """That of the envelope in which a Bot calls the route, if it takes one."""
    content = route.definition.raw.get("requestBody", {}).get("content", {})
    schema = content.get("application/json", {}).get("schema", {})
    for form in schema.get("anyOf", [schema]):
        if "payload_sha256" in form.get("properties", {}):
            return form["properties"]["type"]["const"]
    return None


def payload_of(body: Any) -> Any:
    return body.get("payload", body) if isinstance(body, dict) else body


async def signed(scene: Scene, kind: str, payload: Any) -> Any:
    """The payload in an envelope, or bare if it has no canonical form."""
    key = await scene.get("signer.key")
    try:
        as_doubles = json.loads(json.dumps(payload), parse_int=float)
        return key.envelope(scene.me.bot, kind, as_doubles) | {"payload": payload}
    except (TypeError, rfc8785.CanonicalizationError):
        return payload
