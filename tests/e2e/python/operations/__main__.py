import argparse
import asyncio
import contextlib
import json
import re
import sys
import tempfile
import time
from pathlib import Path

from . import __doc__ as description
from . import report
from .bench import Bench, connected
from .coverage import Offer
from .fill import FEWEST_OWNERS, fill
from .operation import Operation
from .outside import Outside
from .scene import PASSWORD
from .starts import kill_after_writes, restart, terminate
from .table import OPERATIONS
from .timing import Case, measure

IDLE_WITHIN_SECONDS = 900


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "operations", description=description, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("binary", help="the server")
    add("--owners", type=int, default=10_000, help="in the large store (default: %(default)s)")
    add("--messages", type=int, default=1_000_000, help="in the large store (default: %(default)s)")
    add("--samples", type=int, default=15, help="for each median (default: %(default)s)")
    add("--only", type=re.compile, default="", metavar="REGEX", help="found in a name or a route")
    add("--store", type=Path, metavar="DIR", help="keeps the large store, or reuses the one there")
    options = parser.parse_args()
    if options.owners < FEWEST_OWNERS or options.messages < 0 or options.samples < 1:
        parser.error(f"it takes at least {FEWEST_OWNERS} owners, 0 messages and 1 sample")
    if not chosen(options.only):
        parser.error(f"no operation matches {options.only.pattern}")
    return options


def chosen(only: re.Pattern[str]) -> list[Operation]:
    return [each for each in OPERATIONS if only.search(each.name) or only.search(each.route)]


async def prepare_store(bench: Bench, owners: int, messages: int) -> str:
    """Fills it unless an earlier run has, and ends with SIGTERM. Gives a login of one owner."""
    size, note = {"owners": owners, "messages": messages}, bench.folder / "filled.json"
    filled = json.loads(note.read_text()) if note.exists() else None
    if filled is None and bench.data.exists():
        raise SystemExit(f"{bench.data} is not from a finished fill; choose an empty folder")
    if filled is not None and filled["size"] != size:
        raise SystemExit(f"{bench.folder} was filled with {filled['size']}; ask for that size")
    async with bench.large_server() as server:
        if filled is None:
            filled = {"size": size, "owner": (await fill(bench, server, owners, messages)).username}
            note.write_text(json.dumps(filled))
        async with connected(server) as api:
            account = {"username": filled["owner"], "password": PASSWORD}
            login: str = (await api.call("", "POST", "/v1/auth/login", account))["owner_token"]
        await terminate(server)
    return login


async def benchmark(bench: Bench, options: argparse.Namespace) -> list[str]:
    """Prints the figures, and gives what falls short."""
    offer = await Offer.of_server(bench)
    if missing := offer.missing_from(OPERATIONS):
        return [f"The table lacks {each}." for each in missing]

    login = await prepare_store(bench, options.owners, options.messages)
    mib = sum(path.stat().st_size for path in bench.data.rglob("*")) / 2**20
    print(f"# {options.owners:,} owners and {options.messages:,} messages, in {mib:,.0f} MiB")
    async with restart(bench, login, "SIGTERM") as (server, after_sigterm):
        await kill_after_writes(bench, server)
    async with restart(bench, login, "SIGKILL") as (server, after_sigkill):
        starts = [after_sigterm, after_sigkill]
        report.print_starts(starts)
        await asyncio.wait_for(server.until_idle(), IDLE_WITHIN_SECONDS)

        report.print_head(f"Medians of {options.samples} or more")
        began = time.perf_counter()
        cases: list[Case] = []
        for operation in chosen(options.only):
            measured = await measure(bench, server, operation, options.samples)
            report.print_cases(measured)
            cases += measured
        print(f"Timed in {time.perf_counter() - began:.0f} s", file=sys.stderr)
    report.print_summary(cases, offer)
    return report.failures(starts, cases)


async def main(options: argparse.Namespace) -> bool:
    with contextlib.ExitStack() as stack:
        folder = options.store or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.mkdir(parents=True, exist_ok=True)
        async with Outside.listening() as outside:
            failures = await benchmark(Bench(options.binary, folder, outside), options)
    print("\n## Failed\n" if failures else "\n## Passed", *(f"- {f}" for f in failures), sep="\n")
    return not failures


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(main(parse())) else 1)
