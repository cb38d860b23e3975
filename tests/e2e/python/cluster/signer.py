"""A Bot that acts as itself, with a key and a token of its own."""

from operations.signing import Key

from .client import Answer, Json
from .node import Node
from .people import Person


class Signer:
    def __init__(self, node: Node, owner: Person) -> None:
        self.bot, self.key = owner.bot, Key()
        owner.at(node).post(f"/v1/bots/{self.bot}/keys", kid=self.key.kid, value=self.key.public)
        self.token: str = owner.at(node).post(f"/v1/bots/{self.bot}/token")["bot_token"]

    def envelope(self, text: str) -> Json:
        return self.key.envelope(self.bot, "message.draft", {"text": text})

    def draft(self, node: Node, chat: str, envelope: Json) -> Answer:
        path = f"/v1/conversations/{chat}/messages"
        return node.client(self.token).ask("POST", path, **envelope)
