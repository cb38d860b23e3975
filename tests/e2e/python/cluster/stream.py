"""One connection to `/v1/stream`, for a token's lines."""

import json
import socket
from collections.abc import Iterator
from contextlib import suppress
from http.client import HTTPConnection

from .client import Json, bearer
from .daemon import HOST
from .node import Node
from .people import DIRECT, IN_ROOM


class Stream:
    def __init__(self, node: Node, token: str, last_id: str = "", timeout: float = 20) -> None:
        self.connection = HTTPConnection(HOST, node.port, timeout=timeout)
        resume = {"Last-Event-ID": last_id} if last_id else {}
        try:
            path = f"/v1/stream?types={DIRECT},{IN_ROOM}"
            self.connection.request("GET", path, headers=bearer(token) | resume)
            self.socket, self.response = self.connection.sock, self.connection.getresponse()
        except BaseException:
            self.connection.close()
            raise
        self.status = self.response.status
        self.last_id = last_id or self.response.getheader("X-BotSocial-Cursor", "")

    def __iter__(self) -> Iterator[Json]:
        """Each whole event, until the server ends the stream."""
        fields: dict[str, str] = {}
        while (line := self.response.readline().decode()).endswith("\n"):
            if line != "\n":
                name, _, value = line.partition(":")
                fields[name] = value.strip()
                continue
            self.last_id = fields.get("id", self.last_id)
            if "data" in fields:
                event = json.loads(fields["data"])
                # Without it, the event is as a page of the Bot's queue has it.
                event.pop("to_bot_id", None)
                yield event
            fields = {}

    def interrupt(self) -> None:
        """Ends the reading that another thread does."""
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.response.close()
        self.connection.close()
