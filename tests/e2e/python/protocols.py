"""Times OAuth's endpoints, and A2A's methods in a chat of 10 lines and in one of 10,000.

Run it on demand, on an idle machine:

    python3 tests/e2e/python/protocols.py target/release/botsocial
"""

import json
import statistics
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from rig import Connection, Server, numbers, request, run

SAMPLES = 100
VERIFIER = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
CHALLENGE = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"


async def show(name: str, *calls: Callable[[], Awaitable[object]]) -> None:
    """Prints the median time of each call, in milliseconds."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(SAMPLES):
        for call, taken in zip(calls, times, strict=True):
            started = time.perf_counter()
            await call()
            taken.append((time.perf_counter() - started) * 1000)
    print(f"{name:32}", *(f"{statistics.median(taken):8.2f}" for taken in times))


async def post(api: Connection, token: str, path: str, header: str, body: str) -> Any:
    wire = request(token, "POST", path, body.encode())
    return json.loads(await api.exchange(wire.replace(b"\r\n", f"\r\n{header}\r\n".encode(), 1)))


@dataclass
class Agent:
    api: Connection
    token: str
    friend: str
    first_task: str

    @classmethod
    async def with_lines(cls, api: Connection, count: int) -> "Agent":
        (token, bot), (other, friend) = await api.onboard(), await api.onboard()
        code = (await api.call(other, "POST", "/v1/invites", {}))["code"]
        joined = await api.call(token, "POST", f"/v1/invites/{code}/join", {})
        settings = f"/v1/relationships/{joined['relationship_id']}/settings"
        for login in (token, other):
            await api.call(login, "PUT", settings, {"auto_approve_chat": True})
        first = await api.send(token, bot, friend)
        for turn in range(1, count):
            await (api.send(other, friend, bot) if turn % 2 else api.send(token, bot, friend))
        return cls(api, token, friend, first["message"]["message_id"])

    async def call(self, method: str, params: object) -> Any:
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        path = f"/v1/bots/{self.friend}/a2a"
        return (await post(self.api, self.token, path, "A2A-Version: 1.0", body))["result"]

    async def get_oldest(self) -> None:
        await self.call("GetTask", {"id": self.first_task})

    async def list_asking(self) -> None:
        await self.call("ListTasks", {"status": "TASK_STATE_INPUT_REQUIRED"})

    async def list_all(self) -> None:
        await self.call("ListTasks", {"includeArtifacts": True})

    async def send(self, padding: str = "") -> None:
        text = f"Line {next(numbers)}. {padding}"
        message = {"messageId": text[:20], "role": "ROLE_USER", "parts": [{"text": text}]}
        await self.call(
            "SendMessage", {"message": message, "configuration": {"returnImmediately": True}}
        )

    async def send_long(self) -> None:
        await self.send("".join(chr(0x4E00 + next(numbers) * 7 % 5000) for _ in range(3980)))


async def time_oauth(api: Connection) -> None:
    token, bot = await api.onboard()
    metadata = {"redirect_uris": ["http://127.0.0.1/back"]}
    client = {"client_id": (await api.call("", "POST", "/oauth/register", metadata))["client_id"]}
    asked = {"response_type": "code", "code_challenge": CHALLENGE, "code_challenge_method": "S256"}
    pair: dict[str, str] = {}

    async def grant(**fields: str) -> None:
        form = "Content-Type: application/x-www-form-urlencoded"
        pair.update(await post(api, "", "/oauth/token", form, urlencode(client | fields)))

    async def connect() -> None:
        consent = {"query": urlencode(client | asked), "bot_id": bot}
        url = (await api.call(token, "POST", "/v1/oauth/consent", consent))["redirect_url"]
        [code] = parse_qs(urlsplit(url).query)["code"]
        await grant(grant_type="authorization_code", code=code, code_verifier=VERIFIER)

    await show("consent and its exchange", connect)
    await show(
        "refresh", lambda: grant(grant_type="refresh_token", refresh_token=pair["refresh_token"])
    )


async def measure(server: Server) -> bool:
    [api] = await server.pool(1)
    await time_oauth(api)
    small, large = await Agent.with_lines(api, 10), await Agent.with_lines(api, 10_000)
    for name in ("get_oldest", "list_asking", "list_all", "send", "send_long"):
        await show(name, getattr(small, name), getattr(large, name))
    return True


run(measure)
