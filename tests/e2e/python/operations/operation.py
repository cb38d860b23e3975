"""A row of the table: one call, from which a request for each door is derived."""

from dataclasses import KW_ONLY, dataclass, field

from .signing import Json


@dataclass(frozen=True)
class Operation:
    route: str
    """As in /openapi.json. Arguments fill its path, and the rest are its query or its body."""
    tool: str
    arguments: Json = field(default_factory=dict)
    _: KW_ONLY
    variant: str = ""
    """What tells it from another row for the same route or tool."""
    for_tool: Json | None = None
    """The tool's arguments, where they differ from the route's."""
    by: str = ""
    """The token for both doors. By default a route gets a login, and a tool a plain connector."""
    tool_by: str = ""
    endpoint: str = "/mcp"
    signed: str = ""
    """The type of the envelope in which the Bot itself calls the route."""
    body: str = ""
    """A thing that is the route's whole body."""
    needs: tuple[str, ...] = ()
    """Things to make first, though no argument names them."""
    once: bool = False
    """Whether a scene bears only one such call, so that each sample takes a new owner."""
    longest: int = 0
    """If it carries free text, the most characters that the field takes."""
    status: str = ""
    """What the answer's `status` must be, where a call can succeed in more than one way."""

    @property
    def name(self) -> str:
        return (self.tool or self.route) + (f", {self.variant}" if self.variant else "")
