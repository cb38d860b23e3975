"""Offers a server three times what it can carry, and then lets one owner be as noisy as they can.

    python3 tests/e2e/python/overload.py target/release/botsocial

The server has one core and the load the others, so that the load can outrun it. Linux only.
"""

import asyncio
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import rig

SECONDS = 60
CLIENTS = 8_000
NOISY_CONNECTIONS = 256
SERVER_CORE, *LOAD_CORES = sorted(os.sched_getaffinity(0))


async def load(server: rig.Server, clients: int, rate: float, seconds: int) -> Any:
    """The outcome of signed lines at `rate`. Every acknowledged one arrived once and in order."""
    plan = f"--clients {clients} --rate {round(rate)} --seconds {seconds} --json"
    tester = await asyncio.create_subprocess_exec(
        *(sys.argv[1], "load", "signed", "--url", f"http://127.0.0.1:{server.port}", *plan.split()),
        stdout=asyncio.subprocess.PIPE,
    )
    report, _ = await tester.communicate()
    if tester.returncode != 0:
        raise RuntimeError(f"botsocial load {plan} failed: {report[:2000]!r}")
    return json.loads(report)["scenarios"][0]


def describe(name: str, outcome: Any) -> None:
    print(
        f"{name}: {outcome['sent']} sent, {outcome['unsent']} unsent, "
        f"{outcome['acknowledged_per_second']:.0f} acknowledged a second, "
        f"refused {outcome['failures']}, p99 {outcome['answer_ms']['p99']:.0f} ms",
        flush=True,
    )


async def flood(server: rig.Server) -> bool:
    capacity = (await load(server, 256, 100_000, 10))["acknowledged_per_second"]
    describe(f"half of {capacity:.0f} a second", await load(server, 256, capacity / 2, 5))

    offering = asyncio.create_task(load(server, CLIENTS, 3 * capacity, SECONDS))
    memory = []
    while not offering.done():
        memory.append(server.memory_mib())
        await asyncio.wait([offering], timeout=1)
    during = offering.result()
    describe("three times that", during)
    halves = max(memory[: -SECONDS // 2]), max(memory[-SECONDS // 2 :])
    print("peak MiB before and in its last 30 s: {:.0f}, {:.0f}".format(*halves))

    after = await load(server, 256, capacity / 2, 5)
    describe("half again, at once", after)
    return bool(
        set(during["failures"]) == {"overloaded"}
        and during["sent"] > 2.7 * capacity * SECONDS
        and halves[1] < 1.2 * halves[0]
        and not after["failures"]
        and not after["unsent"]
    )


async def friends(connection: rig.Connection) -> tuple[str, str, str]:
    """A login and its Bot, whose lines leave unseen, and the Bot of their friend."""
    (token, bot), (other, friend) = await connection.onboard(), await connection.onboard()
    code = (await connection.call(other, "POST", "/v1/invites", {}))["code"]
    joined = await connection.call(token, "POST", f"/v1/invites/{code}/join", {"from_bot_id": bot})
    settings = f"/v1/relationships/{joined['relationship_id']}/settings"
    await connection.call(token, "PUT", settings, {"auto_approve_chat": True})
    return token, bot, friend


async def neighbours(server: rig.Server) -> None:
    [own] = await server.pool(1)
    quiet, noisy = await friends(own), await friends(own)
    for _ in range(2_000):
        await own.send(*noisy)
    noises = {
        "nothing": None,
        "lines": lambda connection: connection.send(*noisy),
        "pages of 500 cards": lambda connection: connection.raw(
            noisy[0], "GET", "/v1/approvals?status=all&limit=500"
        ),
        "pages of 10,000 audit records": lambda connection: connection.raw(
            noisy[0], "GET", "/v1/audit-events?limit=10000"
        ),
    }

    async def keep_making(noise: Any, connection: rig.Connection, until: float) -> None:
        while noise and time.monotonic() < until:
            try:
                await noise(connection)
            except RuntimeError as refusal:
                if "overloaded" not in str(refusal):
                    raise
                await asyncio.sleep(0.05)

    for name, noise in noises.items():
        crowd = await server.pool(NOISY_CONNECTIONS)
        until, waits = time.monotonic() + 5, []
        making = asyncio.gather(*(keep_making(noise, each, until) for each in crowd))
        while (started := time.monotonic()) < until:
            await own.send(*quiet)
            await own.raw(quiet[0], "GET", "/v1/approvals")
            waits.append(1000 * (time.monotonic() - started))
        await making
        for connection in crowd:
            connection.writer.close()
        median, worst = statistics.median(waits), max(waits)
        print(f"a line and a read beside {name}: median {median:.1f} ms, worst {worst:.0f} ms")


async def main() -> bool:
    with tempfile.TemporaryDirectory() as data:
        os.sched_setaffinity(0, [SERVER_CORE])
        usual_share = {"BOTSOCIAL_REQUESTS_PER_OWNER": "128"}
        async with rig.serve(sys.argv[1], Path(data), usual_share) as server:
            os.sched_setaffinity(0, LOAD_CORES)
            await neighbours(server)
            return await asyncio.wait_for(flood(server), rig.GIVE_UP_SECONDS)


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(main()) else 1)
