"""Vault in dev mode on a free loopback port, with a transit engine."""

import re
import secrets
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import httpx2
import pytest

from server import free_port, running

KEY = "botsocial"


class Vault(ExitStack):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder, self.address = folder, f"127.0.0.1:{free_port()}"
        self.url, self.root_token = f"http://{self.address}", secrets.token_hex()

    def __enter__(self) -> "Vault":
        try:
            self._start()
            self.write("sys/mounts/transit", type="transit")
            self.write(f"transit/keys/{KEY}")
        except BaseException:
            self.close()
            raise
        return self

    def _start(self) -> None:
        command = [
            *(shutil.which("vault") or pytest.fail("needs vault on PATH"), "server", "-dev"),
            *("-dev-no-store-token", "-log-level=error", f"-dev-listen-address={self.address}"),
            f"-dev-root-token-id={self.root_token}",
        ]
        process = running(command, env={"HOME": str(self.folder)}, stdout=subprocess.PIPE)
        for line in self.enter_context(process).stdout:
            if found := re.match(r"Unseal Key: (\S+)", line):
                self.unseal_key = found[1]
                return
        pytest.fail("Vault ended before it listened")

    def write(self, path: str, **body: Any) -> httpx2.Response:
        url, root = f"{self.url}/v1/{path}", {"X-Vault-Token": self.root_token}
        answer = httpx2.post(url, json=body, headers=root, timeout=30, trust_env=False)
        return answer.raise_for_status()

    def token(self, key: str = KEY, verbs: tuple[str, ...] = ("encrypt", "decrypt")) -> str:
        """One that may do only this with the key."""
        name = "-".join([key, *verbs])
        rules = (f'path "transit/{verb}/{key}" {{ capabilities = ["update"] }}' for verb in verbs)
        self.write(f"sys/policies/acl/{name}", policy="\n".join(rules))
        made = self.write("auth/token/create", policies=[name], no_default_policy=True)
        return made.json()["auth"]["client_token"]

    def settings(self) -> dict[str, str]:
        return {
            "BOTSOCIAL_VAULT_URL": f"{self.url}/v1/transit",
            "BOTSOCIAL_VAULT_TOKEN": self.token(),
        }
