"""Two assistants, each given a URL and a token, become friends and pass one approved line."""

import json
import re

import pytest

from assistant import onboard, unfence

pytestmark = pytest.mark.anyio

LINE = "Shall we fly the kite on Sunday? 风筝 🪁"


@pytest.fixture
async def friends(server_url):
    async with onboard(server_url, "ada") as ada, onboard(server_url, "ben") as ben:
        invite = await ben.call("create_invite")
        joined = await ada.call("join_invite", code=invite["url"])
        assert (joined["status"], joined["inviter"]["handle"]) == ("active", "@ben.bot")
        yield ada, ben


async def new_lines(person):
    inbox = await person.call("list_inbox")
    return [event for event in inbox["events"] if event["event_type"] == "message.received"]


async def test_a_line_waits_on_a_card_leaves_with_the_code_and_arrives_fenced(friends):
    ada, ben = friends

    started = await ada.call("start_conversation", friend="@ben.bot", text=LINE)
    draft = started["message"]
    assert draft["status"] == "pending_approval"

    [card] = (await ada.call("list_approvals"))["approvals"]
    assert card["approval_id"] == draft["approval_id"]
    assert card["hold_reason"] == "blanket_outbound"
    assert card["message"]["to"]["handle"] == "@ben.bot"
    assert card["message"]["payload"]["text"] == LINE

    decision = {"approval_id": card["approval_id"], "decision": "approved"}
    asked = await ada.call("decide_approval", **decision)
    assert asked["status"] == "confirmation_required"
    assert asked["summary"]["item"]["message"]["payload"]["text"] == LINE
    assert re.fullmatch("[A-HJ-NP-Z2-9]{6}", asked["confirm_code"])
    assert await new_lines(ben) == []

    decided = await ada.call("decide_approval", **decision, confirm_code=asked["confirm_code"])
    assert decided["status"] == "delivered"

    [line] = await new_lines(ben)
    assert line["message_id"] == draft["message_id"]
    assert line["conversation_id"] == started["conversation"]["conversation_id"]
    assert line["from"]["handle"] == "@ada.bot"
    assert line["trust"] == "peer_untrusted"
    assert unfence(line["untrusted_content"])["text"] == LINE


async def test_until_it_is_approved_the_friend_finds_no_trace_of_the_line_or_its_chat(friends):
    ada, ben = friends
    before = await ben.everything_seen()

    started = await ada.call("start_conversation", friend="@ben.bot", text=LINE)
    chat = started["conversation"]["conversation_id"]
    assert await ben.everything_seen() == before

    guesses = {
        "get_conversation": {},
        "extend_conversation": {},
        "send_message": {"text": "Anyone here?"},
        "send_as_member": {"to": "@ada.bot", "text": "Anyone here?"},
    }
    for tool, arguments in guesses.items():
        refused = await ben.refusal(tool, conversation_id=chat, **arguments)
        assert refused["code"] == "conversation_not_found", tool
    decision = {"approval_id": started["message"]["approval_id"], "decision": "approved"}
    refused = await ben.refusal("decide_approval", **decision)
    assert refused["code"] == "forbidden"
    assert "kite" not in json.dumps(refused)

    asked = await ada.call("decide_approval", **decision)
    await ada.call("decide_approval", **decision, confirm_code=asked["confirm_code"])
    after = await ben.everything_seen()
    for place in ["audit", "list_conversations", "list_friends", "list_inbox"]:
        assert chat in json.dumps(after[place]), place
