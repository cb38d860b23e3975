"""Whatever is wrong with Vault, the server says so, does not start, and makes no key."""

import pytest

from dev_vault import KEY
from pair import befriended

pytestmark = pytest.mark.anyio


def wrong_token(vault, server):
    server.settings["BOTSOCIAL_VAULT_TOKEN"] = "not-a-token-of-this-vault"
    return "permission denied"


def token_that_only_encrypts(vault, server):
    server.settings["BOTSOCIAL_VAULT_TOKEN"] = vault.token(verbs=("encrypt",))
    return f"decrypt/{KEY}: 403"


def sealed(vault, server):
    vault.write("sys/seal")
    return "Vault is sealed"


def stopped(vault, server):
    vault.close()
    return "Connection refused"


def missing_transit_key(vault, server):
    server.settings["BOTSOCIAL_VAULT_KEY"] = "absent"
    server.settings["BOTSOCIAL_VAULT_TOKEN"] = vault.token("absent")
    # To encrypt with a key that is not there is to create it, which the policy does not allow.
    return "encryption key not found" if key_files(server) else "encrypt/absent: 403"


FAULTS = [wrong_token, token_that_only_encrypts, sealed, stopped, missing_transit_key]


def key_files(server):
    return {path.name: path.read_text() for path in server.data.glob("kms.key*")}


def check_refusal(vault, server, fault):
    keys, reason = key_files(server), fault(vault, server)
    refusal = server.refusal_to_start()
    assert f"Vault: {vault.url}/v1/transit/" in refusal
    assert reason in refusal
    assert key_files(server) == keys


@pytest.mark.parametrize("fault", FAULTS)
def test_a_first_start_is_refused(vault, server, fault):
    check_refusal(vault, server, fault)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_restart_is_refused(vault, server, fault):
    server.start()
    server.stop()
    check_refusal(vault, server, fault)


def test_a_wrapped_key_is_refused_without_the_settings(server):
    server.start()
    server.stop()
    keys = key_files(server)
    del server.settings["BOTSOCIAL_VAULT_URL"]
    assert "set vault_url" in server.refusal_to_start()
    assert key_files(server) == keys


async def test_refused_starts_leave_nothing_in_the_way_of_later_ones(vault, server):
    check_refusal(vault, server, sealed)
    vault.write("sys/unseal", key=vault.unseal_key)
    server.start()
    async with befriended(server.url) as pair:
        server.stop()
        check_refusal(vault, server, sealed)
        vault.write("sys/unseal", key=vault.unseal_key)
        server.start()
        await pair.check_a_line_arrives()
