"""A rate limit is one limit, whichever nodes the requests go to."""

import itertools
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from .people import Person, crowd, log_in

DRAFTS, FAILED_LOGINS, ROOM_ATTEMPTS = 10, 5, 4


@pytest.fixture
def nodes(site):
    return site.cluster(
        limited=True,
        BOTSOCIAL_DRAFTS_PER_BOT_PER_HOUR=str(DRAFTS),
        BOTSOCIAL_AUTH_RATE_LIMIT_PER_ACCOUNT=str(FAILED_LOGINS),
        BOTSOCIAL_FACE_ROOM_ATTEMPTS_PER_ACCOUNT=str(ROOM_ATTEMPTS),
        BOTSOCIAL_PASSWORD_MEMORY_KIB="8",
    )


def statuses_at_once(nodes, count, request):
    """Makes that many numbered requests, spread over the nodes."""
    with ThreadPoolExecutor(count) as pool:
        answers = pool.map(request, range(count), itertools.cycle(nodes))
    return Counter(answer.status for answer in answers)


def test_changes_of_an_owner(site):
    nodes = site.cluster(BOTSOCIAL_CHANGES_PER_OWNER_PER_HOUR="20")
    ada = Person.onboard(nodes[0])

    def change(number, node):
        return ada.at(node).ask("PATCH", "/v1/me", display_name=f"Ada {number}")

    assert statuses_at_once(nodes, 30, change) == {200: 20, 429: 10}


def test_drafts_of_a_bot(nodes):
    ada, *peers = crowd(nodes, 5)
    for peer in peers:
        ada.befriend(nodes[0], peer)

    def draft(number, node):
        path, ends = ada.route_to(peers[number % len(peers)])
        return ada.at(node).ask("POST", path, **ends, text=f"This is line {number}.")

    assert statuses_at_once(nodes, 2 * DRAFTS, draft) == {202: DRAFTS, 429: DRAFTS}
    assert sum(len(peer.lines(nodes[0])) for peer in peers) == DRAFTS


def test_failed_logins(nodes):
    ada = Person.onboard(nodes[0])

    def mistype(_, node):
        return log_in(node, ada.username, "a mistyped password")

    assert statuses_at_once(nodes, 12, mistype) == {401: FAILED_LOGINS, 429: 12 - FAILED_LOGINS}
    assert [log_in(node, ada.username).status for node in nodes] == [429] * 3


def test_tries_at_entering_a_room(nodes):
    ada, ben = crowd(nodes, 2)
    ben.at(nodes[0]).post("/v1/face-rooms/join", code="482913")

    def enter(_, node):
        return ada.at(node).ask("POST", "/v1/face-rooms/join-invite", ticket="mistyped")

    assert statuses_at_once(nodes, 9, enter) == {404: ROOM_ATTEMPTS, 429: 9 - ROOM_ATTEMPTS}
    for node in nodes:
        assert ada.at(node).ask("POST", "/v1/face-rooms/join", code="482913").status == 429
