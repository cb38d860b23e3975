"""Measures what a message costs the nodes, PostgreSQL and NATS, at the most that they carry.

    python -m cluster.cost BINARY

BINARY is a release build with the cluster feature. The machine should be idle.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .daemon import Daemon
from .node import Node
from .services import services
from .site import Site

RUNS, SECONDS, PAIRS = 3, 10, 96
# More than any of them carries, so that every sender always has a line in flight.
OFFERED = 12_000
CASES = [("mcp", 1), ("mcp", 2), ("mcp", 3)]


def cpu_seconds(pid: int) -> float:
    """Of a process and of its children, living or gone."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        children = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True).stdout.split()
    except FileNotFoundError:
        return 0
    own = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    return own + sum(cpu_seconds(int(child)) for child in children)


def spent(programs: Sequence[Daemon]) -> float:
    return sum(cpu_seconds(program.process.pid) for program in programs if program.process)


def load(nodes: Sequence[Node], scenario: str) -> tuple[int, float]:
    """Gives each node a tester of its own. Returns the lines acknowledged, and their rate."""
    share = [f"--clients={PAIRS // len(nodes)}", f"--rate={OFFERED // len(nodes)}"]
    command = [os.environ["BOTSOCIAL_BIN"], "load", scenario, f"--seconds={SECONDS}", *share]
    testers = [
        subprocess.Popen(
            [*command, "--json", f"--url=http://127.0.0.1:{node.port}"], stdout=subprocess.PIPE
        )
        for node in nodes
    ]
    reports = [json.loads(tester.communicate(timeout=120)[0]) for tester in testers]
    if not all(report["ok"] for report in reports):
        raise SystemExit(f"a check of the deliveries failed: {reports}")
    parts = [report["scenarios"][0] for report in reports]
    return sum(p["acknowledged"] for p in parts), sum(p["acknowledged_per_second"] for p in parts)


def measure(scenario: str, size: int) -> dict[str, float]:
    with services() as both, tempfile.TemporaryDirectory() as folder:
        with Site(Path(folder), both) as site:
            nodes = site.cluster(size)

            def totals() -> dict[str, float]:
                stored = "SELECT sum(pg_database_size(oid)) FROM pg_database"
                logged = "SELECT pg_current_wal_lsn() - '0/0'"
                return {
                    "nodes_us": 1e6 * spent(nodes),
                    "postgres_us": 1e6 * spent([both.postgres]),
                    "nats_us": 1e6 * spent([both.nats]),
                    "stored_bytes": float(both.postgres.sql(stored)),
                    "wal_bytes": float(both.postgres.sql(logged)),
                }

            before = totals()
            lines, rate = load(nodes, scenario)
            after = totals()
        return {"per_second": rate} | {name: (after[name] - before[name]) / lines for name in after}


def main() -> None:
    parser = argparse.ArgumentParser("python -m cluster.cost", description=__doc__)
    parser.add_argument("binary", type=Path)
    os.environ["BOTSOCIAL_BIN"] = str(parser.parse_args().binary.resolve())
    for scenario, size in CASES:
        runs = [measure(scenario, size) for _ in range(RUNS)]
        medians = {name: round(statistics.median(run[name] for run in runs)) for name in runs[0]}
        print(json.dumps({"scenario": scenario, "nodes": size, **medians}), flush=True)


if __name__ == "__main__":
    main()
