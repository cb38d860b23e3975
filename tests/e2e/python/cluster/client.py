"""Requests to one node, each on a connection of its own."""

import json
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from typing import Any

from .daemon import HOST

Json = dict[str, Any]

# What a request raises if its node is away, or goes away.
BROKEN = (OSError, HTTPException)


@dataclass(frozen=True)
class Answer:
    status: int
    body: Any

    @property
    def code(self) -> str:
        """That of a refusal."""
        return str(self.body.get("error", {}).get("code", ""))


def bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"} if token else {}


@dataclass(frozen=True)
class Client:
    port: int
    token: str = ""
    timeout: float = 20

    def ask(self, method: str, path: str, /, **body: object) -> Answer:
        content = None if method == "GET" else json.dumps(body).encode()
        headers = {"Content-Type": "application/json", **bearer(self.token)}
        with closing(HTTPConnection(HOST, self.port, timeout=self.timeout)) as connection:
            connection.request(method, path, content, headers)
            response = connection.getresponse()
            return Answer(response.status, json.loads(response.read()))

    def call(self, method: str, path: str, /, **body: object) -> Any:
        """The body of the answer, which must be a success."""
        answer = self.ask(method, path, **body)
        assert answer.status < 300, f"{method} {path}: {answer}"
        return answer.body

    def get(self, path: str) -> Any:
        return self.call("GET", path)

    def post(self, path: str, /, **body: object) -> Any:
        return self.call("POST", path, **body)

    def tool(self, name: str, /, **arguments: object) -> Any:
        """What a tool of `/mcp` answers, be it a refusal."""
        params = {"name": name, "arguments": arguments}
        answer = self.post("/mcp", jsonrpc="2.0", id=1, method="tools/call", params=params)
        return json.loads(answer["result"]["content"][0]["text"])
