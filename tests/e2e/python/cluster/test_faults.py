"""Under load, no fault loses or repeats a line, and service soon returns.

A fault returns the seconds until every sender was served again, and for how long it kept a
service down.
"""

import signal
import time

import pytest

from .load import Load
from .waiting import until

RECOVERY_SECONDS = 10
FREEZE_SECONDS = 7


def kill_a_node(services, nodes, load):
    nodes[0].kill()
    recovery = load.served(time.monotonic())
    nodes[0].start()
    return recovery, 0


def freeze_a_node(services, nodes, load):
    """It stays frozen until the others have taken over, even if that takes longer."""
    nodes[0].send(signal.SIGSTOP)
    frozen = time.monotonic()
    recovery = load.served(frozen)
    time.sleep(max(0, frozen + FREEZE_SECONDS - time.monotonic()))
    nodes[0].send(signal.SIGCONT)
    return recovery, 0


def restart(service, nodes, load):
    gone = time.monotonic()
    service.kill()
    until_all_have_noticed(nodes)
    service.start()
    back = time.monotonic()
    return load.served(back), back - gone


def until_all_have_noticed(nodes):
    until(lambda: not any(node.is_ready() for node in nodes), "no node is ready")


def restart_nats(services, nodes, load):
    return restart(services.nats, nodes, load)


def restart_postgres(services, nodes, load):
    return restart(services.postgres, nodes, load)


def restart_each_node(services, nodes, load):
    recoveries = []
    for node in nodes:
        told = time.monotonic()
        assert node.stop() == 0
        recoveries.append(load.served(told))
        node.start()
        load.flow(2)
    return max(recoveries), 0


FAULTS = [kill_a_node, freeze_a_node, restart_nats, restart_postgres, restart_each_node]


@pytest.mark.parametrize("fault", FAULTS)
def test_service_returns_and_every_line_arrives_once(site, fault, capsys):
    nodes = site.cluster()
    with Load(nodes).running() as load:
        recovery, downtime = fault(site.services, nodes, load)
        load.flow(10)
        with capsys.disabled():
            print(f"\n{fault.__name__}: served again after {recovery:.1f} s; {load.summary()}")
        load.finish()
    assert recovery < RECOVERY_SECONDS
    assert load.longest_wait() < downtime + RECOVERY_SECONDS
    assert "is whole" in nodes[1].run("audit", "verify")
    assert "nodes running: 3" in nodes[2].run("doctor")
    for node, listener in zip(nodes, load.listeners, strict=False):
        assert listener.person.at(node).get("/v1/audit-events?limit=1")["chain"]["ok"]
