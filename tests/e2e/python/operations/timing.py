"""Times one operation on both stores, in alternation."""

import asyncio
import statistics
from dataclasses import dataclass, field

from rig import Connection, Server

from .bench import Bench, connected
from .doors import DOORS, Sample
from .operation import Operation
from .scene import Scene
from .texts import PLAIN, Style, styles

WARM_UPS = 3
# A case over this ratio gets `MORE_IN_DOUBT` times as many samples again before it is judged.
DOUBTFUL_RATIO = 1.5
MORE_IN_DOUBT = 3
GIVE_UP_SECONDS = 120


@dataclass
class Side:
    """One store's part of a case."""

    api: Connection
    scene: Scene | None = None
    samples: list[Sample] = field(default_factory=list)

    @property
    def micros(self) -> float:
        return statistics.median(sample.seconds for sample in self.samples[WARM_UPS:]) * 1e6

    @property
    def size(self) -> int:
        return statistics.median_low(sample.size for sample in self.samples[WARM_UPS:])


@dataclass
class Case:
    """An operation through one door, with one kind of text."""

    operation: Operation
    door: str
    style: Style | None
    empty: Side
    large: Side

    @property
    def ratio(self) -> float:
        return self.large.micros / self.empty.micros

    @property
    def is_two_step(self) -> bool:
        return self.large.samples[0].calls == 2

    @property
    def has_larger_answer(self) -> bool:
        """By more than the longer cursors and sequence numbers of a large store explain."""
        return self.large.size > self.empty.size * 1.25 + 64

    def __str__(self) -> str:
        return f"{self.operation.name} ({self.door}{f'; {self.style}' if self.style else ''})"

    async def sample(self, bench: Bench) -> None:
        sides = [("empty", self.empty), ("large", self.large)]
        # The second call finds the processor's caches warmer, so the stores take turns at it.
        for store, side in reversed(sides) if len(self.large.samples) % 2 else sides:
            try:
                async with asyncio.timeout(GIVE_UP_SECONDS):
                    side.samples.append(await self.call(bench, side))
            except Exception as error:
                error.add_note(f"while timing {self} on the {store} store")
                raise

    async def call(self, bench: Bench, side: Side) -> Sample:
        if side.scene is None or self.operation.once:
            # Both sides get the same seed, and so the same texts.
            side.scene = await bench.scene(side.api, len(side.samples), self.style or PLAIN)
        side.scene.next_sample()
        await side.scene.resolve(self.operation.needs)
        return await DOORS[self.door](side.scene, self.operation)


async def measure(bench: Bench, large: Server, operation: Operation, samples: int) -> list[Case]:
    """Starts a new empty server, since the set-up of all operations would leave none empty."""
    doors = [door for door, way in (("REST", operation.route), ("MCP", operation.tool)) if way]
    async with (
        bench.empty_server() as empty,
        connected(empty) as empty_api,
        connected(large) as large_api,
    ):
        cases = [
            Case(operation, door, style, Side(empty_api), Side(large_api))
            for door in doors
            for style in (styles(operation.longest) if operation.longest else [None])
        ]
        # Cases take turns too, since doors and texts are compared with each other.
        for _ in range(WARM_UPS + samples):
            for case in cases:
                await case.sample(bench)
        for case in cases:
            for _ in range(samples * MORE_IN_DOUBT if case.ratio > DOUBTFUL_RATIO else 0):
                await case.sample(bench)
        return cases
