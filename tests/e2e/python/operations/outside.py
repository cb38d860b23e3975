"""One listener on loopback that takes pushes, is a CalDAV calendar, and is a listed server."""

import asyncio
import contextlib
import json
import secrets
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from .signing import Json, Key, nonce, now

# The name by which the listed server knows each measured one. Nothing connects to it.
ORIGIN = "https://bots.example"

CALENDAR = """<multistatus xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><response>
<href>/calendar/</href><propstat><prop><resourcetype><collection/><c:calendar/></resourcetype>
<displayname>Home</displayname></prop></propstat></response></multistatus>"""
NO_EVENTS = '<multistatus xmlns="DAV:"></multistatus>'


def ulid() -> str:
    return "01" + secrets.token_hex(12).upper()


@dataclass
class Outside:
    host: str = ""
    key: Key = field(default_factory=Key)

    @classmethod
    @contextlib.asynccontextmanager
    async def listening(cls) -> AsyncIterator["Outside"]:
        outside = cls()
        async with await asyncio.start_server(outside.serve, "127.0.0.1", 0) as listener:
            outside.host = f"127.0.0.1:{listener.sockets[0].getsockname()[1]}"
            yield outside

    @property
    def url(self) -> str:
        return f"http://{self.host}"

    def settings(self) -> dict[str, str]:
        """Those with which a server calls this listener, as often as it is asked to."""
        return {
            "PUBLIC_BASE_URL": ORIGIN,
            "BOTSOCIAL_FEDERATION_PEERS": f"{self.url}={self.key.public}",
            "WEBHOOK_ALLOW_PRIVATE": "1",
            "WEBHOOK_MAX_PER_HOUR": "1000000",
        }

    def message(self, kind: str, contents: Json) -> Json:
        cover = {"type": kind, "from_server": self.url, "to_server": ORIGIN, "issued_at": now()}
        message = {**cover, "nonce": nonce(), **contents}
        return {"message": message, "signature": self.key.sign(message)}

    def new_bot(self) -> Json:
        """A Bot of a new owner on the listed server, who signs with that server's key."""
        key = {"epoch": 1, "public_key": self.key.public, "custody": "server", "attestation": None}
        return {
            "handle": f"@far{secrets.token_hex(6)}.bot",
            "display_name": "Zoe's Bot",
            "owner_id": f"own_{ulid()}",
            "owner_display_name": "Zoe",
            "keys": [{**key, "created_at": now()}],
        }

    def answer(self, method: str, path: str, body: bytes) -> tuple[int, str]:
        if method in ("PROPFIND", "REPORT"):
            return 207, CALENDAR if method == "PROPFIND" else NO_EVENTS
        if not path.startswith("/v1/federation/"):
            return 200, ""
        repeated = {"nonce": json.loads(body)["message"]["nonce"]}
        if path.endswith("/reports"):
            return 200, json.dumps(self.message("pip.taken", repeated))
        report = {"relationship_id": f"rel_{ulid()}", "seq": 1, "status": "active", "paused": False}
        joined = {**repeated, **report, "bot": self.new_bot()}
        return 200, json.dumps(self.message("pip.joined", joined))

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        hung_up = contextlib.suppress(asyncio.IncompleteReadError, ConnectionError)
        with contextlib.closing(writer), hung_up:
            head = (await reader.readuntil(b"\r\n\r\n")).decode()
            length = head.lower().partition("content-length:")[2] or "0"
            body = await reader.readexactly(int(length.split()[0]))
            method, path, _ = head.split(" ", 2)
            status, answer = self.answer(method, path, body)
            headers = f"Connection: close\r\nContent-Length: {len(answer)}"
            writer.write(f"HTTP/1.1 {status} OK\r\n{headers}\r\n\r\n{answer}".encode())
