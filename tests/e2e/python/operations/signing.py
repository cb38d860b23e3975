"""Ed25519 keys, and the envelopes of Bots and of babot/1."""

import base64
import hashlib
import secrets
from datetime import UTC, datetime
from typing import Any

import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

Json = dict[str, Any]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def nonce() -> str:
    return f"n{secrets.token_hex(12)}"


def base64url(content: bytes) -> str:
    return base64.urlsafe_b64encode(content).rstrip(b"=").decode()


class Key:
    kid = "benchmark"

    def __init__(self) -> None:
        self.private = Ed25519PrivateKey.generate()
        self.public = base64url(self.private.public_key().public_bytes_raw())

    def sign(self, value: Json) -> str:
        return base64url(self.private.sign(rfc8785.dumps(value)))

    def envelope(self, bot: str, kind: str, payload: Json) -> Json:
        header = {
            "v": "botsocial/1.0",
            "type": kind,
            "id": nonce(),
            "ts": now(),
            "nonce": nonce(),
            "from": bot,
            "payload_sha256": hashlib.sha256(rfc8785.dumps(payload)).hexdigest(),
        }
        signature = {"alg": "Ed25519", "kid": self.kid, "value": self.sign(header)}
        return {**header, "payload": payload, "sig": signature}

    def letter(self, fields: Json) -> Json:
        cover = {"protocol": "babot/1", "version": "1.0.0", "key_epoch": 1, "issued_at": now()}
        body = {**cover, "id": nonce(), "nonce": nonce(), **fields}
        digest = hashlib.sha256(rfc8785.dumps(body)).digest()
        return {
            "body": body,
            "body_hash": digest.hex(),
            "signature": base64url(self.private.sign(digest)),
            "signer_public_key": self.public,
        }
