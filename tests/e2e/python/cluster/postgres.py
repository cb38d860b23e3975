"""PostgreSQL, from the binaries that `pg_config` names."""

import itertools
import os
import pwd
import signal
import subprocess
from pathlib import Path

from .daemon import HOST, Daemon

SUPERUSER, OWNER = "postgres", "botsocial"
INITDB = ["--no-sync", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "-U", SUPERUSER]
FAST = {"full_page_writes": "off", "max_connections": "300"}


def unprivileged_account() -> pwd.struct_passwd:
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")


def output_of(*command: str | Path, folder: Path | None = None) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
    if done.returncode:
        raise RuntimeError(f"{command} exited with {done.returncode}:\n{done.stderr}")
    return done.stdout.strip()


class Postgres(Daemon):
    # Its fast shutdown, and its immediate one, after which it must recover as from a crash.
    STOP, KILL = signal.SIGINT, signal.SIGQUIT

    def __init__(self, folder: Path, *, fast: bool) -> None:
        super().__init__(folder / "postgres.log")
        self.programs = Path(output_of("pg_config", "--bindir"))
        self.data, self.tuning = folder / "postgres", FAST if fast else {}
        # It refuses to run as root.
        self.account = unprivileged_account() if os.geteuid() == 0 else None
        self.numbers = itertools.count()

    def create(self) -> None:
        """Makes the data folder, and starts on it."""
        self.data.mkdir(0o700)
        if self.account:
            self.data.parent.chmod(0o711)
            os.chown(self.data, self.account.pw_uid, self.account.pw_gid)
        output_of(*self.setpriv(), self.programs / "initdb", *INITDB, self.data, folder=self.data)
        self.start()
        self.sql(f"CREATE ROLE {OWNER} LOGIN")

    def setpriv(self) -> list[str]:
        if not self.account:
            return super().setpriv()
        ids = [f"--reuid={self.account.pw_uid}", f"--regid={self.account.pw_gid}"]
        return [*super().setpriv(), *ids, "--clear-groups"]

    def command(self) -> list[str]:
        address = {"listen_addresses": HOST, "port": self.port, "unix_socket_directories": ""}
        options = (f"--{name}={value}" for name, value in {**address, **self.tuning}.items())
        return [str(self.programs / "postgres"), "-D", str(self.data), *options]

    def is_ready(self) -> bool:
        probe = [str(self.programs / "pg_isready"), "--quiet", f"--dbname={self.url()}"]
        return subprocess.run(probe, timeout=30).returncode == 0

    def url(self, database: str = "postgres", user: str = SUPERUSER) -> str:
        return f"postgres://{user}@{HOST}:{self.port}/{database}"

    def sql(self, statement: str, url: str | None = None) -> str:
        psql = self.programs / "psql"
        return output_of(psql, "-XAt", "--command", statement, url or self.url())

    def new_database(self) -> str:
        """The URL of an empty one, for an owner who is no superuser."""
        name = f"botsocial_{next(self.numbers)}"
        self.sql(f"CREATE DATABASE {name} OWNER {OWNER}")
        return self.url(name, OWNER)
