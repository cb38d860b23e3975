"""A webhook on loopback that keeps each push."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .client import Json
from .daemon import HOST


@contextmanager
def receiving() -> Iterator[tuple[str, list[Json]]]:
    """Its URL, and the pushes so far."""
    pushes: list[Json] = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            pushes.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with ThreadingHTTPServer((HOST, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://{HOST}:{server.server_port}/wake", pushes
        finally:
            server.shutdown()
