"""Two friends in different zones, whose assistants are planning a meeting."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import anyio

from assistant import Assistant, Json, body_of, onboard
from clocks import NEW_YORK, PARIS, Span, from_wire, to_wire
from dav import Calendar, Radicale

CONNECTION = "/v1/calendar/caldav"


@dataclass
class Person:
    assistant: Assistant
    friendship: str
    chat: str

    async def connect(self, calendar: Calendar, url: str | None = None) -> Json:
        account = {"url": url or calendar.url, **calendar.account.credentials}
        return body_of(await self.assistant.as_owner("PUT", CONNECTION, **account))

    async def connect_new(self, radicale: Radicale) -> Calendar:
        calendar = radicale.new_account().new_calendar("work")
        await self.connect(calendar)
        return calendar

    async def grant(self, capability: str, **terms: Any) -> None:
        await self.assistant.confirmed(
            "grant_capability", relationship_id=self.friendship, capability=capability, **terms
        )

    def question(self, window: Span, *subjects: str) -> Json:
        """The arguments of `query_freebusy`."""
        return {"conversation_id": self.chat, "window": to_wire(window), "subjects": subjects}

    async def busy(self, window: Span, subject: str = "self") -> list[Span]:
        answer = await self.assistant.call("query_freebusy", **self.question(window, subject))
        return [from_wire(block) for block in answer["results"][subject]["busy"]]

    async def draft(self, action: str, **params: str) -> str:
        """Gives the id of the action's card."""
        drafted = await self.assistant.call(
            "draft_action", conversation_id=self.chat, action_type=action, params=params
        )
        return drafted["approval_id"]

    async def book(self, slot: Span, title: str = "Kite flying") -> Json:
        card = await self.draft("calendar.book", title=title, **to_wire(slot))
        return await approve(self.assistant, card)

    async def accept(self) -> Json:
        card = await self.draft("calendar.accept_invite", booking_id=await self.entry("booking_id"))
        return await approve(self.assistant, card)

    async def entry(self, field: str) -> Any:
        """A field of the one entry in the built-in calendar."""
        [entry] = (await self.assistant.call("list_calendar_entries"))["entries"]
        return entry[field]

    async def writes_done(self, within: float = 5) -> None:
        with anyio.fail_after(within):
            while (await self.connection())["pending_writes"]:
                await anyio.sleep(0.05)

    async def write_failed(self) -> None:
        with anyio.fail_after(5):
            while not (await self.connection())["last_error"]:
                await anyio.sleep(0.05)

    async def connection(self) -> Json:
        return await self.assistant.call("get_calendar_connection")


async def approve(assistant: Assistant, card: str) -> Json:
    return await assistant.confirmed("decide_approval", approval_id=card, decision="approved")


@asynccontextmanager
async def planning(server_url: str) -> AsyncIterator[tuple[Person, Person]]:
    """Ada in Paris and Ben in New York, who lets her see his working hours for over a year."""
    async with (
        onboard(server_url, "ada", timezone=PARIS.key) as adas,
        onboard(server_url, "ben", timezone=NEW_YORK.key) as bens,
    ):
        invite = await bens.call("create_invite")
        friendship = (await adas.call("join_invite", code=invite["url"]))["relationship_id"]
        started = await adas.call(
            "start_conversation", friend="@ben.bot", text="Can we meet?", intent="schedule_meeting"
        )
        await approve(adas, started["message"]["approval_id"])
        ada, ben = (Person(own, friendship, started["conversation_id"]) for own in (adas, bens))
        scope = {"window_days": 450, "hours": "09:00-18:00"}
        await ben.grant("calendar.freebusy.read", scope=scope)
        yield ada, ben
