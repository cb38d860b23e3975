"""A master key that Vault wraps, through restarts, rotations and restores."""

import base64
import re
import shutil

import pytest

from dev_vault import KEY
from pair import befriended

pytestmark = pytest.mark.anyio


def key_text(server):
    return (server.data / "kms.key").read_text().strip()


def unset_vault(server):
    del server.settings["BOTSOCIAL_VAULT_URL"]


async def test_the_first_start_keeps_only_a_wrapped_key_which_a_restart_opens(vault, server, pair):
    wrapped = key_text(server)
    assert re.fullmatch(r"vault:v1:[A-Za-z0-9+/=]+", wrapped)
    await pair.check_a_line_arrives()

    plain = vault.write(f"transit/decrypt/{KEY}", ciphertext=wrapped).json()["data"]["plaintext"]
    key = base64.b64decode(plain)
    for path in filter(lambda path: path.is_file(), server.data.rglob("*")):
        held = path.read_bytes()
        assert not any(form in held for form in [key, key.hex().encode(), plain.encode()]), path

    server.stop()
    server.start()
    assert key_text(server) == wrapped
    await pair.check_a_line_arrives()
    assert "ok    master key" in server.run("doctor")


async def test_a_running_server_does_not_need_vault(vault, pair):
    vault.close()
    await pair.check_a_line_arrives()


async def test_a_plain_key_is_refused_until_a_rotation_wraps_it(server):
    with_vault = dict(server.settings)
    unset_vault(server)
    server.start()
    async with befriended(server.url) as pair:
        plain = key_text(server)
        server.stop()

        server.settings = with_vault | {"PORT": server.settings["PORT"]}
        assert "run `botsocial rotate-key`" in server.refusal_to_start()
        assert key_text(server) == plain

        server.run("rotate-key", "--discard-old")
        assert key_text(server).startswith("vault:v1:")
        assert server.files_holding(plain) == []
        server.start()
        await pair.check_a_line_arrives()


async def test_vault_may_rotate_its_key_and_retire_the_old_version(vault, server, pair):
    vault.write(f"transit/keys/{KEY}/rotate")
    server.stop()
    server.start()
    await pair.check_a_line_arrives()

    server.stop()
    server.run("rotate-key", "--discard-old")
    assert key_text(server).startswith("vault:v2:")
    vault.write(f"transit/keys/{KEY}/config", min_decryption_version=2)
    server.start()
    await pair.check_a_line_arrives()


async def test_after_leaving_vault_the_server_starts_without_it(vault, server, pair):
    server.stop()
    server.run("rotate-key", "--discard-old", "--leave-vault")
    assert re.fullmatch("[0-9a-f]{64}", key_text(server))

    vault.close()
    unset_vault(server)
    server.start()
    await pair.check_a_line_arrives()


async def test_a_backup_holds_the_wrapped_key_and_is_restored_only_with_vault(server, pair):
    backup, wrapped = server.folder / "backup", key_text(server)
    server.run("backup", str(backup))
    assert (backup / "kms.key").read_text().strip() == wrapped
    server.stop()
    shutil.rmtree(server.data)

    with_vault = dict(server.settings)
    unset_vault(server)
    assert "wrapped by Vault" in server.run("restore", str(backup), status=1)

    server.settings = with_vault
    server.run("restore", str(backup))
    assert key_text(server) == wrapped
    server.start()
    await pair.check_a_line_arrives()
