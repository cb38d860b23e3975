"""A server process on a free loopback port, with a data folder of its own."""

import os
import re
import socket
import subprocess
import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any

import pytest

LIFETIME_SECONDS = 120


@contextmanager
def running(command: list[str], **options: Any) -> Iterator[subprocess.Popen[str]]:
    """A process that is killed on leaving, or sooner if a test hangs."""
    with subprocess.Popen(command, text=True, **options) as process:
        watchdog = threading.Timer(LIFETIME_SECONDS, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def free_port() -> int:
    """For a program that cannot pick its own."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server(ExitStack):
    def __init__(self, folder: Path, **settings: str) -> None:
        super().__init__()
        self.folder, self.data = folder, folder / "data"
        self.settings = {"HOST": "127.0.0.1", "PORT": "0", "DATA_DIR": str(self.data), **settings}

    def __enter__(self) -> "Server":
        self.start()
        return self

    def start(self) -> None:
        self.url = announced_url(self.enter_context(self.command("serve")).stdout)

    def command(
        self, *arguments: str, **options: Any
    ) -> AbstractContextManager[subprocess.Popen[str]]:
        # The bare environment and folder keep a developer's own settings and database out of reach.
        command = [os.environ["BOTSOCIAL_BIN"], *arguments]
        return running(
            command, cwd=self.folder, env=self.settings, stdout=subprocess.PIPE, **options
        )

    def crash_and_restart(self) -> None:
        """Kills it with SIGKILL, and starts it on the same port and data."""
        self.close()
        self.settings["PORT"] = self.url.rsplit(":", 1)[1]
        self.start()

    def files_holding(self, text: str) -> list[Path]:
        files = (path for path in self.data.rglob("*") if path.is_file())
        return [path for path in files if text.encode() in path.read_bytes()]


def announced_url(output: Iterable[str]) -> str:
    for line in output:
        if found := re.search(r"listening on (https?://\S+)", line):
            return found[1]
    pytest.fail("the server ended before it listened")
