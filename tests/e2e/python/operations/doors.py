"""One timed call through a door. Making the request and checking the answer are not timed."""

import contextlib
import json
import re
import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

from rig import Connection, request

from .operation import Operation
from .scene import Scene
from .signing import Json


@dataclass(frozen=True)
class Sample:
    seconds: float
    size: int
    calls: int = 1


def encode(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode()


def check(operation: Operation, answer: Json) -> None:
    status = answer.get("message", answer).get("status")
    if status != operation.status:
        raise RuntimeError(f"the status is not {operation.status}: {answer}")


async def timed(api: Connection, wire: bytes) -> tuple[float, bytes]:
    started = time.perf_counter()
    answer = await api.exchange(wire)
    return time.perf_counter() - started, answer


async def first_event(api: Connection, wire: bytes) -> Sample:
    """A stream never ends, so it gets a connection of its own and is timed to its first event."""
    stream = await Connection.open(api.writer.get_extra_info("peername")[1])
    with contextlib.closing(stream.writer):
        started = time.perf_counter()
        stream.writer.write(wire)
        head = await stream.reader.readuntil(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(f"no stream: {head!r}")
        await stream.reader.readuntil(b"data:")
        event = await stream.reader.readuntil(b"\n\n")
        return Sample(time.perf_counter() - started, len(event))


async def all_pages(api: Connection, wire: bytes) -> Sample:
    """Each page of an export is another kind of record, so the first says little of the rest."""
    seconds, size, query = 0.0, 0, ""
    while True:
        took, page = await timed(api, wire.replace(b" HTTP/", f"{query} HTTP/".encode(), 1))
        seconds, size = seconds + took, size + len(page)
        if (cursor := json.loads(page)["next_cursor"]) is None:
            return Sample(seconds, size)
        query = "?" + urlencode({"cursor": cursor})


async def rest_request(scene: Scene, operation: Operation) -> bytes:
    method, template = operation.route.split()
    caller = operation.by or ("$signer.token" if operation.signed else "$me.login")
    token, arguments = await scene.resolve([caller, operation.arguments])
    path = re.sub(r"\{(\w+)\}", lambda slot: quote(arguments.pop(slot[1]), safe=""), template)
    if method in ("GET", "DELETE"):
        query = {k: v if isinstance(v, str) else json.dumps(v) for k, v in arguments.items()}
        return request(token, method, f"{path}?{urlencode(query)}" if query else path)
    body = await scene.resolve(operation.body) if operation.body else arguments
    if operation.signed:
        body = (await scene.get("signer.key")).envelope(scene.me.bot, operation.signed, body)
    return request(token, method, path, body if isinstance(body, bytes) else encode(body))


async def rest(scene: Scene, operation: Operation) -> Sample:
    wire = await rest_request(scene, operation)
    if operation.route == "GET /v1/stream":
        return await first_event(scene.api, wire)
    if operation.route == "GET /v1/me/export":
        return await all_pages(scene.api, wire)
    seconds, answer = await timed(scene.api, wire)
    if operation.status:
        check(operation, json.loads(answer))
    return Sample(seconds, len(answer))


async def rpc(
    api: Connection, token: str, endpoint: str, method: str, params: Json
) -> tuple[Sample, Any]:
    body = encode({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
    seconds, answer = await timed(api, request(token, "POST", endpoint, body))
    result = json.loads(answer).get("result")
    if result is None or result.get("isError"):
        raise RuntimeError(f"{params.get('name', method)}: {answer.decode()}")
    return Sample(seconds, len(answer)), result


async def call_tool(
    api: Connection, token: str, tool: str, arguments: Json, endpoint: str = "/mcp"
) -> tuple[Sample, Any]:
    """If the tool asks for a confirm code, the sample is of both calls."""

    async def call(arguments: Json) -> tuple[Sample, Any]:
        params = {"name": tool, "arguments": arguments}
        sample, result = await rpc(api, token, endpoint, "tools/call", params)
        return sample, json.loads(result["content"][0]["text"])

    first, answer = await call(arguments)
    if "confirm_code" not in answer:
        return first, answer
    second, answer = await call({**arguments, "confirm_code": answer["confirm_code"]})
    if "confirm_code" in answer:
        raise RuntimeError(f"{tool} did not take its confirm code: {answer}")
    return Sample(first.seconds + second.seconds, first.size + second.size, calls=2), answer


async def use(scene: Scene, tool: str, arguments: Json, by: str = "$me.connector") -> Any:
    """A tool's answer, for set-up."""
    token, arguments = await scene.resolve([by, arguments])
    return (await call_tool(scene.api, token, tool, arguments))[1]


async def mcp(scene: Scene, operation: Operation) -> Sample:
    caller = operation.tool_by or operation.by or "$me.connector"
    given = operation.arguments if operation.for_tool is None else operation.for_tool
    token, arguments, endpoint = await scene.resolve([caller, given, operation.endpoint])
    sample, answer = await call_tool(scene.api, token, operation.tool, arguments, endpoint)
    if operation.status:
        check(operation, answer)
    return sample


DOORS = {"REST": rest, "MCP": mcp}
