"""The server behind config/nginx.conf."""

import base64
import hashlib
import json
import os
import re
from urllib.parse import urlsplit

import anyio
import httpx2
import pytest

from assistant import bearer, body_of, onboard
from nginx import Nginx
from operated import Operated
from pair import befriended
from stream import bens_stream

pytestmark = pytest.mark.anyio

METRICS_TOKEN = "a-token-for-the-metrics"
MIB = 1 << 20


@pytest.fixture
def server(tmp_path):
    with Operated(tmp_path, BOTSOCIAL_METRICS_TOKEN=METRICS_TOKEN, LOG="1") as server:
        yield server


@pytest.fixture
def nginx(server, certificate):
    with Nginx(certificate.chain.parent, server.url) as nginx:
        yield nginx


@pytest.fixture
def visitor(nginx):
    """A client at an address that is not the proxy's."""
    transport = httpx2.HTTPTransport(local_address="127.0.0.7")
    with httpx2.Client(base_url=nginx.url, transport=transport, timeout=30) as client:
        yield client


async def gauge(server, name):
    async with httpx2.AsyncClient(headers=bearer(METRICS_TOKEN), trust_env=False) as http:
        metrics = (await http.get(f"{server.url}/metrics")).raise_for_status().text
    return int(re.search(rf"^botsocial_{name} (\d+)$", metrics, re.MULTILINE)[1])


async def until_listening(server, listeners):
    with anyio.fail_after(10):
        while await gauge(server, "listeners") != listeners:
            pass


async def test_mcp_works_and_links_name_the_proxy(nginx):
    async with befriended(nginx.url) as pair:
        await pair.check_a_line_arrives()
        assert (await pair.ada.call("create_invite"))["url"].startswith(f"{nginx.url}/i/")


async def test_a_stream_gives_each_event_at_once_and_ends_with_its_client(server, nginx):
    async with befriended(nginx.url) as pair:
        async with bens_stream(pair) as stream:
            for _ in range(3):
                await stream.check_a_line_arrives()
        await until_listening(server, 0)


async def test_a_long_poll_waits_for_its_event(server, nginx):
    async with befriended(nginx.url) as pair:
        await pair.ben.call("list_inbox")

        async def send():
            await until_listening(server, 1)
            await pair.send("Kites on Sunday?")

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(send)
            page = await pair.ben.call("list_inbox", wait_seconds=55)
        assert "message.received" in [event["event_type"] for event in page["events"]]


async def test_the_largest_file_passes_in_base64(nginx):
    file = b"%PDF-1.7\n".ljust(MIB) + os.urandom(19 * MIB)
    upload = {"name": "scan.pdf", "content_base64": base64.b64encode(file).decode()}
    async with onboard(nginx.url, "ada") as ada:
        stored = body_of(await ada.as_owner("POST", "/v1/attachments", **upload))
    assert stored["attachment"]["sha256"] == hashlib.sha256(file).hexdigest()


async def test_requests_share_a_connection_to_the_server_that_stays_open(server, visitor):
    for _ in range(5):
        visitor.get("/healthz", headers={"Connection": "close"}).raise_for_status()
    assert await gauge(server, "connections") == 2, "nginx's, and the one that asks"


def test_forged_forwarding_headers_are_not_believed(server, nginx, visitor):
    forged = {"X-Forwarded-For": "203.0.113.9", "X-Forwarded-Proto": "http"}
    joined = body_of(visitor.post("/v1/onboard", json={"username": "ada"}, headers=forged))
    assert joined["connector"]["mcp_url"] == f"{nginx.url}/mcp"
    [account] = json.loads(server.run("admin", "list", "--json"))["accounts"]
    assert account["signed_up_from"] == "127.0.0.7"


@pytest.mark.parametrize("path", ["/metrics", "/%6detrics?x=1"])
def test_metrics_are_not_exposed_even_to_their_token(server, visitor, path):
    direct = httpx2.get(server.url + path, headers=bearer(METRICS_TOKEN), trust_env=False)
    assert direct.status_code == 200
    assert visitor.get(path, headers=bearer(METRICS_TOKEN)).status_code == 404


async def test_the_logs_hold_a_requests_id_and_no_secret(server, nginx, visitor):
    async with onboard(nginx.url, "ada") as ada:
        invite = await ada.call("create_invite")
        link = urlsplit((await ada.call("upload_attachment", name="a.txt"))["upload_url"]).path
    code = invite["url"].rsplit("/", 1)[1]
    visitor.headers["Referer"] = invite["url"]

    page = visitor.get(f"/i/{code}").raise_for_status()
    for path in ["/r/", "/qr/i/", "/v1/invites/", "/v1/face-rooms/invites/", "/setup?code=", "/"]:
        visitor.get(path + code)
    visitor.put(link, content=b"Kites").raise_for_status()
    server.stop()
    assert visitor.get(f"/i/{code}").status_code == 502

    logs, request_id = nginx.stop_and_read_logs(), page.headers["x-request-id"]
    assert re.search(rf"^127\.0\.0\.7 .* GET /i 200 .* {request_id}$", logs, re.MULTILINE)
    assert " GET /i 502 " in logs
    assert request_id in server.printed
    for secret in [code, link.rsplit("/", 1)[1]]:
        assert secret not in logs + server.printed
