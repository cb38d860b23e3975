"""A node that was frozen while much changed does no harm when it wakes."""

import signal

from .people import PASSWORD, Person, friends, texts
from .waiting import until


def test_one_that_has_missed_commits_believes_nothing_that_it_had_cached(site):
    sleeper, other = site.cluster(2)
    ada, ben = friends([sleeper, other])
    ada.at(sleeper).get("/v1/me")
    sleeper.send(signal.SIGSTOP)
    url, holders = other.settings["DATABASE_URL"], "SELECT count(DISTINCT node) FROM leases"
    until(lambda: site.services.postgres.sql(holders, url) == "1", "its leases have moved")
    ada.send(other, ben, "Kites?")
    ada.at(other).post("/v1/auth/logout")
    Person.onboard(other)
    # NATS has kept nothing for it, and the log of commits has been tidied.
    site.services.nats.kill()
    tidy = "DELETE FROM commits WHERE number < (SELECT last_commit FROM head)"
    site.services.postgres.sql(tidy, url)

    sleeper.send(signal.SIGCONT)
    assert ada.at(sleeper).ask("GET", "/v1/me").status == 401
    assert texts(ben.lines(sleeper)) == ["Kites?"]


def test_one_that_slept_through_a_rotation_seals_nothing_with_the_old_key(site):
    sleeper, other = site.cluster(2)
    assert other.stop() == 0
    sleeper.send(signal.SIGSTOP)
    until(lambda: "nodes running: 0" in other.run("doctor"), "its lease has run out")
    other.run("rotate-key")
    del other.settings["BOTSOCIAL_KMS_KEY"]
    other.start()

    sleeper.send(signal.SIGCONT)
    joined = sleeper.client().ask("POST", "/v1/onboard", username="late", password=PASSWORD)
    assert (joined.status, sleeper.readiness()) == (503, 503)
    until(lambda: "nodes running: 2" in other.run("doctor"), "it has signed in again")
    for number in range(4):
        ada, ben = friends([other])
        assert ada.send(other, ben, f"Line {number}")["message"]["status"] == "delivered"
