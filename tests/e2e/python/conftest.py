"""A server process on a free loopback port, with a data folder of its own."""

import os
import re
import subprocess
import threading

import pytest

LIFETIME_SECONDS = 120


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def server_url(tmp_path):
    # The bare environment and folder keep a developer's own settings and database out of reach.
    with subprocess.Popen(
        [os.environ["BOTSOCIAL_BIN"], "serve"],
        cwd=tmp_path,
        env={"HOST": "127.0.0.1", "PORT": "0", "DATA_DIR": str(tmp_path / "data")},
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        watchdog = threading.Timer(LIFETIME_SECONDS, process.kill)
        watchdog.start()
        try:
            yield announced_url(process.stdout)
        finally:
            watchdog.cancel()
            process.kill()


def announced_url(output):
    for line in output:
        if found := re.search(r"listening on (http://\S+)", line):
            return found[1]
    pytest.fail("the server ended before it listened")
