"""A program that listens on loopback, and keeps its port when it is started again."""

import signal
import socket
import subprocess
from abc import ABC, abstractmethod
from pathlib import Path

from .waiting import until

HOST = "127.0.0.1"


class Daemon(ABC):
    STOP = signal.SIGTERM
    KILL = signal.SIGKILL

    def __init__(self, log: Path) -> None:
        self.log = log
        # Its whole environment, which keeps a developer's own settings out of reach.
        self.settings: dict[str, str] = {}
        self.process: subprocess.Popen[bytes] | None = None
        with socket.create_server((HOST, 0)) as listener:
            self.port: int = listener.getsockname()[1]

    @abstractmethod
    def command(self) -> list[str]: ...

    @abstractmethod
    def is_ready(self) -> bool: ...

    @property
    def is_running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    def setpriv(self) -> list[str]:
        """A prefix that ends the program when this process ends, however that happens."""
        return ["setpriv", f"--pdeathsig={self.KILL.name}"]

    def launch(self) -> None:
        assert not self.is_running
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*self.setpriv(), *self.command()],
                cwd=self.log.parent,
                env=self.settings,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def wait_until_ready(self) -> None:
        until(lambda: not self.is_running or self.is_ready(), f"{self.log.stem} is ready", 60)
        if not self.is_running:
            raise RuntimeError(f"{self.log.stem} ended:\n{self.log.read_text()}")

    def start(self) -> None:
        self.launch()
        self.wait_until_ready()

    def send(self, which: signal.Signals) -> None:
        if self.process:
            self.process.send_signal(which)

    def stop(self) -> int | None:
        """Ends it in good order, and gives its exit code."""
        return self._end(self.STOP)

    def kill(self) -> None:
        self._end(self.KILL)

    def _end(self, which: signal.Signals) -> int | None:
        self.send(which)
        return self.process.wait(30) if self.process else None
