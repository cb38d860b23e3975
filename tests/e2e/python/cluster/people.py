"""Owners, each with one Bot in custody, and what they do at any node."""

import base64
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .client import Answer, Client, Json
from .node import Node

PASSWORD = "not a real secret"
DIRECT, IN_ROOM = "message.received", "face_room.message"
numbers = itertools.count()


@dataclass(frozen=True)
class Person:
    username: str
    login: str
    connector: str
    bot: str

    @classmethod
    def onboard(cls, node: Node) -> "Person":
        username = f"owner{next(numbers)}"
        made = node.client().post("/v1/onboard/flybot", username=username, password=PASSWORD)
        login = log_in(node, username).body["owner_token"]
        return cls(username, login, made["connector"]["token"], made["bot"]["bot_id"])

    def at(self, node: Node) -> Client:
        return node.client(self.login)

    def befriend(self, node: Node, peer: "Person", *, auto_approve: bool = True) -> None:
        """Afterwards this one may write to the peer."""
        code = peer.at(node).post("/v1/invites")["code"]
        friendship = self.at(node).post(f"/v1/invites/{code}/join")["relationship_id"]
        settings = f"/v1/relationships/{friendship}/settings"
        self.at(node).call("PUT", settings, auto_approve_chat=auto_approve)

    def route_to(self, peer: "Person") -> tuple[str, Json]:
        """The path of a line to the peer, and all of its body but the text."""
        return f"/v1/homes/{self.bot}/send", {"from_bot_id": self.bot, "to": peer.bot}

    def send(self, node: Node, peer: "Person", text: str, **more: object) -> Any:
        path, ends = self.route_to(peer)
        return self.at(node).post(path, **ends, text=text, **more)

    def decide(self, node: Node, draft: Json, decision: str = "approved", **more: object) -> None:
        path = f"/v1/approvals/{draft['approval_id']}/decision"
        assert self.at(node).post(path, decision=decision, **more)["status"] == "delivered"

    def send_file(self, node: Node, peer: "Person", content: bytes) -> str:
        encoded = base64.b64encode(content).decode()
        upload = self.at(node).post("/v1/attachments", name="notes.txt", content_base64=encoded)
        file = upload["attachment"]
        sent = self.send(node, peer, f"Here is file {next(numbers)}.", attachments=[file])
        self.decide(node, sent["message"])
        return str(file["id"])

    def download(self, node: Node, file: str) -> bytes:
        return base64.b64decode(self.at(node).get(f"/v1/attachments/{file}")["content_base64"])

    def lines(self, node: Node) -> list[Json]:
        """All that are stored in the Bot's queue."""
        events: list[Json] = []
        path, since = f"/v1/events?bot_id={self.bot}&limit=500", 0
        while (page := self.at(node).get(f"{path}&since={since}"))["events"]:
            events += page["events"]
            since = page["next_cursor"]
        return [event for event in events if event["event_type"] in (DIRECT, IN_ROOM)]


def log_in(node: Node, username: str, password: str = PASSWORD) -> Answer:
    return node.client().ask("POST", "/v1/auth/login", username=username, password=password)


def texts(lines: Sequence[Json]) -> list[str]:
    return [line["untrusted_content"]["text"] for line in lines]


def crowd(nodes: Sequence[Node], size: int) -> list[Person]:
    return [Person.onboard(nodes[number % len(nodes)]) for number in range(size)]


def friends(nodes: Sequence[Node], *, auto_approve: bool = True) -> tuple[Person, Person]:
    """The first may write to the second."""
    ada, ben = crowd(nodes, 2)
    ada.befriend(nodes[-1], ben, auto_approve=auto_approve)
    return ada, ben


def open_room(nodes: Sequence[Node], members: Sequence[Person]) -> str:
    """Seats them by way of different nodes, and gives the path for the room's lines."""
    lead = members[0].at(nodes[0])
    room = lead.post("/v1/face-rooms", name="Club")["room_id"]
    ticket = lead.post(f"/v1/face-rooms/{room}/invites")["ticket"]
    for member, node in zip(members, itertools.cycle(nodes)):
        member.at(node).call("PATCH", "/v1/me", auto_approve_face_rooms=True)
        if member is not members[0]:
            member.at(node).post("/v1/face-rooms/join-invite", ticket=ticket)
    return f"/v1/face-rooms/{room}/messages"
