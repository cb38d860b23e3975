"""Compares the table with what a server says that it offers."""

from dataclasses import dataclass

from .bench import Bench, connected
from .doors import rpc
from .operation import Operation


@dataclass(frozen=True)
class Offer:
    routes: set[str]
    tools: set[str]
    visitors_tools: set[str]

    @classmethod
    async def of_server(cls, bench: Bench) -> "Offer":
        async with bench.empty_server() as server, connected(server) as api:
            scene = await bench.scene(api)

            async def tools(token: str, endpoint: str = "/mcp") -> set[str]:
                token, endpoint = await scene.resolve([token, endpoint])
                _, listed = await rpc(api, token, endpoint, "tools/list", {})
                if listed.get("nextCursor"):
                    raise RuntimeError("tools/list has a second page, which is not read")
                return {tool["name"] for tool in listed["tools"]}

            paths = (await scene.call("GET", "/openapi.json"))["paths"]
            toolset = (await scene.call("GET", f"/v1/bots/{scene.me.bot}/access-tokens"))["tools"]
            return cls(
                {f"{method.upper()} {path}" for path in paths for method in paths[path]},
                await tools("$me.login") | await tools("$me.connector") | await tools("$host"),
                set(toolset["offered"]),
            )

    def timed_by(self, operations: list[Operation]) -> "Offer":
        return Offer(
            self.routes & {each.route for each in operations},
            self.tools & {each.tool for each in operations if each.endpoint == "/mcp"},
            self.visitors_tools & {each.tool for each in operations if each.endpoint != "/mcp"},
        )

    def missing_from(self, operations: list[Operation]) -> list[str]:
        timed = self.timed_by(operations)
        return [
            *sorted(self.routes - timed.routes),
            *sorted(self.tools - timed.tools),
            *sorted(self.visitors_tools - timed.visitors_tools),
        ]
