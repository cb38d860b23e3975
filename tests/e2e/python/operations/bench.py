"""How each server of a run is started."""

import contextlib
import tempfile
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from rig import Connection, Server, serve

from .outside import Outside
from .scene import Person, Scene
from .texts import PLAIN, Style


@dataclass(frozen=True)
class Bench:
    binary: str
    folder: Path
    outside: Outside

    @property
    def data(self) -> Path:
        return self.folder / "data"

    def large_server(self) -> contextlib.AbstractAsyncContextManager[Server]:
        return serve(self.binary, self.data, self.outside.settings())

    @contextlib.asynccontextmanager
    async def empty_server(self) -> AsyncIterator[Server]:
        """Its store lies beside the large one, so that both sync to the same disk."""
        with tempfile.TemporaryDirectory(dir=self.folder) as data:
            async with serve(self.binary, Path(data), self.outside.settings()) as server:
                yield server

    async def scene(self, api: Connection, seed: int = 0, style: Style = PLAIN) -> Scene:
        return Scene(api, self.outside, await Person.onboard(api), Random(seed), style)


@contextlib.asynccontextmanager
async def connected(server: Server) -> AsyncIterator[Connection]:
    api = await Connection.open(server.port)
    with contextlib.closing(api.writer):
        yield api
