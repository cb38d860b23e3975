"""One server process and its commands. Its log goes to a file, so a flood cannot block it."""

import os
import subprocess
from pathlib import Path

from .client import BROKEN, Client
from .daemon import HOST, Daemon


class Node(Daemon):
    def __init__(self, folder: Path, settings: dict[str, str], *, limited: bool = False) -> None:
        folder.mkdir()
        super().__init__(folder / "botsocial.log")
        self.data, self.limited = folder / "data", limited
        own = {"HOST": HOST, "PORT": str(self.port), "DATA_DIR": str(self.data)}
        self.settings = {**own, **settings}

    def command(self) -> list[str]:
        profile = [] if self.limited else ["--profile", "loadtest"]
        return [os.environ["BOTSOCIAL_BIN"], "serve", *profile]

    def client(self, token: str = "") -> Client:
        return Client(self.port, token)

    def readiness(self) -> int:
        return self.client().ask("GET", "/readyz").status

    def is_ready(self) -> bool:
        try:
            return self.readiness() == 200
        except BROKEN:
            return False

    def run(self, *arguments: str | Path, status: int = 0) -> str:
        """What a command prints, given this node's settings."""
        done = subprocess.run(
            [os.environ["BOTSOCIAL_BIN"], *arguments],
            cwd=self.log.parent,
            env=self.settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=30,
        )
        assert done.returncode == status, f"{arguments}: {done.returncode}\n{done.stdout}"
        return done.stdout
