"""A subscriber to every subject of the NATS server that the tests started."""

import socket
import threading
from contextlib import suppress

from .daemon import HOST
from .nats import Nats
from .waiting import until

PONG = b"PONG\r\n"


class Tap:
    def __init__(self, nats: Nats) -> None:
        self.socket = socket.create_connection((HOST, nats.port), timeout=60)
        self.seen = b""
        self.socket.sendall(b'CONNECT {"verbose":false,"headers":true}\r\nSUB > 1\r\n')
        threading.Thread(target=self._read, daemon=True).start()
        self.catch_up()

    def catch_up(self) -> None:
        """Waits for all that the server has passed on so far."""
        before = self.seen.count(PONG)
        self.socket.sendall(b"PING\r\n")
        until(lambda: self.seen.count(PONG) > before, "NATS answers")

    def close(self) -> None:
        self.socket.shutdown(socket.SHUT_RDWR)
        self.socket.close()

    def _read(self) -> None:
        with suppress(OSError):
            while chunk := self.socket.recv(1 << 16):
                self.seen += chunk
