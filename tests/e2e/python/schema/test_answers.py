import asyncio
import os
from pathlib import Path

import hypothesis.configuration
import pytest
import requests
import schemathesis

from operations.bench import Bench, connected
from operations.outside import Outside

from .cases import CONFIG, generate
from .client import GIVE_UP_SECONDS, Client, Tally
from .trial import Trial

EXAMPLES = int(os.environ.get("SCHEMA_EXAMPLES") or 4)
SECONDS_PER_ROUTE = 60 + EXAMPLES
LEAST_SHARE_SUCCEEDING = 0.97


async def try_every_route(folder: Path, session: requests.Session) -> Tally:
    async with Outside.listening() as outside:
        bench = Bench(os.environ["BOTSOCIAL_BIN"], folder, outside)
        async with bench.empty_server() as server:
            client = Client(f"http://127.0.0.1:{server.port}", session)
            document = session.get(f"{client.url}/openapi.json", timeout=GIVE_UP_SECONDS).json()
            schema = schemathesis.openapi.from_dict(document, config=CONFIG)
            for route in (schema[path][method] for path in schema for method in schema[path]):
                cases = generate(route, EXAMPLES)
                async with asyncio.timeout(SECONDS_PER_ROUTE), connected(server) as api:
                    await Trial(route, bench, api, client).run(cases)
            return client.tally


@pytest.fixture(scope="module")
def tally(tmp_path_factory: pytest.TempPathFactory) -> Tally:
    folder = tmp_path_factory.mktemp("schema")
    hypothesis.configuration.set_hypothesis_home_dir(folder / "hypothesis")
    with requests.Session() as session:
        session.trust_env = False
        return asyncio.run(try_every_route(folder, session))


def test_no_answer_is_a_server_error_or_departs_from_the_schema(tally: Tally) -> None:
    reports = [f"== {route}: {report}" for (route, _), report in tally.faults.items()]
    if reports:
        pytest.fail("\n".join(dict.fromkeys(reports)), pytrace=False)


def test_nearly_every_operation_succeeds(tally: Tally, capsys: pytest.CaptureFixture[str]) -> None:
    with capsys.disabled():
        print(f"\n{tally}")
    assert 1 - len(tally.never_succeeded) / len(tally.statuses) >= LEAST_SHARE_SUCCEEDING
