from collections.abc import AsyncIterator, Iterator
from pathlib import Path

import pytest

from clocks import CHANGES, Change
from dav import Calendar, Radicale
from people import Person, planning
from server import Server


@pytest.fixture(scope="session")
def shared_radicale(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Radicale]:
    with Radicale(tmp_path_factory.mktemp("radicale")) as radicale:
        yield radicale


@pytest.fixture
def radicale(shared_radicale: Radicale) -> Radicale:
    """It is running, even if the last test stopped it."""
    if not shared_radicale.is_running:
        shared_radicale.start()
    return shared_radicale


@pytest.fixture
def server(tmp_path: Path) -> Iterator[Server]:
    with Server(tmp_path, WEBHOOK_ALLOW_PRIVATE="1") as server:
        yield server


@pytest.fixture
async def friends(server: Server) -> AsyncIterator[tuple[Person, Person]]:
    async with planning(server.url) as friends:
        yield friends


@pytest.fixture
def ada(friends: tuple[Person, Person]) -> Person:
    return friends[0]


@pytest.fixture
def ben(friends: tuple[Person, Person]) -> Person:
    return friends[1]


@pytest.fixture
async def adas_calendar(ada: Person, radicale: Radicale) -> Calendar:
    return await ada.connect_new(radicale)


@pytest.fixture
async def bens_calendar(ben: Person, radicale: Radicale) -> Calendar:
    return await ben.connect_new(radicale)


@pytest.fixture(params=CHANGES)
def change(request: pytest.FixtureRequest) -> Change:
    return CHANGES[request.param]
