"""Fills the large store through the API.

Owners stand in a ring, and each befriends the next two. Lines go round the ring in short bursts, so
that a chat's rows lie scattered as they would after months of use.
"""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from rig import Connection, Server, request

from .belongings import BELONGINGS
from .bench import Bench
from .doors import encode
from .scene import Person, Scene
from .table.friends import befriend
from .texts import LONGEST, SHORT, Style

T = TypeVar("T")

CONNECTIONS = 64
FEWEST_OWNERS = 10
BURST = 10
TEXTS = 2000
CHINESE_SHARE = 0.2
LONG_SHARE = 0.01
GIVE_UP_SECONDS = 7200


def some_style(chance: Random) -> Style:
    is_long = chance.random() < LONG_SHARE
    return Style(chance.random() < CHINESE_SHARE, LONGEST if is_long else SHORT)


@dataclass
class Friendship:
    joiner: Person
    inviter: Person
    id: str = ""


async def share_out(
    pool: list[Connection],
    what: str,
    items: Iterable[T],
    work: Callable[[Connection, T], Awaitable[None]],
) -> None:
    started, waiting = time.perf_counter(), iter(items)

    async def worker(api: Connection) -> None:
        for item in waiting:
            await work(api, item)

    await asyncio.gather(*map(worker, pool))
    print(f"Filled in {what}: {time.perf_counter() - started:.1f} s", file=sys.stderr)


async def talk(pool: list[Connection], friendships: list[Friendship], messages: int) -> None:
    chance = Random(0)
    texts = [encode(some_style(chance).write(chance)) for _ in range(TEXTS)]
    each, extra = divmod(messages, len(friendships))

    for first in range(0, each + bool(extra), BURST):

        async def burst(api: Connection, place: int, first: int = first) -> None:
            pair = friendships[place].joiner, friendships[place].inviter
            for line in range(first, min(first + BURST, each + (place < extra))):
                sender, peer = pair[line % 2], pair[1 - line % 2]
                start = f'{{"from_bot_id":"{sender.bot}","to":"{peer.bot}","text":'.encode()
                body = start + texts[(place * BURST + line) % TEXTS] + b"}"
                path = f"/v1/homes/{sender.bot}/send"
                answer = await api.exchange(request(sender.login, "POST", path, body))
                if b'"delivered"' not in answer:
                    raise RuntimeError(f"a line was not delivered: {answer!r}")

        what = f"lines from {first + 1} on, of {each + bool(extra)} a chat"
        await share_out(pool, what, range(len(friendships)), burst)


async def fill(bench: Bench, server: Server, owners: int, messages: int) -> Person:
    """Gives one of the owners."""
    pool = await server.pool(CONNECTIONS)
    people: list[Person] = []

    async def onboard(api: Connection, _: int) -> None:
        people.append(await Person.onboard(api))

    async def join(api: Connection, friendship: Friendship) -> None:
        joined = await befriend(api, friendship.joiner, friendship.inviter, auto_approve=True)
        friendship.id = joined["relationship_id"]

    async def furnish(api: Connection, place: int) -> None:
        chance = Random(place)
        scene = Scene(api, bench.outside, people[place], chance)
        scene.things = {
            "friend": friendships[place].inviter,
            "friendship": {"relationship_id": friendships[place].id},
            "stranger": people[(place + 3) % owners],
        }
        for name in BELONGINGS[place % len(BELONGINGS)]:
            scene.style = Style(is_chinese=chance.random() < CHINESE_SHARE)
            scene.next_sample()
            await scene.get(name)

    async with asyncio.timeout(GIVE_UP_SECONDS):
        await share_out(pool, "owners", range(owners), onboard)
        friendships = [
            Friendship(people[place], people[(place + step) % owners])
            for step in (1, 2)
            for place in range(owners)
        ]
        await share_out(pool, "friendships", friendships, join)
        await talk(pool, friendships, messages)
        await share_out(pool, "belongings", range(owners), furnish)
    for api in pool:
        api.writer.close()
    return people[0]
