import ssl
from pathlib import Path

import httpcore2
import pytest

from certificates import Authority, Certificate


@pytest.fixture(scope="session")
def authority(tmp_path_factory: pytest.TempPathFactory) -> Authority:
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture
def certificate(
    authority: Authority, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> Certificate:
    """One that this process's clients trust."""
    monkeypatch.setenv("SSL_CERT_FILE", str(authority.own.chain))
    # A client that ignores the environment's proxies would ignore that variable too.
    monkeypatch.setattr(httpcore2, "default_ssl_context", lambda **_: ssl.create_default_context())
    return authority.issue(tmp_path)
