"""The official client is given only the server's URL. The owner consents as the page would."""

import json
from urllib.parse import urlsplit

import httpx2
import pytest
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client

from assistant import body_of, onboard

pytestmark = pytest.mark.anyio


async def test_it_discovers_oauth_calls_a_tool_refreshes_and_revokes(server_url):
    mcp_url = f"{server_url}/mcp"
    async with onboard(server_url, "ada") as ada, httpx2.AsyncClient(trust_env=False) as browser:

        async def consent(url):
            query = urlsplit((await browser.get(url)).headers["location"]).query
            allowed = await ada.as_owner(
                "POST", "/v1/oauth/consent", query=query, bot_id=ada.bot_id
            )
            await browser.get(body_of(allowed)["redirect_url"])

        async def statuses():
            tokens = body_of(await ada.as_owner("GET", "/v1/connector-tokens"))["tokens"]
            return [token["status"] for token in tokens if token["oauth"]]

        auth = BrowserAuth("Kite Helper", open_url=consent)
        grant = auth.for_server(mcp_url)
        async with (
            httpx2.AsyncClient(auth=auth, trust_env=False) as http,
            Client(streamable_http_client(mcp_url, http_client=http)) as client,
        ):
            first = await grant.get_tokens()
            assert (await grant.refresh()).refresh_token != first.refresh_token
            [content] = (await client.call_tool("whoami")).content
            assert json.loads(content.text)["connector_identity"]["bot_handles"] == ["@ada.bot"]

        assert await statuses() == ["active"]
        assert await grant.delete_tokens(revoke=True)
        assert await statuses() == ["revoked"]
