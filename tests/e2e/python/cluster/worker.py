"""A client that works in a thread, at one node until that fails it."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence

from .node import Node

LIFETIME_SECONDS = 90
RETRY_SECONDS = 0.1


class Worker(threading.Thread, ABC):
    def __init__(self, nodes: Sequence[Node], home: int) -> None:
        super().__init__(daemon=True)
        self.nodes, self.home, self.place = nodes, home, home
        self.stopping = threading.Event()
        self.failure: Exception | None = None

    @property
    def node(self) -> Node:
        return self.nodes[self.place % len(self.nodes)]

    @abstractmethod
    def step(self) -> None: ...

    def move_on(self) -> None:
        self.place += 1
        time.sleep(RETRY_SECONDS)

    def go_home(self) -> None:
        self.place = self.home

    def run(self) -> None:
        deadline = time.monotonic() + LIFETIME_SECONDS
        try:
            while not self.stopping.is_set():
                assert time.monotonic() < deadline, "nobody stopped this client"
                self.step()
        except Exception as failure:
            self.failure = failure

    def stop(self) -> None:
        self.stopping.set()

    def check(self) -> None:
        if self.failure:
            raise self.failure
