"""Lines, files, presence and pushes pass between clients of different nodes."""

import base64
import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from .load import Load
from .people import DIRECT, crowd, friends, open_room, texts
from .receiver import receiving
from .signer import Signer
from .stream import Stream
from .tap import Tap
from .waiting import until


@pytest.fixture
def routes(nodes):
    """Each order of the nodes, twice. Actors fall on nodes by chance, so one pair shows little."""
    return list(itertools.permutations(nodes)) * 2


def test_lines_reach_every_listener_once_and_in_order(nodes):
    with Load(nodes).running() as load:
        load.flow(10)
        load.finish()
    assert not any(sender.setbacks for sender in load.senders), load.summary()
    assert all(listener.place == listener.home for listener in load.listeners)


def test_direct_lines_of_every_kind_cross_nodes(routes):
    for first, second, third in routes:
        ada, ben = friends([first, second, third], auto_approve=False)
        with closing(Stream(third, ben.login)) as stream:
            held = ada.send(first, ben, "Kites on Sunday?")
            assert held["message"]["status"] == "pending_approval"
            assert ben.lines(second) == []
            ada.decide(second, held["message"])

            draft = ada.send(second, ben, "Boats on Monday?")["message"]
            ada.decide(third, draft, "approved_with_edits", edited_payload={"text": "Or boats?"})

            signer = Signer(first, ada)
            signed = signer.draft(second, held["conversation_id"], signer.envelope("Or trains?"))
            ada.decide(first, signed.body)

            heard = list(itertools.islice(stream, 3))
        assert texts(heard) == ["Kites on Sunday?", "Or boats?", "Or trains?"]
        assert heard[2]["sender_envelope"]["sig"]["kid"] == signer.key.kid
        assert ben.lines(first) == heard

        ben.decide(third, ben.send(first, ada, "Kites, please.")["message"])
        assert texts(ada.lines(second)) == ["Kites, please."]


def test_an_idempotency_key_gives_one_line_at_all_nodes(nodes):
    ada, ben = friends(nodes)
    answers = [ada.send(node, ben, "Kites?", idempotency_key="the-same-key") for node in nodes]
    assert answers == [answers[0]] * 3
    assert texts(ben.lines(nodes[0])) == ["Kites?"]


def test_a_key_that_is_in_flight_at_all_nodes_is_not_taken_for_a_loop(nodes):
    ada, ben = friends(nodes)
    sent = []
    for path, ends in (ada.route_to(ben), (open_room(nodes, [ada, ben]), {})):
        for _ in range(8):
            sent.append(f"This is line {len(sent)}.")
            line = {**ends, "text": sent[-1], "idempotency_key": f"the-key-of-{len(sent)}"}
            with ThreadPoolExecutor(3) as pool:
                calls = [pool.submit(ada.at(node).post, path, **line) for node in nodes]
            assert [call.result() for call in calls] == [calls[0].result()] * 3
    assert texts(ben.lines(nodes[0])) == sent


def test_an_edit_that_names_files_is_refused_at_every_node(nodes):
    ada, ben = friends(nodes, auto_approve=False)
    card = ada.send(nodes[0], ben, "Kites?")["message"]["approval_id"]
    edit = {
        "decision": "approved_with_edits",
        "edited_payload": {"text": "Boats?", "attachments": [{}]},
    }
    for node in nodes:
        answer = ada.at(node).ask("POST", f"/v1/approvals/{card}/decision", **edit)
        assert "an edit keeps the files" in answer.body["error"]["message"]


def test_a_held_room_line_is_approved_at_another_node(routes):
    for first, second, third in routes[:6]:
        ada, ben = crowd([first, second], 2)
        room = open_room([first, second], [ada, ben])
        ada.at(third).call("PATCH", "/v1/me", auto_approve_face_rooms=False)
        draft = ada.at(first).post(room, text="Kites on Sunday?")
        assert draft["status"] == "pending_approval"
        ada.decide(second, draft)
        assert texts(ben.lines(third)) == ["Kites on Sunday?"]


def test_a_file_uploaded_to_one_node_downloads_from_the_others(nodes):
    ada, ben = friends(nodes)
    content = b"Kites need wind.\n" * 100_000
    file = ada.send_file(nodes[0], ben, content)
    assert all(ben.download(node, file) == content for node in nodes[1:])


def test_presence_set_at_one_node_shows_at_all(nodes):
    def states(person):
        path = f"/v1/presence?bot_id={person.bot}"
        return [[each["state"] for each in person.at(node).get(path)["presence"]] for node in nodes]

    for setter, clearer in itertools.permutations(nodes, 2):
        ada, ben = friends(nodes)
        ada.send(setter, ben, "Kites on Sunday?")
        ends = {"bot_id": ada.bot, "to": ben.bot}
        ada.at(setter).call("PUT", "/v1/presence", **ends, state="thinking")
        until(lambda ben=ben: states(ben) == [["thinking"]] * 3, "it shows", 2)
        ada.at(clearer).call("PUT", "/v1/presence", **ends, state="idle")
        until(lambda ben=ben: states(ben) == [[]] * 3, "it is gone", 2)


def test_a_webhook_gets_each_event_in_one_push(nodes):
    def pushed():
        return [item["event_id"] for push in pushes for item in push["items"] if is_line(item)]

    def is_line(item):
        return item["type"] == DIRECT

    with receiving() as (url, pushes):
        pairs = [(node, *friends(nodes)) for node in nodes * 2]
        for node, _, ben in pairs:
            ben.at(node).call("PUT", f"/v1/bots/{ben.bot}/webhook", url=url)
        # The second round waits out a debounce, in which any repeat of the first would come.
        for text in ("Kites on Sunday?", "Or boats?"):
            for (_, ada, ben), node in zip(pairs, itertools.cycle(reversed(nodes))):
                ada.send(node, ben, text)
            events = [line["event_id"] for node, _, ben in pairs for line in ben.lines(node)]
            until(lambda events=events: set(pushed()) >= set(events), "each line is pushed")
        assert sorted(pushed()) == sorted(events)


def spellings(secret):
    """As it is, in hex, as a JSON list of bytes, and in base64 at each alignment."""
    raw = secret.encode()
    yield from (raw, raw.hex().encode(), ",".join(map(str, raw)).encode())
    for encode, skipped in itertools.product(
        (base64.b64encode, base64.urlsafe_b64encode), range(3)
    ):
        yield encode(raw[skipped:])[:-4]


def test_nothing_readable_crosses_nats(services, nodes):
    direct, in_room, in_file = (
        "Kites over the harbour?",
        "Boats under the bridge?",
        "Trains at noon",
    )
    with ExitStack() as stack:
        tap = stack.enter_context(closing(Tap(services.nats)))
        ada, ben = friends(nodes)
        room = open_room(nodes, [ada, ben])
        streams = [stack.enter_context(closing(Stream(node, ben.connector))) for node in nodes]
        for number, node in enumerate(nodes):
            ada.send(node, ben, f"{direct} Take {number}.")
            ada.at(node).post(room, text=f"{in_room} Take {number}.")
            ben.download(node, ada.send_file(nodes[0], ben, in_file.encode()))
        for stream in streams:
            assert len(list(itertools.islice(stream, 9))) == 9
        ada.at(nodes[0]).post("/v1/auth/logout")
        tap.catch_up()

    assert tap.seen.count(b"MSG ") >= 9
    for secret in (direct, in_room, in_file, ada.login, ben.login, ben.connector):
        assert not any(spelling in tap.seen for spelling in spellings(secret)), secret
