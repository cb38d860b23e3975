"""What is ended or spent at one node is so at all of them."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from .people import Person, friends, log_in, texts
from .signer import Signer
from .stream import Stream


def connector(node, person):
    made = person.at(node).post("/v1/connector-tokens")
    path = f"/v1/connector-tokens/{made['token_id']}"
    return made["token"], lambda at: person.at(at).call("DELETE", path)


def login(node, person):
    token = log_in(node, person.username).body["owner_token"]
    return token, lambda at: at.client(token).post("/v1/auth/logout")


def bot_token(node, person):
    def replace(at):
        return person.at(at).post(f"/v1/bots/{person.bot}/token")["bot_token"]

    return replace(node), replace


def statuses(nodes, token, person):
    path = f"/v1/presence?bot_id={person.bot}"
    return [node.client(token).ask("GET", path).status for node in nodes]


@pytest.mark.parametrize("issue", [connector, login, bot_token])
def test_an_ended_token_is_refused_everywhere_at_once(nodes, issue):
    ada = Person.onboard(nodes[0])
    for revoker, *others in list(itertools.permutations(nodes)) * 2:
        token, revoke = issue(others[0], ada)
        with ExitStack() as stack:
            streams = [stack.enter_context(closing(Stream(n, token, timeout=5))) for n in others]
            assert [stream.status for stream in streams] == [200, 200]
            assert statuses(nodes, token, ada) == [200] * 3
            revoke(revoker)
            assert statuses([*others, revoker], token, ada) == [401] * 3
            assert [list(stream) for stream in streams] == [[], []]


def test_a_suspension_by_the_operator_holds_everywhere(nodes):
    ada = Person.onboard(nodes[0])
    assert statuses(nodes, ada.login, ada) == [200] * 3
    nodes[1].run("admin", "suspend", ada.username)
    assert statuses(nodes, ada.login, ada) == [403] * 3
    nodes[2].run("admin", "reinstate", ada.username)
    assert statuses(nodes, ada.login, ada) == [200] * 3


def test_a_confirm_code_works_once_at_another_node(nodes):
    for asked_at, used_at, reused_at in itertools.permutations(nodes):
        ada, ben = friends(nodes, auto_approve=False)
        [friendship] = ada.at(asked_at).get("/v1/relationships")["relationships"]
        change = {"relationship_id": friendship["relationship_id"], "auto_approve_chat": True}

        def turn_on(node, ada=ada, change=change, **code):
            return node.client(ada.connector).tool("set_auto_approve", **change, **code)

        code = turn_on(asked_at)["confirm_code"]
        assert turn_on(used_at, confirm_code=code)["relationship"]["settings"]["auto_approve_chat"]
        assert ada.send(reused_at, ben, "Kites?")["message"]["status"] == "delivered"
        for node in nodes:
            assert turn_on(node, confirm_code=code)["code"] == "invalid_confirm_code"


def test_a_nonce_is_spent_everywhere(nodes):
    ada, ben = friends(nodes)
    chat = ada.send(nodes[0], ben, "Kites on Sunday?")["conversation_id"]
    signer, sent = Signer(nodes[0], ada), ["Kites on Sunday?"]
    for number, (first, *others) in enumerate(itertools.permutations(nodes)):
        sent += [f"This is line {number}, in turn.", f"This is line {number}, in a race."]
        in_turn, raced = map(signer.envelope, sent[-2:])
        assert signer.draft(first, chat, in_turn).status == 202
        assert {signer.draft(node, chat, in_turn).code for node in others} == {"replay_detected"}
        with ThreadPoolExecutor(3) as pool:
            answers = pool.map(signer.draft, nodes, [chat] * 3, [raced] * 3)
        assert sorted(answer.code for answer in answers) == ["", *["replay_detected"] * 2]
    assert texts(ben.lines(nodes[1])) == sent
