"""Radicale on a loopback port, and its accounts as their owners' calendar apps use them."""

import itertools
import re
import secrets
import socket
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import httpx2
import vobject
from vobject.base import Component

from server import running

# Each user has their own calendars, and may add nothing to one called `birthdays`.
RIGHTS = """
[root]
user: .+
collection:
permissions: R
[principal]
user: .+
collection: {user}
permissions: RW
[birthdays]
user: .+
collection: {user}/birthdays
permissions: r
[calendars]
user: .+
collection: {user}/[^/]+
permissions: rw
"""


class Radicale(ExitStack):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder, self.numbers = folder, itertools.count()
        # Not ASCII, and with the colon that ends a username in Basic authentication.
        self.password = f"pâss:{secrets.token_hex(12)}"
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx2.Client(trust_env=False)
        (folder / "rights").write_text(RIGHTS)
        (folder / "users").touch()

    def __enter__(self) -> "Radicale":
        self.start()
        return self

    def start(self) -> None:
        options = {
            "server-hosts": f"localhost:{self.port}",
            "auth-type": "htpasswd",
            "auth-htpasswd-filename": "users",
            "auth-htpasswd-encryption": "plain",
            "auth-delay": "0",
            "rights-type": "from_file",
            "rights-file": "rights",
            "storage-filesystem-folder": "storage",
            "logging-level": "info",
        }
        flags = [f"--{name}={value}" for name, value in options.items()]
        command = [sys.executable, "-m", "radicale", "--config=", *flags]
        log = self.enter_context((self.folder / "log").open("w"))
        process = self.enter_context(running(command, cwd=self.folder, stderr=log))
        while "Radicale server ready" not in self.log():
            assert process.poll() is None, self.log()
            time.sleep(0.02)
        self.is_running = True

    def stop(self) -> None:
        self.close()
        self.is_running = False

    def log(self) -> str:
        return (self.folder / "log").read_text()

    def requests(self) -> int:
        """How many it has had since it started, malformed ones included."""
        return len(re.findall(r" request for |\[ERROR\]", self.log()))

    def new_account(self) -> "Account":
        username = f"user{next(self.numbers)}"
        with (self.folder / "users").open("a", encoding="utf-8") as users:
            users.write(f"{username}:{self.password}\n")
        return Account(self, username)


@dataclass
class Account:
    server: Radicale
    username: str

    @property
    def url(self) -> str:
        return f"{self.server.url}/{self.username}/"

    @property
    def credentials(self) -> dict[str, str]:
        return {"username": self.username, "password": self.server.password}

    def request(self, method: str, url: str, body: str = "") -> httpx2.Response:
        auth = (self.username, self.server.password)
        return self.server.http.request(method, url, content=body, auth=auth).raise_for_status()

    def new_calendar(self, name: str, holds: str = "VEVENT") -> "Calendar":
        properties = f"""<c:mkcalendar xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav">
            <set><prop><displayname>{name.title()}</displayname>
              <c:supported-calendar-component-set><c:comp name="{holds}"/>
              </c:supported-calendar-component-set>
            </prop></set></c:mkcalendar>"""
        calendar = Calendar(self, f"{self.url}{name}/")
        self.request("MKCALENDAR", calendar.url, properties)
        return calendar

    def new_read_only_calendar(self) -> "Calendar":
        made = self.server.folder / "storage/collection-root" / self.username / "draft"
        self.new_calendar(made.name)
        made.rename(made.with_name("birthdays"))
        return Calendar(self, f"{self.url}birthdays/")


@dataclass
class Calendar:
    account: Account
    url: str

    def add(self, *events: str, title: str = "Private", zone: str = "") -> None:
        """Stores one object. Each of `events` has the properties of a VEVENT, one to a line."""
        uid = uuid4()
        common = f"UID:{uid}\nDTSTAMP:20200101T000000Z\nSUMMARY:{title}"
        body = "".join(f"BEGIN:VEVENT\n{common}\n{event}\nEND:VEVENT\n" for event in events)
        text = f"BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:-//Test//EN\n{zone}\n{body}END:VCALENDAR"
        lines = [f"{line.strip()}\r\n" for line in text.splitlines() if line.strip()]
        self.account.request("PUT", f"{self.url}{uid}.ics", "".join(lines))

    def meetings(self) -> list[Component]:
        """The events that Bot Social wrote."""
        whole = vobject.readOne(self.account.request("GET", self.url).text)
        events = whole.contents.get("vevent", [])
        return [event for event in events if event.uid.value.startswith("cal_")]
