"""botsocial.env.example, as it is and with its settings switched on."""

import re
from pathlib import Path

import httpx2

from assistant import bearer
from operated import Operated

EXAMPLE = (Path(__file__).parents[4] / "botsocial.env.example").read_text()
SETTINGS = dict(re.findall(r"^#?(\w+)=(.*)$", EXAMPLE, re.MULTILINE))


def switched_on(**values):
    """The example with every setting in force, and these values in place of its own."""
    assert values.keys() <= SETTINGS.keys()
    lines = {**SETTINGS, **values}
    return re.sub(r"(?m)^#?(\w+)=.*$", lambda line: f"{line[1]}={lines[line[1]]}", EXAMPLE)


def test_it_names_only_real_settings(tmp_path):
    real = re.findall(r"^# Variable: (\w+)$", Operated(tmp_path).run("config"), re.MULTILINE)
    assert SETTINGS
    assert SETTINGS.keys() <= set(real)


def test_it_has_only_lines_that_dotenv_systemd_and_docker_read_alike():
    for line in EXAMPLE.splitlines():
        assert re.fullmatch(r"|# .*[^\\]|#?[A-Z_]+=[\w./:,-]*", line)


def test_as_it_is_it_changes_nothing(tmp_path):
    (tmp_path / "botsocial.env").write_text(EXAMPLE)
    with Operated(tmp_path) as server:
        joined = httpx2.post(f"{server.url}/v1/onboard", json={"username": "ada"}, trust_env=False)
    assert joined.json()["connector"]["mcp_url"] == f"{server.url}/mcp"


def test_switched_on_it_sets_up_the_server_and_its_commands(tmp_path, certificate):
    token, file = "a-token-for-the-metrics", tmp_path / "settings.env"
    own = {"HOST": "127.0.0.1", "PORT": "0", "DATA_DIR": str(tmp_path / "state")}
    file.write_text(
        switched_on(
            **own, **certificate.settings, BOTSOCIAL_METRICS_TOKEN=token, BOTSOCIAL_VAULT_URL=""
        )
    )
    server = Operated(tmp_path)
    server.settings = {"BOTSOCIAL_ENV_FILE": str(file)}

    with server, httpx2.Client(base_url=server.url, trust_env=False) as http:
        assert server.url.startswith("https://")
        http.get("/metrics", headers=bearer(token)).raise_for_status()
        server.logged('"route":"/metrics"')

        assert http.post("/v1/onboard", json={"username": "ada"}).status_code == 403
        code = re.search(r"code is (\S+)", server.run("admin", "make-code"))[1]
        joined = http.post("/v1/onboard", json={"username": "ada", "signup_code": code})
        assert joined.json()["connector"]["mcp_url"] == f"{SETTINGS['PUBLIC_BASE_URL']}/mcp"
        assert f"data: {own['DATA_DIR']}" in server.run("doctor")


def test_its_vault_url_is_valid_and_wants_a_token(tmp_path, certificate):
    (tmp_path / "botsocial.env").write_text(switched_on(**certificate.settings))
    assert "set vault_token" in Operated(tmp_path).refusal_to_start()
