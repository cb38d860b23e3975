"""An owner, and the things that an operation's arguments name.

An argument `$name` or `$name.field` stands for what the maker of that name returns. A scene makes
each thing when it is first named: a `lasting` one once, and a `fresh` one for each sample.
"""

import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any

from rig import ACCOUNT, Connection

from .outside import Outside
from .signing import Json, Key
from .texts import PLAIN, Style

PASSWORD = ACCOUNT["password"]

Maker = Callable[["Scene"], Awaitable[Any]]
LASTING: dict[str, Maker] = {}
FRESH: dict[str, Maker] = {}


def register(makers: dict[str, Maker], maker: Maker) -> Maker:
    if maker.__name__ in LASTING | FRESH:
        raise ValueError(f"two makers are called {maker.__name__}")
    makers[maker.__name__] = maker
    return maker


def lasting(maker: Maker) -> Maker:
    return register(LASTING, maker)


def fresh(maker: Maker) -> Maker:
    return register(FRESH, maker)


def unused_name() -> str:
    """One that no earlier run on the same store has taken."""
    return f"owner{secrets.token_hex(6)}"


@dataclass(frozen=True)
class Person:
    username: str
    login: str
    connector: str
    bot: str
    handle: str

    @classmethod
    async def onboard(cls, api: Connection, route: str = "/v1/onboard") -> "Person":
        account = {"username": unused_name(), "password": PASSWORD}
        made = await api.call("", "POST", route, account)
        login = (await api.call("", "POST", "/v1/auth/login", account))["owner_token"]
        connector, bot = made["connector"]["token"], made["bot"]
        return cls(account["username"], login, connector, bot["bot_id"], bot["handle"])


@dataclass
class Scene:
    api: Connection
    outside: Outside
    me: Person
    chance: Random
    style: Style = PLAIN
    things: Json = field(default_factory=dict)

    async def get(self, name: str) -> Any:
        name, *fields = name.split(".")
        if name not in self.things:
            self.things[name] = await (LASTING.get(name) or FRESH[name])(self)
        value = self.things[name]
        for key in fields:
            value = value[key] if isinstance(value, dict) else getattr(value, key)
        return value

    async def resolve(self, value: Any) -> Any:
        """The value, with each `$name` in it replaced."""
        if isinstance(value, dict):
            return {await self.resolve(k): await self.resolve(v) for k, v in value.items()}
        if isinstance(value, list | tuple):
            return [await self.resolve(each) for each in value]
        return await self.get(value[1:]) if isinstance(value, str) and value[0] == "$" else value

    def next_sample(self) -> None:
        self.things = {name: thing for name, thing in self.things.items() if name not in FRESH}

    def write(self) -> str:
        return self.style.write(self.chance)

    async def call(self, method: str, path: str, body: object = None, by: str = "$me.login") -> Any:
        return await self.api.call(await self.resolve(by), method, path, await self.resolve(body))

    async def post(self, path: str, body: object = None, by: str = "$me.login") -> Any:
        return await self.call("POST", path, body, by)


@lasting
async def me(scene: Scene) -> Person:
    return scene.me


@lasting
async def stranger(scene: Scene) -> Person:
    return await Person.onboard(scene.api)


@fresh
async def text(scene: Scene) -> str:
    return scene.write()


@fresh
async def name(scene: Scene) -> str:
    return unused_name()


@fresh
async def key(scene: Scene) -> Key:
    return Key()
