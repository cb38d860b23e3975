"""A server as its operator has it: with its log, its signals and its commands."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest

from server import Server, announced_url


class Operated(Server):
    def __init__(self, folder: Path, **settings: str) -> None:
        super().__init__(folder, **settings)
        self.process: subprocess.Popen[str] | None = None
        # All that has been read from the server and its commands, on either output.
        self.printed = ""

    @property
    def is_running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    def start(self) -> None:
        self.process = self.enter_context(self.command("serve", stderr=subprocess.STDOUT))
        self.url = announced_url(self._lines())
        self.settings["PORT"] = self.url.rsplit(":", 1)[1]

    def stop(self) -> None:
        self.process.terminate()
        self.printed += self.process.stdout.read()
        assert self.process.wait() == 0, self.printed
        self.close()

    def logged(self, text: str) -> str:
        """Waits for the next line that holds `text`."""
        for line in self._lines():
            if text in line:
                return line
        pytest.fail(f"the server ended before it logged {text!r}")

    def run(self, *arguments: str, status: int = 0) -> str:
        """What a command prints, given the server's settings."""
        with self.command(*arguments, stderr=subprocess.STDOUT) as process:
            output = ""
            for line in process.stdout:
                assert "listening on" not in line, "the server started"
                output += line
            assert process.wait() == status, output
        self.printed += output
        return output

    def refusal_to_start(self) -> str:
        return self.run("serve", status=1)

    def _lines(self) -> Iterator[str]:
        for line in self.process.stdout:
            self.printed += line
            print(line, end="")
            yield line
