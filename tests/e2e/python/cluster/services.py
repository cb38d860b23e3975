"""Runs a command beside a PostgreSQL and a NATS server of its own, and exits as it does.

    python -m cluster.services [--fast] -- COMMAND...

The command finds them in STORIES_DATABASE_URL and STORIES_NATS_URL.
"""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from .nats import Nats
from .postgres import Postgres

MEMORY = Path("/dev/shm")
ROOM_NEEDED = 2 << 30


@dataclass
class Services:
    postgres: Postgres
    nats: Nats


def memory_has_room() -> bool:
    return MEMORY.is_dir() and shutil.disk_usage(MEMORY).free >= ROOM_NEEDED


@contextmanager
def services(*, fast: bool = False) -> Iterator[Services]:
    """Both, running in a temporary folder. `fast` gives up durability."""
    parent = MEMORY if fast and memory_has_room() else None
    with ExitStack() as stack:
        temporary = tempfile.TemporaryDirectory(prefix="botsocial-services-", dir=parent)
        folder = Path(stack.enter_context(temporary))
        postgres, nats = Postgres(folder, fast=fast), Nats(folder)
        stack.callback(postgres.kill)
        stack.callback(nats.kill)
        postgres.create()
        nats.start()
        yield Services(postgres, nats)


def run(command: list[str], *, fast: bool) -> int:
    with services(fast=fast) as both:
        urls = {"STORIES_DATABASE_URL": both.postgres.url(), "STORIES_NATS_URL": both.nats.url}
        with subprocess.Popen(command, env={**os.environ, **urls}) as process:
            try:
                code = process.wait()
            finally:
                process.terminate()
    return code if code >= 0 else 128 - code


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m cluster.services",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "--fast", action="store_true", help="data in memory if it fits, 300 connections"
    )
    parser.add_argument("command", nargs="+")
    arguments = parser.parse_args()
    for which in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(which, lambda number, _: sys.exit(128 + number))
    sys.exit(run(arguments.command, fast=arguments.fast))


if __name__ == "__main__":
    main()
