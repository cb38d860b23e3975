"""The parts of a request: from a row of the table, from a generated case, or from both."""

from dataclasses import dataclass, replace
from random import Random
from typing import Any
from urllib.parse import quote

from schemathesis import APIOperation, Case

from operations.operation import Operation
from operations.scene import Scene
from operations.signing import Json

from .confinement import confine

# The schema calls these plain strings, so no generated one gets past the first look at it.
REAL = {
    name: values
    for names, values in {
        "bot_id from_bot_id my_bot_id notify_bot_id as_bot home": ["$me.bot", "$friend.bot"],
        "to bot friend_bot_id peer_bot_id target_bot_id peer": ["$friend.bot", "$me.bot"],
        "handle target_handle bot_handle": ["$friend.handle", "$me.handle"],
        "conversation_id subject": ["$chat"],
        "relationship_id": ["$friendship.relationship_id"],
        "approval_id": ["$card"],
        "grant_id": ["$given_grant", "$held_grant"],
        "room_id": ["$room"],
        "start end from": ["0000-01-01T00:00:00Z", "1970-01-01T00:00:00Z", "9999-12-31T23:59:59Z"],
    }.items()
    for name in names.split()
}
SHARE_MADE_REAL = 0.7


@dataclass(frozen=True)
class Draft:
    path: Json
    query: Json
    body: Any


async def from_row(scene: Scene, route: APIOperation, row: Operation) -> Draft:
    await scene.resolve(row.needs)
    arguments = await scene.resolve(row.arguments)
    slots = [slot.name for slot in route.path_parameters]
    path = {name: quote(arguments.pop(name), safe="") for name in slots if name in arguments}
    if not route.body:
        query = {k: str(v).lower() if isinstance(v, bool) else v for k, v in arguments.items()}
        return Draft(path, query, route.Case().body)
    return Draft(path, {}, await scene.resolve(row.body) if row.body else arguments)


async def from_case(scene: Scene, case: Case, chance: Random) -> Draft:
    parts = confine([case.path_parameters, case.query, case.body], scene.outside.url)
    return Draft(*[await with_real_values(scene, part, chance) for part in parts])


async def with_real_values(scene: Scene, value: Any, chance: Random, name: str = "") -> Any:
    if isinstance(value, dict):
        return {k: await with_real_values(scene, v, chance, k) for k, v in value.items()}
    if isinstance(value, str) and name in REAL and chance.random() < SHARE_MADE_REAL:
        return await scene.resolve(chance.choice(REAL[name]))
    return value


def blend(valid: Draft, generated: Draft, chance: Random) -> Draft:
    """Mostly the valid call with a few generated fields, and sometimes all as it was generated."""
    roll = chance.random()
    if roll < 0.1:
        return generated
    path = generated.path | valid.path
    if roll < 0.35:
        return replace(generated, path=path)
    query = overlay(valid.query, generated.query, chance)
    return Draft(path, query, overlay(valid.body, generated.body, chance))


def overlay(valid: Any, generated: Any, chance: Random) -> Any:
    if not (isinstance(valid, dict) and isinstance(generated, dict)):
        return generated
    # The server ignores the unknown fields that the generator adds, whose names are noise.
    names = [name for name in generated if name.isascii() and name.isidentifier()]
    chosen = chance.sample(names, min(len(names), chance.randint(1, 3)))
    return valid | {name: generated[name] for name in chosen}
