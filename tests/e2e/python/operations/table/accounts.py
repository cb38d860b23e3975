"""Signing up and in, settings, tokens, the audit log, export and deletion."""

from typing import Any

from ..operation import Operation as Op
from ..scene import PASSWORD, Scene, fresh, lasting

OWN_PASSWORD = "one of my own choice"
NEW_ACCOUNT = {"username": "$name", "password": PASSWORD}
CHANGE = {"current_password": PASSWORD, "new_password": OWN_PASSWORD}
OWN_KEY = {"bot_handle": "$name", "public_key": {"kid": "first", "value": "$key.public"}}
A_LIFE = ("$reply", "$card", "$room_line", "$letter", "$memory", "$entry", "$upload", "$invite")


@lasting
async def recovery_code(scene: Scene) -> Any:
    """It comes with a password that is no longer provisional."""
    return (await scene.post("/v1/me/password", CHANGE))["recovery_codes"][0]


@fresh
async def other_login(scene: Scene) -> Any:
    account = {"username": "$me.username", "password": PASSWORD}
    return (await scene.post("/v1/auth/login", account))["owner_token"]


@fresh
async def other_session(scene: Scene) -> Any:
    listed = await scene.call("GET", "/v1/me/sessions", by="$other_login")
    return next(session["session_id"] for session in listed["sessions"] if session["current"])


@fresh
async def connector(scene: Scene) -> Any:
    return await scene.post("/v1/connector-tokens")


@lasting
async def host(scene: Scene) -> Any:
    return (await scene.post("/v1/connector-tokens", {"attest_typed_by_owner": True}))["token"]


OPERATIONS = [
    # It does no work, so it shows what the client and HTTP add to every figure.
    Op("GET /healthz", ""),
    Op("GET /v1/platform", ""),
    Op("POST /v1/owners", "", NEW_ACCOUNT),
    Op("POST /v1/onboard", "", NEW_ACCOUNT),
    Op("POST /v1/onboard", "", variant="with no name"),
    Op("POST /v1/onboard/flybot", "", NEW_ACCOUNT),
    Op("POST /v1/onboard/own-key", "", NEW_ACCOUNT | OWN_KEY),
    Op("POST /v1/auth/login", "", {"username": "$me.username", "password": PASSWORD}),
    Op("POST /v1/auth/logout", "", by="$other_login"),
    Op(
        "POST /v1/auth/recover",
        "",
        {"username": "$me.username", "recovery_code": "$recovery_code", "new_password": PASSWORD},
        once=True,
    ),
    Op("GET /v1/me", "whoami", needs=("$history",)),
    Op("PATCH /v1/me", "set_timezone", {"timezone": "Europe/Paris"}, once=True),
    Op("PATCH /v1/me", "set_decisions", {"decisions": "console"}, once=True),
    Op("POST /v1/me/password", "change_password", CHANGE, once=True),
    Op("POST /v1/me/recovery-codes", "", {"password": OWN_PASSWORD}, needs=("$recovery_code",)),
    Op("GET /v1/me/sessions", ""),
    Op("DELETE /v1/me/sessions/{session_id}", "", {"session_id": "$other_session"}),
    Op("POST /v1/connector-tokens", ""),
    Op("GET /v1/connector-tokens", "list_connector_tokens", needs=("$host",)),
    Op(
        "DELETE /v1/connector-tokens/{token_id}",
        "revoke_connector_token",
        {"token_id": "$connector.token_id"},
        tool_by="$host",
    ),
    Op("GET /v1/audit-events", "", needs=("$history", "$room_history")),
    Op("GET /v1/audit-events", "", variant="of a new owner"),
    Op("GET /v1/audit-events/export", "", needs=("$history", "$room_history")),
    Op("GET /v1/audit-events", "", {"subject": "$history"}, variant="of a chat"),
    Op("GET /v1/audit-events", "", {"subject": "$room_history"}, variant="of a room"),
    Op("GET /v1/audit-events", "", {"subject": "$stranger.bot"}, variant="with no match"),
    Op("GET /v1/audit-events", "", {"limit": 10}, needs=("$line",), variant="just after a line"),
    Op("GET /v1/me/export", "", needs=A_LIFE, once=True, variant="all pages"),
    Op("POST /v1/me/delete", "", {"password": PASSWORD}, needs=A_LIFE, once=True),
]
