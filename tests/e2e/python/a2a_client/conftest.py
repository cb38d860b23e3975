from collections.abc import AsyncIterator, Awaitable, Callable

import httpx
import pytest

from assistant import Assistant, body_of
from pair import Pair, befriended

from .agent import Agent

Reach = Callable[[str], Awaitable[Agent]]


@pytest.fixture
async def pair(server_url: str) -> AsyncIterator[Pair]:
    async with befriended(server_url) as pair:
        yield pair


@pytest.fixture
def ada(pair: Pair) -> Assistant:
    return pair.ada


@pytest.fixture
def ben(pair: Pair) -> Assistant:
    return pair.ben


@pytest.fixture
async def reach(server_url: str, ada: Assistant) -> AsyncIterator[Reach]:
    """Connects Ada's agent to the endpoint whose card is under a path."""
    token = body_of(await ada.as_owner("POST", "/v1/connector-tokens", label="A2A"))["token"]
    async with httpx.AsyncClient(timeout=40, trust_env=False) as http:
        yield lambda path: Agent.at(server_url + path, token, http)


@pytest.fixture
async def agent(reach: Reach) -> Agent:
    """Ada's agent, at the endpoint of Ben's Bot."""
    return await reach("/v1/bots/ben.bot/a2a")
