"""All the requests to one route."""

import asyncio
from dataclasses import dataclass, field, replace
from random import Random

from schemathesis import APIOperation, Case

from operations.bench import Bench
from operations.operation import Operation
from operations.scene import Scene
from operations.table import OPERATIONS
from rig import Connection

from . import callers, drafts
from .client import Client
from .drafts import Draft

AS_MODEL = {"X-BotSocial-Reader": "model"}
SHARE_BY_ANYONE = 0.05
SHARE_AS_MODEL = 0.25
SHARE_SIGNED = 0.9


@dataclass
class Trial:
    route: APIOperation
    bench: Bench
    api: Connection
    client: Client
    scenes: dict[int, Scene] = field(default_factory=dict)
    """One for each row, until a write succeeds in it and so may have spent its things or tokens."""

    def __post_init__(self) -> None:
        label = self.route.label
        self.rows = [row for row in OPERATIONS if row.route == label] or [Operation(label, "")]
        self.kinds = callers.allowed_kinds(self.route)
        self.envelope_type = callers.envelope_type(self.route)
        self.chance = Random(label)

    async def run(self, cases: list[Case]) -> None:
        for row in self.rows:
            for kind in self.kinds:
                await self.send_valid(row, kind, {})
            if self.route.method == "get":
                await self.send_valid(row, self.kinds[0], AS_MODEL)
        for case in cases:
            await self.send_generated(case)

    async def send_valid(self, row: Operation, kind: str, headers: dict[str, str]) -> None:
        scene = await self.scene(row)
        headers = headers | await callers.authorization(scene, row, kind)
        draft = await drafts.from_row(scene, self.route, row)
        if len(draft.path) < len(self.route.path_parameters):
            return
        if kind == "bot" and self.envelope_type:
            draft = replace(draft, body=await callers.signed(scene, self.envelope_type, draft.body))
        media_type = "application/octet-stream" if isinstance(draft.body, bytes) else None
        await self.send(row, draft, headers, media_type)

    async def send_generated(self, case: Case) -> None:
        chance = self.chance
        row = chance.choice(self.rows)
        kind = chance.choice(callers.KINDS if chance.random() < SHARE_BY_ANYONE else self.kinds)
        signs = kind == "bot" and self.envelope_type and chance.random() < SHARE_SIGNED

        scene = await self.scene(row)
        headers = dict(case.headers) | await callers.authorization(scene, row, kind)
        if chance.random() < SHARE_AS_MODEL:
            headers |= AS_MODEL
        valid = await drafts.from_row(scene, self.route, row)
        generated = await drafts.from_case(scene, case, chance)
        if signs:
            generated = replace(generated, body=callers.payload_of(generated.body))
        draft = drafts.blend(valid, generated, chance)
        if signs:
            draft = replace(draft, body=await callers.signed(scene, self.envelope_type, draft.body))
        await self.send(row, draft, headers, case.media_type)

    async def scene(self, row: Operation) -> Scene:
        if id(row) not in self.scenes:
            self.scenes[id(row)] = await self.bench.scene(self.api)
        return self.scenes[id(row)]

    async def send(
        self, row: Operation, draft: Draft, headers: dict[str, str], media_type: str | None
    ) -> None:
        case = self.route.Case(
            path_parameters=draft.path,
            query=draft.query,
            body=draft.body,
            headers=headers,
            media_type=media_type,
        )
        # The listener that the server may call meanwhile runs on this thread's loop.
        succeeded = await asyncio.to_thread(self.client.send, case)
        if succeeded and self.route.method != "get":
            del self.scenes[id(row)]
