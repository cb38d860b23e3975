"""Times a send by an owner with 10,000 memories, and by one with none.

Run it on demand, on an idle machine:

    python3 tests/e2e/python/gate.py target/release/botsocial

It fails if the memories more than double the median time of a send. The first send after a change
to them also builds the gate, and is shown apart.
"""

import asyncio
import random
import statistics
import string
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from rig import Connection, Server, run

MEMORIES = 10_000
CONNECTIONS = 32
SAMPLES = 200
chance = random.Random(1)
WORDS = [
    "".join(chance.choices(string.ascii_lowercase, k=chance.randint(2, 8))) for _ in range(5000)
]


def prose(words: int) -> str:
    return " ".join(chance.choices(WORDS, k=words))


@dataclass
class Owner:
    server: Connection
    token: str
    bot: str
    friend: str
    has_memories: bool
    newest: str = ""

    @classmethod
    async def with_a_friend(cls, server: Connection, *, has_memories: bool) -> "Owner":
        (token, bot), (friends_token, friend) = await server.onboard(), await server.onboard()
        code = (await server.call(friends_token, "POST", "/v1/invites"))["code"]
        joined = await server.call(token, "POST", f"/v1/invites/{code}/join")
        settings = f"/v1/relationships/{joined['relationship_id']}/settings"
        await server.call(token, "PUT", settings, {"auto_approve_chat": True})
        return cls(server, token, bot, friend, has_memories)

    async def remember(self, server: Connection) -> None:
        memory = {"body": prose(chance.randint(3, 40)), "tier": chance.choice(["L1", "L3"])}
        self.newest = (await server.call(self.token, "POST", "/v1/memories", memory))["memory_id"]

    async def forget(self) -> None:
        await self.server.call(self.token, "DELETE", f"/v1/memories/{self.newest}")

    async def timed(self, path: str, body: dict[str, Any]) -> float:
        start = time.perf_counter()
        sent = await self.server.call(self.token, "POST", path, {"to": self.friend, **body})
        elapsed = time.perf_counter() - start
        if sent.get("message", sent)["status"] != "delivered":
            raise RuntimeError(f"not delivered: {sent}")
        return elapsed * 1000

    async def line(self, words: int = 30) -> float:
        line = {"from_bot_id": self.bot, "text": prose(words)}
        return await self.timed(f"/v1/homes/{self.bot}/send", line)

    async def long_line(self) -> float:
        return await self.line(600)

    async def letter(self) -> float:
        task = {"title": prose(5), "details": prose(25)}
        return await self.timed("/v1/pip/send", {"capability": "task.delegate", "payload": task})

    async def line_after_remembering(self) -> float:
        await self.remember(self.server)
        elapsed = await self.line()
        if not self.has_memories:
            await self.forget()
        return elapsed

    async def line_after_forgetting(self) -> float:
        await self.remember(self.server)
        await self.forget()
        return await self.line()


async def ratio(send: Callable[[Owner], Awaitable[float]], bare: Owner, full: Owner) -> float:
    pairs = [(await send(bare), await send(full)) for _ in range(SAMPLES)]
    without, with_all = (statistics.median(pair[side] for pair in pairs) for side in (0, 1))
    print(f"{send.__name__:24}{without:8.2f} ms{with_all:8.2f} ms{with_all / without:8.2f}x")
    return with_all / without


async def measure(server: Server) -> bool:
    pool = await server.pool(CONNECTIONS)
    bare = await Owner.with_a_friend(pool[0], has_memories=False)
    full = await Owner.with_a_friend(pool[0], has_memories=True)
    waiting = iter(range(MEMORIES))

    async def fill(connection: Connection) -> None:
        for _ in waiting:
            await full.remember(connection)

    await asyncio.gather(*map(fill, pool))
    ratios = [await ratio(send, bare, full) for send in (Owner.line, Owner.long_line, Owner.letter)]
    for send in (Owner.line_after_remembering, Owner.line_after_forgetting):
        await ratio(send, bare, full)
    return max(ratios) <= 2


run(measure)
