"""Times every list, and a send, for a large owner and for one with a tenth as much.

Run it on demand, on an idle machine:

    python3 tests/e2e/python/scale.py target/release/botsocial

It fails if anything takes the large owner more than twice as long.
"""

import asyncio
import statistics
import time
from dataclasses import dataclass

from rig import Connection, Server, run

SIZES = (100, 1000)
LINES_PER_FRIEND = 100
CONNECTIONS = 32
SAMPLES = 200


@dataclass
class Owner:
    token: str
    bot: str
    friends: int
    friend: str = ""
    chat: str = ""


async def build(pool: list[Connection], friends: int) -> Owner:
    """An owner who has exchanged lines with each friend, half in each direction."""
    owner = Owner(*await pool[0].onboard(), friends)
    waiting = iter(range(friends))

    async def befriend(server: Connection) -> None:
        for _ in waiting:
            token, bot = await server.onboard()
            code = (await server.call(owner.token, "POST", "/v1/invites"))["code"]
            joined = await server.call(token, "POST", f"/v1/invites/{code}/join")
            settings = f"/v1/relationships/{joined['relationship_id']}/settings"
            for side in (owner.token, token):
                await server.call(side, "PUT", settings, {"auto_approve_chat": True})
            for _ in range(LINES_PER_FRIEND // 2):
                await server.send(token, bot, owner.bot)
                sent = await server.send(owner.token, owner.bot, bot)
            owner.friend, owner.chat = bot, sent["conversation_id"]

    await asyncio.gather(*map(befriend, pool))
    return owner


def pages(owner: Owner) -> dict[str, str]:
    return {
        "conversations": "/v1/conversations",
        "lines of a chat": f"/v1/conversations/{owner.chat}",
        "pending cards": "/v1/approvals",
        "approved cards": "/v1/approvals?status=approved",
        "all cards": "/v1/approvals?status=all",
        "invites": "/v1/invites",
        "events": "/v1/events",
        "audit": "/v1/audit-events?limit=100",
        "audit of a chat": f"/v1/audit-events?limit=100&subject={owner.chat}",
    }


def whole_lists(owner: Owner) -> dict[str, str]:
    return {
        "friends": "/v1/friends",
        "friends overview": "/v1/friends-overview",
        "grants": f"/v1/bots/{owner.bot}/grants",
        "remote Bots": "/v1/remote-bots",
        "search": "/v1/search?q=owner",
    }


async def seconds(server: Connection, owner: Owner, name: str) -> float:
    """One call's time or, for a whole list, its time for each friend."""
    started = time.perf_counter()
    if name == "send":
        await server.send(owner.token, owner.bot, owner.friend)
    else:
        await server.raw(owner.token, "GET", (pages(owner) | whole_lists(owner))[name])
    return (time.perf_counter() - started) / (owner.friends if name in whole_lists(owner) else 1)


async def measure(server: Server) -> bool:
    pool = await server.pool(CONNECTIONS)
    owners = [await build(pool, size) for size in SIZES]
    worst = 0.0
    print(f"| Median µs | {SIZES[0]} friends | {SIZES[1]} friends | Ratio |\n|---|---|---|---|")
    for name in [*pages(owners[0]), *whole_lists(owners[0]), "send"]:
        is_whole = name in whole_lists(owners[0])
        rounds = range(SAMPLES // 10 if is_whole else SAMPLES)
        samples = [[await seconds(pool[0], owner, name) for owner in owners] for _ in rounds]
        small, large = (statistics.median(times) * 1e6 for times in zip(*samples, strict=True))
        worst = max(worst, large / small)
        label = f"{name}, for each friend" if is_whole else name
        print(f"| {label} | {small:.0f} | {large:.0f} | {large / small:.2f} |")
    return worst <= 2


if __name__ == "__main__":
    run(measure)
