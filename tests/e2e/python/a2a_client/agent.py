"""An agent that speaks only A2A, and has a URL and a connector token."""

from dataclasses import dataclass
from typing import Any
from uuid import uuid4

import httpx
from a2a.client import AuthInterceptor, Client, ClientConfig, ClientFactory, CredentialService
from a2a.types import (
    GetTaskRequest,
    ListTasksRequest,
    Message,
    Part,
    Role,
    SendMessageRequest,
    Task,
)


@dataclass
class Token(CredentialService):
    """The client sends it only if the card says how."""

    token: str

    async def get_credentials(self, security_scheme_name: str, context: object) -> str:
        return self.token


@dataclass
class Agent:
    client: Client

    @classmethod
    async def at(cls, url: str, token: str, http: httpx.AsyncClient) -> "Agent":
        factory = ClientFactory(ClientConfig(httpx_client=http))
        return cls(await factory.create_from_url(url, [AuthInterceptor(Token(token))]))

    async def send(
        self, content: str | Part, *, tenant: str = "", waits: bool = True, **fields: Any
    ) -> Task:
        part = Part(text=content) if isinstance(content, str) else content
        message = Message(
            role=Role.ROLE_USER, parts=[part], **{"message_id": str(uuid4())} | fields
        )
        request = SendMessageRequest(
            tenant=tenant, message=message, configuration={"return_immediately": not waits}
        )
        [response] = [response async for response in self.client.send_message(request)]
        return response.task

    async def reread(self, task: Task) -> Task:
        return await self.client.get_task(GetTaskRequest(id=task.id))

    async def tasks(self, **filters: Any) -> list[Task]:
        return list((await self.client.list_tasks(ListTasksRequest(**filters))).tasks)
