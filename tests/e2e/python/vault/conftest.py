from collections.abc import AsyncIterator, Iterator
from pathlib import Path

import pytest

from dev_vault import Vault
from operated import Operated
from pair import Pair, befriended


@pytest.fixture
def vault(tmp_path: Path) -> Iterator[Vault]:
    with Vault(tmp_path) as vault:
        yield vault
    assert not (tmp_path / ".vault-token").exists()


@pytest.fixture
def server(tmp_path: Path, vault: Vault) -> Iterator[Operated]:
    """It has yet to start. Its token may only encrypt and decrypt, and must leave no trace."""
    server = Operated(tmp_path, LOG="1", **vault.settings())
    first_token = server.settings["BOTSOCIAL_VAULT_TOKEN"]
    try:
        yield server
        if server.is_running:
            server.stop()
    finally:
        server.close()
    for token in {first_token, server.settings.get("BOTSOCIAL_VAULT_TOKEN", first_token)}:
        assert token not in server.printed
        assert server.files_holding(token) == []


@pytest.fixture
async def pair(server: Operated) -> AsyncIterator[Pair]:
    """Friends on that server, which is now running."""
    server.start()
    async with befriended(server.url) as pair:
        yield pair
