"""`nats-server`, with its defaults."""

import os
import shutil
import socket
from pathlib import Path

from .daemon import HOST, Daemon


class Nats(Daemon):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "nats.log")
        self.url = f"nats://{HOST}:{self.port}"

    def command(self) -> list[str]:
        program = shutil.which("nats-server", path=f"{os.environ['PATH']}:/usr/sbin")
        if not program:
            raise RuntimeError("needs nats-server, such as Debian's")
        return [program, "--addr", HOST, "--port", str(self.port)]

    def is_ready(self) -> bool:
        try:
            with socket.create_connection((HOST, self.port), timeout=5) as connection:
                return connection.recv(4) == b"INFO"
        except OSError:
            return False
