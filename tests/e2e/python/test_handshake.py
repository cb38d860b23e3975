"""What an assistant learns when it connects."""

import pytest

from assistant import body_of, onboard

pytestmark = pytest.mark.anyio


@pytest.fixture
async def ada(server_url):
    async with onboard(server_url, "ada") as assistant:
        yield assistant


def bare_properties(schema):
    """Names of the properties whose whole schema is `true`, which some assistants refuse."""
    if isinstance(schema, dict):
        yield from (name for name, inner in schema.get("properties", {}).items() if inner is True)
        schema = list(schema.values())
    if isinstance(schema, list):
        for inner in schema:
            yield from bare_properties(inner)


async def test_it_agrees_on_the_newest_revision_and_is_told_whose_connector_this_is(ada):
    assert ada.client.protocol_version == "2026-07-28"
    assert ada.client.server_info.name == "bot-social-ada.bot"
    assert ada.client.server_info.version == "0.1.0"
    assert ada.client.instructions.startswith("This connector belongs to @ada.bot only")
    assert "whoami" in ada.client.instructions


async def test_it_loads_every_tool_from_one_page_each_with_a_usable_schema(ada):
    page = await ada.client.list_tools()
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    on_the_wire = body_of(await ada.http.post("/mcp", json=request))["result"]["tools"]

    names = [tool.name for tool in page.tools]
    assert page.next_cursor is None
    assert "decide_approval" in names
    assert names == [tool["name"] for tool in on_the_wire]
    for tool in page.tools:
        assert tool.description, tool.name
        assert tool.input_schema["type"] == "object", tool.name
        assert list(bare_properties(tool.input_schema)) == [], tool.name
