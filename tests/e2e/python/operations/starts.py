"""Times a start on the large store, from the spawn to each first answer."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass

from rig import Server

from .bench import Bench, connected
from .table.chats import line

GIVE_UP_SECONDS = 900
WRITERS = 8
LINES_EACH = 50


@dataclass(frozen=True)
class Start:
    after: str
    health: float
    read: float
    audit: float


@contextlib.asynccontextmanager
async def restart(bench: Bench, login: str, after: str) -> AsyncIterator[tuple[Server, Start]]:
    spawned, seconds = time.perf_counter(), []
    async with bench.large_server() as server:
        async with connected(server) as api, asyncio.timeout(GIVE_UP_SECONDS):
            for path in ("/healthz", "/v1/conversations", "/v1/audit-events?limit=100"):
                await api.raw(login, "GET", path)
                seconds.append(time.perf_counter() - spawned)
        yield server, Start(after, *seconds)


async def terminate(server: Server) -> None:
    server.process.terminate()
    if status := await asyncio.wait_for(server.process.wait(), GIVE_UP_SECONDS):
        raise RuntimeError(f"after SIGTERM the server exited with {status}")


async def kill_after_writes(bench: Bench, server: Server) -> None:
    """Leaves a write-ahead log for the next start to recover."""

    async def write(seed: int) -> None:
        async with connected(server) as api:
            scene = await bench.scene(api, seed)
            for _ in range(LINES_EACH):
                await line(scene)

    await asyncio.wait_for(asyncio.gather(*map(write, range(WRITERS))), GIVE_UP_SECONDS)
    server.process.kill()
    await server.process.wait()
