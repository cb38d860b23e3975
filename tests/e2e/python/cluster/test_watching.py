"""What `doctor` and `/readyz` say of a cluster."""

import pytest

from .people import friends, texts
from .waiting import until


def test_doctor_counts_the_nodes(site):
    nodes = site.cluster()
    report = nodes[0].run("doctor").splitlines()
    assert {"ok    cluster: nodes running: 3", "ok    NATS: reached"} <= set(report)
    assert nodes[2].stop() == 0
    assert "ok    cluster: nodes running: 2" in nodes[2].run("doctor").splitlines()


@pytest.mark.parametrize(("name", "finding"), [("nats", "FAIL  NATS"), ("postgres", "FAIL  data")])
def test_no_node_is_ready_while_a_service_is_down(site, name, finding):
    nodes, service = site.cluster(2), getattr(site.services, name)
    ada, ben = friends(nodes)
    service.stop()
    until(lambda: [node.readiness() for node in nodes] == [503, 503], "no node is ready", 10)
    assert all(node.client().ask("GET", "/healthz").status == 200 for node in nodes)
    assert finding in nodes[0].run("doctor", status=1)

    service.start()
    until(lambda: [node.readiness() for node in nodes] == [200, 200], "both are ready", 10)
    ada.send(nodes[0], ben, "Kites on Sunday?")
    assert texts(ben.lines(nodes[1])) == ["Kites on Sunday?"]
