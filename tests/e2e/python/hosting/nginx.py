"""nginx on a free loopback port, with the site of config/nginx.conf."""

import os
import re
import shutil
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from server import free_port, running

SITE = Path(__file__).parents[4] / "config/nginx.conf"

# With no workers, killing the one process leaves nothing behind. Only root heeds `user`.
MAIN = """
daemon off;
master_process off;
user root;
pid nginx.pid;
error_log stderr notice;
events {}
http {
    access_log off;
    client_body_temp_path temp;
    proxy_temp_path temp;
    fastcgi_temp_path temp;
    scgi_temp_path temp;
    uwsgi_temp_path temp;
    include site.conf;
}
"""


class Nginx(ExitStack):
    def __init__(self, folder: Path, upstream_url: str) -> None:
        """`folder` holds the certificate, and gets the logs."""
        super().__init__()
        address = f"127.0.0.1:{free_port()}"
        self.folder, self.url = folder, f"https://{address}"
        self.substitutes = {
            "127.0.0.1:8787": upstream_url.removeprefix("http://"),
            "listen 443": f"listen {address}",
            "listen [::]:443 ssl;": "",
            "bots.example.com": "127.0.0.1",
            "/etc/botsocial/tls": str(folder),
            "/var/log/nginx": str(folder),
        }

    def __enter__(self) -> "Nginx":
        program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
        assert program, "needs nginx, such as Debian's nginx-light"
        (self.folder / "nginx.conf").write_text(MAIN)
        (self.folder / "site.conf").write_text(self.site())
        command = [program, "-p", str(self.folder), "-c", "nginx.conf", "-e", "stderr"]
        self.process = self.enter_context(running(command, stderr=subprocess.PIPE))
        for line in self.process.stderr:
            print(line, end="")
            # It reports its limits once its sockets are open.
            if "getrlimit" in line:
                return self
        self.close()
        pytest.fail("nginx ended before it listened")

    def site(self) -> str:
        text = SITE.read_text()
        for old, new in self.substitutes.items():
            assert old in text
            text = text.replace(old, new)
        assert all(at.startswith("127.0.0.1:") for at in re.findall(r"\blisten (\S+)", text))
        return text

    def stop_and_read_logs(self) -> str:
        self.process.send_signal(signal.SIGQUIT)
        logs = self.process.stderr.read()
        return logs + "".join(path.read_text() for path in self.folder.glob("*.log"))
