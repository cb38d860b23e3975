"""A client that sends one line after another, and retries each with its idempotency key."""

import secrets
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from .client import BROKEN, Client, Json
from .node import Node
from .people import Person, numbers
from .worker import Worker

PAUSE_SECONDS = 0.1
ATTEMPT_SECONDS = 3
GIVE_UP_SECONDS = 25
RETRIED = {(503, "overloaded"), (500, "internal_error"), (409, "idempotency_in_progress")}


@dataclass(frozen=True)
class Acknowledged:
    id: str
    text: str
    begun: float
    answered: float


class Sender(Worker):
    def __init__(
        self,
        nodes: Sequence[Node],
        home: int,
        person: Person,
        route: tuple[str, Json],
        audience: Sequence[Person],
    ) -> None:
        super().__init__(nodes, home)
        self.person, (self.path, self.ends), self.audience = person, route, audience
        self.signature = f"from sender {next(numbers)}."
        self.lines: list[Acknowledged] = []
        self.setbacks: Counter[str] = Counter()

    def step(self) -> None:
        text, begun = f"This is line {len(self.lines)} {self.signature}", time.monotonic()
        body = {**self.ends, "text": text, "idempotency_key": secrets.token_hex(12)}
        while not (line := self._attempt(body)):
            waited = time.monotonic() - begun
            assert waited < GIVE_UP_SECONDS, f"gave up on {self.path} {body}: {self.setbacks}"
            self.move_on()
        assert line["status"] == "delivered", line
        self.lines.append(Acknowledged(line["message_id"], text, begun, time.monotonic()))
        self.stopping.wait(PAUSE_SECONDS)

    def _attempt(self, body: Json) -> Json | None:
        client = Client(self.node.port, self.person.login, ATTEMPT_SECONDS)
        try:
            answer = client.ask("POST", self.path, **body)
        except BROKEN as cause:
            self.setbacks[type(cause).__name__] += 1
            return None
        if (answer.status, answer.code) in RETRIED:
            self.setbacks[answer.code] += 1
            return None
        assert answer.status == 202, f"{self.path} {body}: {answer}, after {self.setbacks}"
        line: Json = answer.body.get("message", answer.body)
        return line
