"""Reading `/v1/stream` an event at a time."""

import json
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

import anyio

from pair import Pair


class Stream:
    def __init__(self, pair: Pair, lines: AsyncIterator[str]) -> None:
        self.pair, self.lines = pair, lines

    async def check_a_line_arrives(self) -> None:
        """Nothing follows the line that could push it out of a buffer."""
        sent = await self.pair.send("Kites on Sunday?")
        with anyio.fail_after(10):
            while not (line := await anext(self.lines)).startswith("data: "):
                pass
        assert json.loads(line.removeprefix("data: "))["message_id"] == sent


@asynccontextmanager
async def bens_stream(pair: Pair) -> AsyncIterator[Stream]:
    async with pair.ben.http.stream("GET", "/v1/stream?types=message.received") as response:
        assert response.headers["content-type"] == "text/event-stream"
        async with aclosing(response.aiter_lines()) as lines:
            yield Stream(pair, lines)
