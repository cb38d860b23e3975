"""A client that follows its stream, and resumes at the next node when that ends."""

from collections.abc import Sequence
from contextlib import closing, suppress

from .client import BROKEN, Json
from .node import Node
from .people import Person
from .stream import Stream
from .worker import Worker


class Listener(Worker):
    def __init__(self, nodes: Sequence[Node], home: int, person: Person) -> None:
        super().__init__(nodes, home)
        self.person = person
        self.heard: list[Json] = []
        self.stream = Stream(self.node, person.login)
        assert self.stream.status == 200

    def step(self) -> None:
        with closing(self.stream), suppress(*BROKEN):
            for line in self.stream:
                self.heard.append(line)
        while not self.stopping.is_set() and not self._resume():
            pass

    def _resume(self) -> bool:
        self.move_on()
        try:
            stream = Stream(self.node, self.person.login, self.stream.last_id)
        except BROKEN:
            return False
        if stream.status != 200:
            stream.close()
            assert stream.status in (500, 503), f"a stream was refused with {stream.status}"
            return False
        self.stream = stream
        return True

    def stop(self) -> None:
        super().stop()
        self.stream.interrupt()
