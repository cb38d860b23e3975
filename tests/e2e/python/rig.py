"""What the benchmarks share: a temporary server, and a bare HTTP connection to it."""

import asyncio
import contextlib
import itertools
import json
import resource
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ACCOUNT = {"password": "not a real secret"}
GIVE_UP_SECONDS = 900
numbers = itertools.count()


def request(token: str, method: str, path: str, content: bytes = b"") -> bytes:
    head = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
    return f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content


@dataclass
class Connection:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    @classmethod
    async def open(cls, port: int) -> "Connection":
        return cls(*await asyncio.open_connection("127.0.0.1", port))

    async def exchange(self, request: bytes) -> bytes:
        """The body of the answer, which must be a success."""
        self.writer.write(request)
        headers = await self.reader.readuntil(b"\r\n\r\n")
        length = int(headers.lower().split(b"content-length:")[1].split()[0])
        answer = await self.reader.readexactly(length)
        if not headers.startswith(b"HTTP/1.1 2"):
            raise RuntimeError(f"{request.split(b' HTTP/', 1)[0].decode()}: {answer!r}")
        return answer

    async def raw(self, token: str, method: str, path: str, body: object = None) -> bytes:
        content = b"" if body is None else json.dumps(body).encode()
        return await self.exchange(request(token, method, path, content))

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
    process: asyncio.subprocess.Process

    async def pool(self, size: int) -> list[Connection]:
        return await asyncio.gather(*(Connection.open(self.port) for _ in range(size)))

    def memory_mib(self, field: str = "VmRSS") -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) / 1024

    def cpu_ticks(self) -> int:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return int(fields[11]) + int(fields[12])

    async def until_idle(self) -> None:
        """Returns after a second in which the server used at most two ticks of CPU time."""
        while True:
            before = self.cpu_ticks()
            await asyncio.sleep(1)
            if self.cpu_ticks() - before <= 2:
                return


@contextlib.asynccontextmanager
async def serve(binary: str, data: Path, settings: Mapping[str, str]) -> AsyncIterator[Server]:
    """A server that listens. If it still runs at the end, it gets SIGKILL."""
    process = await asyncio.create_subprocess_exec(
        *(binary, "serve", "--profile", "loadtest"),
        env={"PORT": "0", "DATA_DIR": str(data), **settings},
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        assert process.stdout is not None
        listening = await process.stdout.readline()
        if not listening:
            raise RuntimeError(f"{binary} exited with {await process.wait()} before it listened")
        yield Server(int(listening.rsplit(b":", 1)[1]), process)
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


def run(measure: Callable[[Server], Awaitable[bool]]) -> None:
    """Measures the binary that the command line names. Exits with 1 unless that gives True."""

    async def main() -> bool:
        with tempfile.TemporaryDirectory() as data:
            async with serve(sys.argv[1], Path(data), {}) as server:
                return await asyncio.wait_for(measure(server), GIVE_UP_SECONDS)

    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    sys.exit(0 if asyncio.run(main()) else 1)
