"""Two friends whose Bots are in custody."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from assistant import Assistant, onboard, unfence


@dataclass
class Pair:
    ada: Assistant
    ben: Assistant

    async def send(self, text: str) -> str:
        """Sends a line from Ada to Ben, and gives its id."""
        draft = (await self.ada.call("start_conversation", friend="@ben.bot", text=text))["message"]
        decision = {"approval_id": draft["approval_id"], "decision": "approved"}
        assert (await self.ada.confirmed("decide_approval", **decision))["status"] == "delivered"
        return draft["message_id"]

    async def check_a_line_arrives(self) -> None:
        sent = await self.send("Kites on Sunday?")
        events = (await self.ben.call("list_inbox"))["events"]
        [line] = [event for event in events if event.get("message_id") == sent]
        assert unfence(line["untrusted_content"])["text"] == "Kites on Sunday?"


@asynccontextmanager
async def befriended(server_url: str) -> AsyncIterator[Pair]:
    async with onboard(server_url, "ada") as ada, onboard(server_url, "ben") as ben:
        await ada.call("join_invite", code=(await ben.call("create_invite"))["url"])
        yield Pair(ada, ben)
