from collections.abc import Iterator
from pathlib import Path

import pytest

from server import Server


@pytest.fixture(scope="session")
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture
def server_url(tmp_path: Path) -> Iterator[str]:
    with Server(tmp_path) as server:
        yield server.url
