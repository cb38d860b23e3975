"""The servers of one test. They share a master key, and end together."""

import secrets
from contextlib import ExitStack
from pathlib import Path

from .node import Node
from .services import Services

LOG_LINES_SHOWN = 60


class Site(ExitStack):
    def __init__(self, folder: Path, services: Services) -> None:
        super().__init__()
        self.folder, self.services = folder, services
        self.key = {"BOTSOCIAL_KMS_KEY": secrets.token_hex(32)}
        self.nodes: list[Node] = []

    def empty_database(self) -> dict[str, str]:
        """The settings that make a server a node on it."""
        database = self.services.postgres.new_database()
        return {"DATABASE_URL": database, "NATS_URL": self.services.nats.url}

    def node(self, settings: dict[str, str], *, limited: bool = False) -> Node:
        """It has yet to start. With no settings it is a lone server on SQLite."""
        node = Node(self.folder / f"n{len(self.nodes)}", self.key | settings, limited=limited)
        self.nodes.append(node)
        self.callback(node.kill)
        return node

    def cluster(self, size: int = 3, *, limited: bool = False, **settings: str) -> list[Node]:
        """Nodes that have started all at once, on an empty database."""
        shared = self.empty_database() | settings
        nodes = [self.node(shared, limited=limited) for _ in range(size)]
        start(nodes)
        return nodes

    def print_logs(self) -> None:
        for node in self.nodes:
            if node.log.exists():
                print(
                    f"-- {node.log}",
                    *node.log.read_text().splitlines()[-LOG_LINES_SHOWN:],
                    sep="\n",
                )


def start(nodes: list[Node]) -> None:
    for node in nodes:
        node.launch()
    for node in nodes:
        node.wait_until_ready()
