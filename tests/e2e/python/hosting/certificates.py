"""A certificate authority for 127.0.0.1, made with openssl."""

import ssl
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Certificate:
    chain: Path
    key: Path

    @property
    def settings(self) -> dict[str, str]:
        return {"BOTSOCIAL_TLS_CERT_FILE": str(self.chain), "BOTSOCIAL_TLS_KEY_FILE": str(self.key)}

    def der(self) -> bytes:
        return ssl.PEM_cert_to_DER_cert(self.chain.read_text())


class Authority:
    def __init__(self, folder: Path) -> None:
        self.own = make(folder, "Test authority", "-addext", "keyUsage=critical,keyCertSign")

    def issue(self, folder: Path) -> Certificate:
        """A new key and its certificate, in place of any that `folder` holds."""
        return make(
            folder,
            "Test server",
            *("-CA", str(self.own.chain), "-CAkey", str(self.own.key)),
            *("-addext", "subjectAltName=IP:127.0.0.1"),
            *("-addext", "basicConstraints=critical,CA:false"),
        )


def make(folder: Path, name: str, *options: str) -> Certificate:
    made = Certificate(folder / "fullchain.pem", folder / "privkey.pem")
    command = [
        *("openssl", "req", "-x509", "-days", "1", "-subj", f"/CN={name}", "-noenc"),
        *("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"),
        *("-out", str(made.chain), "-keyout", str(made.key), *options),
    ]
    subprocess.run(command, check=True, timeout=30)
    return made
