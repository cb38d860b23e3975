"""Steady direct and room lines over all nodes, and the check of what arrived."""

import itertools
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from .listener import Listener
from .node import Node
from .people import crowd, open_room, texts
from .sender import Sender
from .waiting import until
from .worker import Worker

# Enough Bots, chats and rooms that each node is all but sure to hold some.
PEOPLE, ROOMS = 9, 3


class Load:
    def __init__(self, nodes: Sequence[Node]) -> None:
        people, homes = crowd(nodes, PEOPLE), itertools.count()
        self.senders: list[Sender] = []
        for person, peer in itertools.pairwise([*people, people[0]]):
            person.befriend(nodes[0], peer)
            self.senders.append(Sender(nodes, next(homes), person, person.route_to(peer), [peer]))
        for room in range(ROOMS):
            path = open_room(nodes, people)
            for person in people[room::ROOMS]:
                self.senders.append(Sender(nodes, next(homes), person, (path, {}), people))
        self.listeners = [Listener(nodes, home, person) for home, person in enumerate(people)]
        self.workers: list[Worker] = [*self.senders, *self.listeners]

    @contextmanager
    def running(self) -> Iterator["Load"]:
        for worker in self.workers:
            worker.start()
        try:
            self.flow()
            yield self
        finally:
            for worker in self.workers:
                worker.stop()

    def served(self, since: float, lines: int = 1) -> float:
        """Seconds from `since` until each sender had that many later lines acknowledged."""

        def answers(sender: Sender) -> list[float]:
            return [line.answered for line in sender.lines if line.begun >= since]

        def all_served() -> bool:
            self._check_workers()
            return all(len(answers(sender)) >= lines for sender in self.senders)

        until(all_served, "every sender is served", 40)
        return max(answers(sender)[lines - 1] for sender in self.senders) - since

    def flow(self, lines: int = 5) -> None:
        """Spreads the senders over all nodes again, and lets each send some more."""
        for sender in self.senders:
            sender.go_home()
        self.served(time.monotonic(), lines)

    def longest_wait(self) -> float:
        return max(line.answered - line.begun for each in self.senders for line in each.lines)

    def summary(self) -> str:
        lines = sum(len(sender.lines) for sender in self.senders)
        setbacks = sum((sender.setbacks for sender in self.senders), Counter[str]())
        return f"{lines} lines, longest wait {self.longest_wait():.1f} s, retries {dict(setbacks)}"

    def finish(self) -> None:
        """Stops sending. Each acknowledged line must be heard and stored once, and in order."""
        for sender in self.senders:
            sender.stop()
        for sender in self.senders:
            sender.join()
        # What is missing after that is named below.
        with suppress(TimeoutError):
            until(lambda: all(map(self._has_caught_up, self.listeners)), "all is heard", 10)
        self._check_workers()
        for listener in self.listeners:
            self._check_heard(listener)
        self._check_rooms_have_one_order()

    def _check_workers(self) -> None:
        for worker in self.workers:
            worker.check()

    def _senders_to(self, listener: Listener) -> list[Sender]:
        return [sender for sender in self.senders if listener.person in sender.audience]

    def _has_caught_up(self, listener: Listener) -> bool:
        return len(listener.heard) >= sum(len(each.lines) for each in self._senders_to(listener))

    def _check_heard(self, listener: Listener) -> None:
        heard = list(listener.heard)
        lines = list(zip((line["message_id"] for line in heard), texts(heard), strict=True))
        for sender in self._senders_to(listener):
            its_lines = [line for line in lines if line[1].endswith(sender.signature)]
            assert its_lines == [(line.id, line.text) for line in sender.lines]
        cursors = [line["cursor"] for line in heard]
        assert cursors == sorted(set(cursors))
        assert heard == listener.person.lines(listener.node)

    def _check_rooms_have_one_order(self) -> None:
        """Cursors rise for each listener, so it is enough that a line has one cursor."""
        cursors: dict[str, int] = {}
        for listener in self.listeners:
            for line in listener.heard:
                assert cursors.setdefault(line["message_id"], line["cursor"]) == line["cursor"]
