"""The server speaks HTTPS itself, from certificate files."""

import signal
import socket
import ssl
from urllib.parse import urlsplit

import httpx2
import pytest

from operated import Operated
from pair import befriended
from stream import bens_stream

pytestmark = pytest.mark.anyio


@pytest.fixture
def server(tmp_path, certificate):
    with Operated(tmp_path, **certificate.settings) as server:
        yield server


def connect(server):
    return socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=15)


def presented(server):
    context = ssl.create_default_context()
    with context.wrap_socket(connect(server), server_hostname="127.0.0.1") as connection:
        return connection.getpeercert(binary_form=True)


async def test_requests_and_streams_go_over_tls_and_links_say_https(server):
    assert server.url.startswith("https://")
    async with befriended(server.url) as pair, bens_stream(pair) as stream:
        await stream.check_a_line_arrives()
        assert (await pair.ada.call("create_invite"))["url"].startswith(f"{server.url}/i/")


def test_plain_http_gets_no_answer(server):
    with pytest.raises((httpx2.RemoteProtocolError, httpx2.ReadError)):
        httpx2.get(f"{server.url.replace('https:', 'http:')}/healthz", trust_env=False)


async def test_sighup_brings_in_a_renewed_certificate_and_streams_stay_open(
    server, authority, certificate
):
    async with befriended(server.url) as pair, bens_stream(pair) as stream:
        old, renewed = certificate.der(), authority.issue(server.folder).der()
        assert presented(server) == old

        server.process.send_signal(signal.SIGHUP)
        server.logged("the certificate was read again")
        assert presented(server) == renewed
        await stream.check_a_line_arrives()


def test_sighup_keeps_the_old_certificate_until_the_files_are_good(server, authority, certificate):
    old, whole = certificate.der(), certificate.chain.read_text()
    authority.issue(server.folder)
    renewed = certificate.chain.read_text()

    for bad in ["", "not a certificate", renewed[: len(renewed) // 2], whole]:
        certificate.chain.write_text(bad)
        server.process.send_signal(signal.SIGHUP)
        assert "tls_cert_file" in server.logged("the old certificate stays")
        assert presented(server) == old

    certificate.chain.write_text(renewed)
    server.process.send_signal(signal.SIGHUP)
    server.logged("the certificate was read again")
    assert presented(server) == certificate.der()


def test_the_key_of_another_certificate_stops_the_start(tmp_path, authority, certificate):
    certificate.key = authority.own.key
    refusal = Operated(tmp_path, **certificate.settings).refusal_to_start()
    assert f"tls_cert_file: {certificate.chain}" in refusal
    assert str(certificate.key) in refusal


@pytest.mark.parametrize("setting", ["tls_cert_file", "tls_key_file"])
def test_a_file_that_is_missing_or_not_set_stops_the_start(tmp_path, certificate, setting):
    server, variable = Operated(tmp_path, **certificate.settings), f"BOTSOCIAL_{setting.upper()}"
    server.settings[variable] = "absent.pem"
    refusal = server.refusal_to_start()
    assert refusal.startswith(f"error: {setting}: ")
    assert "absent.pem" in refusal

    del server.settings[variable]
    assert setting in server.refusal_to_start()
    assert not server.data.exists()


def test_a_client_that_never_finishes_its_handshake_is_cut_off(server, certificate):
    hello = ssl.MemoryBIO()
    client = ssl.create_default_context().wrap_bio(ssl.MemoryBIO(), hello, False, "127.0.0.1")
    with pytest.raises(ssl.SSLWantReadError):
        client.do_handshake()

    with connect(server) as silent, connect(server) as halfway:
        halfway.sendall(hello.read())
        assert presented(server) == certificate.der()
        assert silent.recv(1) == b""
        with halfway.makefile("rb") as until_closed:
            assert until_closed.read(), "the server began its half"
