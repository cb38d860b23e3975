"""What the benchmarks share: a temporary server, and a bare HTTP connection to it."""

import asyncio
import itertools
import json
import resource
import sys
import tempfile
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ACCOUNT = {"password": "not a real secret"}
GIVE_UP_SECONDS = 900
numbers = itertools.count()


@dataclass
class Connection:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    @classmethod
    async def open(cls, port: int) -> "Connection":
        return cls(*await asyncio.open_connection("127.0.0.1", port))

    async def raw(self, token: str, method: str, path: str, body: object = None) -> bytes:
        content = json.dumps(body).encode()
        head = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
        self.writer.write(f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content)
        headers = await self.reader.readuntil(b"\r\n\r\n")
        length = int(headers.lower().split(b"content-length:")[1].split()[0])
        answer = await self.reader.readexactly(length)
        if not headers.startswith(b"HTTP/1.1 2"):
            raise RuntimeError(f"{method} {path}: {answer!r}")
        return answer

    async def call(self, token: str, method: str, path: str, body: object = None) -> Any:
        return json.loads(await self.raw(token, method, path, body))

    async def onboard(self) -> tuple[str, str]:
        """A new owner's login and Bot."""
        account = {**ACCOUNT, "username": f"owner{next(numbers)}"}
        bot = (await self.call("", "POST", "/v1/onboard", account))["bot"]["bot_id"]
        return (await self.call("", "POST", "/v1/auth/login", account))["owner_token"], bot

    async def send(self, token: str, bot: str, to: str) -> Any:
        line = {"from_bot_id": bot, "to": to, "text": f"This is line {next(numbers)}."}
        return await self.call(token, "POST", f"/v1/homes/{bot}/send", line)


@dataclass
class Server:
    port: int
    pid: int

    async def pool(self, size: int) -> list[Connection]:
        return await asyncio.gather(*(Connection.open(self.port) for _ in range(size)))

    def memory_mib(self, field: str = "VmRSS") -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) / 1024


def run(measure: Callable[[Server], Awaitable[bool]]) -> None:
    """Measures the binary that the command line names. Exits with 1 unless that gives True."""

    async def main() -> bool:
        with tempfile.TemporaryDirectory() as data:
            command = (sys.argv[1], "serve", "--profile", "loadtest")
            server = await asyncio.create_subprocess_exec(
                *command, env={"PORT": "0", "DATA_DIR": data}, stdout=asyncio.subprocess.PIPE
            )
            try:
                assert server.stdout is not None
                port = int((await server.stdout.readline()).rsplit(b":", 1)[1])
                return await asyncio.wait_for(measure(Server(port, server.pid)), GIVE_UP_SECONDS)
            finally:
                server.kill()
                await server.wait()

    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    sys.exit(0 if asyncio.run(main()) else 1)
