"""Moves ten files of 20 MiB at once by each way there is, while another owner makes requests.

Run it on demand, on an idle Linux machine:

    python3 tests/e2e/python/uploads.py target/release/botsocial

Each way gets a fresh server, since freed memory stays with the process for a while. It fails if any
raises the peak by 400 MiB, if another request takes a second meanwhile, or if a file over the
limit is taken whole before it is refused.
"""

import asyncio
import base64
import contextlib
import hashlib
import json
import os
import socket
import statistics
import sys
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

from rig import Connection, Server, run

MIB = 1 << 20
AT_ONCE = 10
STALLED = 40
OVERSIZE_MIB = 200
MOST_RISE_MIB = 400
LONGEST_WAIT_SECONDS = 1
NAME = "scan.pdf"
FILE = b"%PDF-1.7\n".ljust(MIB) + os.urandom(19 * MIB)
DIGEST = hashlib.sha256(FILE).hexdigest()
UPLOAD = {"name": NAME, "content_base64": base64.b64encode(FILE).decode()}


@dataclass
class Owner:
    token: str
    bot: str


@dataclass
class Request:
    method: str
    path: str
    token: str = ""
    body: bytes = b""

    def head(self, framing: str) -> bytes:
        lines = f"{self.method} {self.path} HTTP/1.1\r\nHost: localhost\r\n{framing}\r\n"
        return f"{lines}Authorization: Bearer {self.token}\r\n\r\n".encode()

    def send(self, port: int) -> bytes:
        """It blocks, so that large bodies stay off the loop that times other requests."""
        with contextlib.closing(HTTPConnection("127.0.0.1", port, timeout=120)) as http:
            http.request(
                self.method, self.path, self.body, {"Authorization": f"Bearer {self.token}"}
            )
            return http.getresponse().read()


def rpc(tool: str, arguments: object) -> dict[str, Any]:
    params = {"name": tool, "arguments": arguments}
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}


def is_the_file(answer: bytes) -> bool:
    return answer == FILE or DIGEST.encode() in answer


@dataclass
class Bench:
    server: Server
    api: Connection
    bystander: Owner
    friend: Owner
    idle_mib: float

    async def link(self, owner: Owner, tool: str, arguments: object, field: str) -> str:
        answer = await self.api.call(owner.token, "POST", "/mcp", rpc(tool, arguments))
        return urlsplit(json.loads(answer["result"]["content"][0]["text"])[field]).path

    async def upload_link(self, owner: Owner) -> Request:
        path = await self.link(owner, "upload_attachment", {"name": NAME}, "upload_url")
        return Request("PUT", path, body=FILE)

    async def download_link(self, owner: Owner, file: str) -> Request:
        """A plain connector asks, since it is not sent the content as well."""
        minted = await self.api.call(owner.token, "POST", "/v1/connector-tokens")
        assistant, wanted = Owner(minted["token"], owner.bot), {"attachment_id": file}
        return Request("GET", await self.link(assistant, "get_attachment", wanted, "download_url"))

    async def deliver(self, sender: Owner, reader: Owner) -> str:
        """Uploads the file, sends it to the reader, and returns its id."""
        await befriend(self.api, sender, reader)
        file = json.loads((await self.upload_link(sender)).send(self.server.port))["attachment"]
        line = {"to": reader.bot, "text": "The scan", "attachments": [file]}
        held = await self.api.call(sender.token, "POST", f"/v1/homes/{sender.bot}/send", line)
        card = f"/v1/approvals/{held['message']['approval_id']}/decision"
        await self.api.call(sender.token, "POST", card, {"decision": "approved"})
        return file["id"]

    async def row(self, label: str, work: Callable[[], Awaitable[object]]) -> bool:
        """Prints what `work` costs in memory, and how long the bystander's lines take meanwhile."""
        before, began = self.idle_mib, time.perf_counter()
        working, waits = asyncio.ensure_future(work()), []
        while not working.done():
            started = time.perf_counter()
            await self.api.send(self.bystander.token, self.bystander.bot, self.friend.bot)
            waits.append(time.perf_counter() - started)
            await asyncio.sleep(0.005)
        await working
        seconds, peak = time.perf_counter() - began, self.server.memory_mib("VmHWM")
        times = f"{statistics.median(waits) * 1e3:.1f} | {max(waits) * 1e3:.0f}"
        print(f"| {label} | {seconds:.1f} | {peak - before:.0f} | {peak:.0f} | {times} |")
        return peak - before < MOST_RISE_MIB and max(waits) < LONGEST_WAIT_SECONDS

    async def at_once(self, label: str, requests: list[Request]) -> bool:
        answers: list[bytes] = []

        async def send_all() -> None:
            loop, port = asyncio.get_running_loop(), self.server.port
            with ThreadPoolExecutor(len(requests)) as threads:
                sent = (loop.run_in_executor(threads, each.send, port) for each in requests)
                answers.extend(await asyncio.gather(*sent))

        is_within = await self.row(label, send_all)
        for answer in answers:
            if not is_the_file(answer):
                raise RuntimeError(f"{label}: {answer[:200]!r}")
        return is_within

    async def stall(self, download: Request) -> None:
        """Asks for a file many times, and reads none of the answers."""
        with contextlib.ExitStack() as wires:
            for _ in range(STALLED):
                wire = wires.enter_context(
                    socket.create_connection(("127.0.0.1", self.server.port))
                )
                wire.sendall(download.head("Content-Length: 0"))
            await asyncio.sleep(5)

    async def refusal(self, request: Request, is_chunked: bool) -> bool:
        """Sends far too much, and prints how much of it had left when the answer came."""
        wire, piece, sent = await Connection.open(self.server.port), b"A" * (MIB // 16), 0
        whole = OVERSIZE_MIB * MIB
        framing = "Transfer-Encoding: chunked" if is_chunked else f"Content-Length: {whole}"
        wire.writer.write(request.head(framing))
        answer = asyncio.create_task(wire.reader.readline())
        with contextlib.suppress(ConnectionError):
            while sent < whole and not answer.done():
                wire.writer.write(b"%x\r\n%b\r\n" % (len(piece), piece) if is_chunked else piece)
                sent += len(piece)
                await wire.writer.drain()
                await asyncio.sleep(0)
        status = (await answer).split()[1].decode()
        wire.writer.transport.abort()
        route = "an upload link" if request.method == "PUT" else request.path
        print(f"| {route} | {framing.split(':')[0]} | {status} | {sent / MIB:.1f} |")
        return status == "413" and sent < whole


Trial = Callable[[Bench, list[Owner]], Awaitable[bool]]


async def befriend(api: Connection, joiner: Owner, inviter: Owner) -> str:
    code = (await api.call(inviter.token, "POST", "/v1/invites"))["code"]
    return (await api.call(joiner.token, "POST", f"/v1/invites/{code}/join"))["relationship_id"]


async def rest(bench: Bench, _: list[Owner]) -> bool:
    return await bench.row("nothing", lambda: asyncio.sleep(1))


async def upload(way: str, bench: Bench, owners: list[Owner]) -> bool:
    by_rest, by_mcp = (
        json.dumps(body).encode() for body in (UPLOAD, rpc("upload_attachment", UPLOAD))
    )
    ways = {
        "JSON": [Request("POST", "/v1/attachments", owner.token, by_rest) for owner in owners],
        "JSON, one owner": [Request("POST", "/v1/attachments", owners[0].token, by_rest)] * AT_ONCE,
        "link": [await bench.upload_link(owner) for owner in owners],
        "MCP": [Request("POST", "/mcp", owner.token, by_mcp) for owner in owners],
    }
    return await bench.at_once(f"upload, {way}", ways[way])


async def download(way: str, bench: Bench, readers: list[Owner]) -> bool:
    ways: dict[str, list[Request]] = {"link": [], "JSON": [], "MCP": []}
    for reader in readers:
        file = await bench.deliver(bench.bystander, reader)
        call = json.dumps(rpc("get_attachment", {"attachment_id": file})).encode()
        ways["link"].append(await bench.download_link(reader, file))
        ways["JSON"].append(Request("GET", f"/v1/attachments/{file}", reader.token))
        ways["MCP"].append(Request("POST", "/mcp", reader.token, call))
    return await bench.at_once(f"download, {way}", ways[way])


async def neglect(bench: Bench, readers: list[Owner]) -> bool:
    link = await bench.download_link(readers[0], await bench.deliver(bench.bystander, readers[0]))
    return await bench.row(f"{STALLED} downloads that are not read", lambda: bench.stall(link))


async def overfill(bench: Bench, owners: list[Owner]) -> bool:
    print(f"\n| {OVERSIZE_MIB} MiB to | With | Status | MiB sent by then |\n|---|---|---|---|")
    requests = [Request("POST", path, owners[0].token) for path in ("/v1/attachments", "/mcp")]
    requests.append(await bench.upload_link(owners[0]))
    refused = [await bench.refusal(each, chunked) for each in requests for chunked in (False, True)]
    return all(refused)


async def measure(trial: Trial, server: Server) -> bool:
    api = await Connection.open(server.port)
    bystander, friend, *owners = [Owner(*await api.onboard()) for _ in range(AT_ONCE + 2)]
    settings = f"/v1/relationships/{await befriend(api, bystander, friend)}/settings"
    await api.call(bystander.token, "PUT", settings, {"auto_approve_chat": True})
    await api.send(bystander.token, bystander.bot, friend.bot)
    return await trial(Bench(server, api, bystander, friend, server.memory_mib()), owners)


def passes(trial: Trial) -> bool:
    try:
        run(partial(measure, trial))
    except SystemExit as end:
        return not end.code
    return False


if __name__ == "__main__":
    print(f"| {AT_ONCE} at once | Seconds | Rise, MiB | Peak, MiB | A line: median ms | Worst ms |")
    print("|---|---|---|---|---|---|")
    uploads = [partial(upload, way) for way in ("JSON", "JSON, one owner", "link", "MCP")]
    downloads = [partial(download, way) for way in ("link", "JSON", "MCP")]
    results = [passes(trial) for trial in (rest, *uploads, *downloads, neglect, overfill)]
    sys.exit(0 if all(results) else 1)
