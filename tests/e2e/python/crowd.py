"""Fills a room of 10,000 through the API, and has all of them listen.

Run it on demand, on an idle Linux machine that allows a process 11,000 open files:

    python3 tests/e2e/python/crowd.py target/release/botsocial

It fails if late joins are more than twice as slow as early ones, if any listener misses or
repeats a line, or if listeners that stop reading slow the room or go on costing memory.
"""

import asyncio
import re
import socket
import statistics
import time
from dataclasses import dataclass, field

from rig import Connection, Server, numbers, run

MEMBERS = 10_000
SPEAKERS = 8
LINES = 400
STALLED = 200
ID = re.compile(rb"id: (\d+)\nevent: ")


@dataclass
class Room:
    path: str
    ticket: str
    members: list[str]


@dataclass
class Listener(asyncio.Protocol):
    """Notes the cursor of each event of a stream, without parsing the rest."""

    cursors: list[int] = field(default_factory=list)
    opened: asyncio.Event = field(default_factory=asyncio.Event)
    tail: bytes = b""

    def data_received(self, data: bytes) -> None:
        self.opened.set()
        whole, _, self.tail = (self.tail + data).rpartition(b"\n\n")
        self.cursors.extend(map(int, ID.findall(whole)))


async def listen(server: Server, token: str, window: int = 0) -> tuple[asyncio.Transport, Listener]:
    wire = socket.socket()
    if window:
        wire.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, window)
    wire.connect(("127.0.0.1", server.port))
    transport, listener = await asyncio.get_running_loop().create_connection(Listener, sock=wire)
    request = "GET /v1/stream?types=face_room.message HTTP/1.1\r\nHost: localhost\r\n"
    transport.write(f"{request}Authorization: Bearer {token}\r\n\r\n".encode())
    await listener.opened.wait()
    return transport, listener


async def fill(api: Connection, tokens: list[str]) -> tuple[Room, list[float]]:
    """A room of these owners, and how long each join took."""
    wanted = {"name": "crowd", "max_members": len(tokens)}
    made = await api.call(tokens[0], "POST", "/v1/face-rooms", wanted)
    path = f"/v1/face-rooms/{made['room_id']}"
    room = Room(path, (await api.call(tokens[0], "POST", f"{path}/invites"))["ticket"], tokens)
    times = [0.0]
    for token in tokens[1:]:
        started = time.perf_counter()
        await api.raw(token, "POST", "/v1/face-rooms/join-invite", {"ticket": room.ticket})
        times.append(time.perf_counter() - started)
    return room, times


async def talk(server: Server, room: Room, lines: int, size: int = 200) -> tuple[list[int], float]:
    """The cursors of some new lines in order, and the seconds that it took to say them."""

    async def speak(api: Connection, token: str) -> list[int]:
        texts = (f"Line {next(numbers)} ".ljust(size, "z") for _ in range(lines // SPEAKERS))
        path = f"{room.path}/messages"
        said = [await api.call(token, "POST", path, {"text": text}) for text in texts]
        return [line["event_cursor"] for line in said]

    pool, started = await server.pool(SPEAKERS), time.perf_counter()
    speeches = await asyncio.gather(*map(speak, pool, room.members))
    return sorted(cursor for speech in speeches for cursor in speech), time.perf_counter() - started


async def all_hear(listeners: list[Listener], said: list[int]) -> bool:
    for listener in listeners:
        while listener.cursors[-1:] != said[-1:]:
            await asyncio.sleep(0.01)
    return all(listener.cursors == said for listener in listeners)


async def stall(server: Server, api: Connection, tokens: list[str]) -> bool:
    """Says long lines in a room, first with nobody listening and then with listeners that stall."""
    room, _ = await fill(api, tokens)
    _, alone = await talk(server, room, 4000, size=4000)
    stalled = [await listen(server, token, window=4096) for token in tokens]
    for transport, _ in stalled:
        transport.pause_reading()
    # These lines fill the sockets.
    said, _ = await talk(server, room, 4000, size=4000)
    before = server.memory_mib()
    more, beside = await talk(server, room, 4000, size=4000)
    growth = server.memory_mib() - before
    print(f"4,000 lines of 4,000 bytes: {alone:.1f} s alone, {beside:.1f} s beside {len(stalled)}")
    print(f"listeners that do not read, with memory growing by {growth:.0f} MiB")
    transport, listener = stalled[0]
    transport.resume_reading()
    return await all_hear([listener], said + more) and beside < 2 * alone and growth < 100


async def measure(server: Server) -> bool:
    async def onboard(api: Connection) -> list[str]:
        return [(await api.onboard())[0] for _ in range(MEMBERS // 20)]

    pool = await server.pool(20)
    tokens = [token for some in await asyncio.gather(*map(onboard, pool)) for token in some]
    for token in tokens[:SPEAKERS]:
        await pool[0].call(token, "PATCH", "/v1/me", {"auto_approve_face_rooms": True})
    survives_stalls = await stall(server, pool[0], tokens[:STALLED])

    room, times = await fill(pool[0], tokens)
    early, late = (statistics.median(some) * 1e3 for some in (times[200:300], times[-100:]))
    print(f"median join: {early:.2f} ms for 200 to 300, {late:.2f} ms for the last hundred")

    before = server.memory_mib()
    listeners = [(await listen(server, token))[1] for token in tokens]
    print(f"memory for each listener: {(server.memory_mib() - before) * 1024 / MEMBERS:.0f} KiB")
    started = time.perf_counter()
    said, _ = await talk(server, room, LINES)
    is_exact = await all_hear(listeners, said)
    rate = MEMBERS * LINES / (time.perf_counter() - started)
    print(f"{MEMBERS} listeners, {LINES} lines, each once and in order: {is_exact}, {rate:,.0f}/s")
    print(f"peak memory: {server.memory_mib('VmHWM'):.0f} MiB")
    return survives_stalls and late <= 2 * early and is_exact


if __name__ == "__main__":
    run(measure)
