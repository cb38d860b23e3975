"""Data moves between SQLite and PostgreSQL, and never over other data."""

import pytest

from .belongings import Belongings
from .site import start


@pytest.fixture
def lone(site):
    """A running server on SQLite."""
    server = site.node({})
    server.start()
    return server


def test_migrate_moves_everything(site, lone):
    belongings, database = Belongings(lone), site.empty_database()
    lone.settings |= database
    assert "another server" in lone.run("migrate", status=1)
    assert lone.stop() == 0
    assert "migrate" in lone.run("serve", status=1)

    assert "is whole" in lone.run("migrate")
    assert not (lone.data / "botsocial.db").exists()
    assert len(list(lone.data.glob("replaced-*/botsocial.db"))) == 1
    newcomer = site.node(database)
    start([lone, newcomer])
    belongings.check(newcomer)


def test_migrate_and_restore_refuse_a_database_in_use(site, lone, tmp_path):
    ours, [node] = Belongings(lone), site.cluster(1)
    theirs = Belongings(node)
    lone.run("backup", tmp_path / "backup")
    assert (lone.stop(), node.stop()) == (0, 0)

    own_settings = lone.settings
    lone.settings = own_settings | {
        name: node.settings[name] for name in ("DATABASE_URL", "NATS_URL")
    }
    assert "empty" in lone.run("migrate", status=1)
    assert "empty" in node.run("restore", tmp_path / "backup", status=1)

    lone.settings = own_settings
    start([lone, node])
    ours.check(lone)
    theirs.check(node)


def test_a_clusters_backup_restores_to_postgres_and_to_sqlite(site, tmp_path):
    nodes = site.cluster(2)
    belongings = Belongings(nodes[0])
    nodes[1].run("backup", tmp_path / "backup")
    belongings.ada.send(nodes[0], belongings.ben, "This comes after the backup.")
    for settings in (site.empty_database(), {}):
        copy = site.node(settings)
        copy.run("restore", tmp_path / "backup")
        copy.start()
        belongings.check(copy)


def test_a_lone_servers_backup_restores_to_postgres(site, lone, tmp_path):
    belongings, database = Belongings(lone), site.empty_database()
    lone.run("backup", tmp_path / "backup")
    site.node(database).run("restore", tmp_path / "backup")
    node = site.node(database)
    node.start()
    belongings.check(node)


def test_rotate_key_refuses_while_a_node_runs(site):
    running, stopped = site.cluster(2)
    belongings = Belongings(running)
    assert stopped.stop() == 0
    assert "node" in stopped.run("rotate-key", "--discard-old", status=1)
    stopped.start()
    belongings.check(stopped)
