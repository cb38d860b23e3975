"""A line is a task, from its card to the friend's reply."""

import anyio
import pytest
from a2a.types import CancelTaskRequest, Part, TaskState
from a2a.utils.errors import A2AError, ContentTypeNotSupportedError, TaskNotCancelableError

from assistant import body_of, unfence

pytestmark = pytest.mark.anyio

LINE = "Shall we fly the kite on Sunday? 风筝 🪁"
REPLY = "Yes, at noon."


def state(task):
    return TaskState.Name(task.status.state).removeprefix("TASK_STATE_")


def text_in(message_or_artifact):
    [fenced] = [part.text for part in message_or_artifact.parts if part.HasField("text")]
    return unfence(fenced)["text"]


def card_of(task):
    return task.metadata["approvalId"]


async def decide(owner, card, decision):
    body_of(await owner.as_owner("POST", f"/v1/approvals/{card}/decision", decision=decision))


async def new_lines(person):
    events = (await person.call("list_inbox"))["events"]
    lines = [event for event in events if event["event_type"] == "message.received"]
    return [unfence(line["untrusted_content"])["text"] for line in lines]


async def say(person, chat, text):
    draft = await person.call("send_message", conversation_id=chat, text=text)
    await decide(person, draft["approval_id"], "approved")
    return draft["message_id"]


async def test_a_line_waits_for_approval_and_completes_with_the_reply(agent, ada, ben, server_url):
    task = await agent.send(LINE)
    assert state(task) == state(await agent.reread(task)) == "AUTH_REQUIRED"
    assert task.metadata["approveUrl"] == f"{server_url}/ui#/approvals/{card_of(task)}"
    assert await new_lines(ben) == []

    await decide(ada, card_of(task), "approved")
    assert state(await agent.reread(task)) == "WORKING"
    assert await new_lines(ben) == [LINE]

    draft = await ben.call("send_message", conversation_id=task.context_id, text=REPLY)
    assert state(await agent.reread(task)) == "WORKING"
    await decide(ben, draft["approval_id"], "approved")
    done = await agent.reread(task)
    assert state(done) == "COMPLETED"
    assert [text_in(artifact) for artifact in done.artifacts] == [REPLY]


async def test_a_line_that_needs_no_approval_blocks_until_the_reply(agent, ada, ben):
    [friend] = (await ada.call("list_friends"))["friends"]
    path = f"/v1/relationships/{friend['relationship_id']}/settings"
    body_of(await ada.as_owner("PUT", path, auto_approve_chat=True))

    async def reply():
        page = await ben.as_owner("GET", f"/v1/events?bot_id={ben.bot_id}&since={seen}&wait=20")
        chat = body_of(page)["events"][0]["conversation_id"]
        await say(ben, chat, REPLY)

    seen = body_of(await ben.as_owner("GET", f"/v1/events?bot_id={ben.bot_id}"))["next_cursor"]
    with anyio.fail_after(20):
        async with anyio.create_task_group() as group:
            group.start_soon(reply)
            task = await agent.send(LINE)
    assert (state(task), text_in(task.artifacts[0])) == ("COMPLETED", REPLY)
    assert state(await agent.send("Good.", context_id=task.context_id, waits=False)) == "WORKING"


async def test_a_rejected_card_rejects_the_task(agent, ada, ben):
    task = await agent.send(LINE)
    await decide(ada, card_of(task), "rejected")
    assert state(await agent.reread(task)) == "REJECTED"
    assert await new_lines(ben) == []


async def test_only_a_held_line_can_be_cancelled(agent, ada, ben):
    held = await agent.send("Never mind this.")
    assert state(await agent.client.cancel_task(CancelTaskRequest(id=held.id))) == "CANCELED"
    assert state(await agent.reread(held)) == "CANCELED"
    card = body_of(await ada.as_owner("GET", f"/v1/approvals/{card_of(held)}"))
    assert (card["status"], card["decision"]) == ("cancelled", "withdrawn")

    sent = await agent.send(LINE)
    await decide(ada, card_of(sent), "approved")
    with pytest.raises(TaskNotCancelableError):
        await agent.client.cancel_task(CancelTaskRequest(id=sent.id))
    assert await new_lines(ben) == [LINE]


async def test_the_same_message_again_is_the_same_task(agent, ada):
    first, again = [await agent.send(LINE, message_id="the-only-one") for _ in range(2)]
    assert first.id == again.id
    assert len((await ada.call("list_approvals"))["approvals"]) == 1


async def test_a_friends_line_is_a_task_that_an_approved_answer_completes(reach, agent, ada, ben):
    opening = await agent.send(LINE)
    await decide(ada, card_of(opening), "approved")
    await say(ben, opening.context_id, REPLY)
    question = await say(ben, opening.context_id, "Which kite?")
    await new_lines(ben)

    hub = await reach("")
    waiting = await hub.tasks(status=TaskState.TASK_STATE_INPUT_REQUIRED)
    [task] = [each for each in waiting if each.id == question]
    assert (task.context_id, text_in(task.status.message)) == (opening.context_id, "Which kite?")

    held = await hub.send("The red one.", task_id=task.id)
    assert (held.id, state(held)) == (task.id, "AUTH_REQUIRED")
    await decide(ada, card_of(held), "approved")
    assert state(await hub.reread(task)) == "COMPLETED"
    assert await new_lines(ben) == ["The red one."]


async def test_a_secret_and_a_file_are_refused_and_make_no_task(agent):
    with pytest.raises(A2AError, match="bank card number"):
        await agent.send("My card is 4111 1111 1111 1111.")
    with pytest.raises(ContentTypeNotSupportedError):
        await agent.send(Part(raw=b"A kite", media_type="text/plain", filename="kite.txt"))
    assert await agent.tasks() == []
