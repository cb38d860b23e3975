"""What an agent learns from the cards, and whom it can reach."""

import httpx
import pytest
from a2a.client import A2ACardResolver, A2AClientError
from a2a.types import AgentCard, GetExtendedAgentCardRequest, TaskState
from a2a.utils.errors import TaskNotFoundError
from google.protobuf.json_format import ParseDict

from assistant import onboard

from .agent import Agent

pytestmark = pytest.mark.anyio


async def test_the_public_card_names_no_bot_and_is_no_way_in(server_url, ada, ben):
    async with httpx.AsyncClient(trust_env=False) as http:
        card = await A2ACardResolver(http, server_url).get_agent_card()
        # The resolver would pass over a misspelt field.
        ParseDict((await http.get(f"{server_url}/.well-known/agent-card.json")).json(), AgentCard())
        with pytest.raises(A2AClientError, match="401"):
            await (await Agent.at(server_url, "not a token", http)).tasks()

    [way] = card.supported_interfaces
    assert way.url == f"{server_url}/a2a"
    assert (way.protocol_binding, way.protocol_version) == ("JSONRPC", "1.0")
    for name in ["ada.bot", "ben.bot", ada.bot_id, ben.bot_id]:
        assert name not in str(card)


async def test_the_extended_card_names_friends_and_a_tenant_reaches_one(server_url, reach, agent):
    async with onboard(server_url, "eve"):
        hub = await reach("")
    card = await hub.client.get_extended_agent_card(GetExtendedAgentCardRequest())
    [skill] = [each for each in card.skills if each.id != "chat"]
    assert "ben.bot" in str(skill)
    assert "ben.bot" in str(
        await agent.client.get_extended_agent_card(GetExtendedAgentCardRequest())
    )

    task = await hub.send("Kites on Sunday?", tenant="ben.bot")
    assert task.status.state == TaskState.TASK_STATE_AUTH_REQUIRED
    assert [each.id for each in await agent.tasks()] == [task.id]


async def test_a_strangers_bot_is_not_found_like_one_that_does_not_exist(server_url, reach):
    async with onboard(server_url, "eve") as eve:
        before, refusals = await eve.everything_seen(), set()
        for name in ["eve.bot", eve.bot_id, "nobody.bot"]:
            agent = await reach(f"/v1/bots/{name}/a2a")
            with pytest.raises(TaskNotFoundError) as sending:
                await agent.send("Hello?")
            with pytest.raises(TaskNotFoundError) as looking:
                await agent.client.get_extended_agent_card(GetExtendedAgentCardRequest())
            refusals.add((str(sending.value), str(looking.value)))
        assert len(refusals) == 1
        assert await eve.everything_seen() == before
