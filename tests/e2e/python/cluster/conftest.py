from collections.abc import Iterator

import pytest

pytest.register_assert_rewrite("cluster.belongings", "cluster.load", "cluster.people")

from .node import Node  # noqa: E402
from .services import Services, services  # noqa: E402
from .site import Site  # noqa: E402


@pytest.fixture(scope="session", name="services")
def durable_services() -> Iterator[Services]:
    with services() as both:
        yield both


@pytest.fixture
def site(services: Services, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Site]:
    """For a test that starts its own servers, and may stop the services."""
    # The name is short because a node's admin socket lies below it.
    site = Site(tmp_path_factory.mktemp("site"), services)
    with site:
        yield site
    site.print_logs()
    for service in (services.postgres, services.nats):
        if not service.is_running:
            service.start()


@pytest.fixture(scope="module")
def shared_site(services: Services, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Site]:
    site = Site(tmp_path_factory.mktemp("site"), services)
    with site:
        site.cluster(WEBHOOK_ALLOW_PRIVATE="1", WEBHOOK_DEBOUNCE_SECONDS="1")
        yield site


@pytest.fixture
def nodes(shared_site: Site) -> Iterator[list[Node]]:
    """Three that a module's tests share, with no rate limits."""
    yield shared_site.nodes
    shared_site.print_logs()
