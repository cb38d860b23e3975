import json
from urllib.parse import parse_qs, urlsplit

import pytest

from .confinement import confine

LISTENER = "http://127.0.0.1:1"


@pytest.mark.parametrize("url", ["https://a.invalid", " HTTP:a.invalid", "ht\ttp:\\\\a.invalid"])
def test_a_url_in_any_place_leads_to_the_listener(url: str) -> None:
    confined = [
        confine({"payload": {"any": [url]}}, LISTENER)["payload"]["any"][0],
        confine([url], LISTENER)[0],
        json.loads(confine(json.dumps({"any": url}).encode(), LISTENER))["any"],
    ]
    assert {urlsplit(each).netloc for each in confined} == {"127.0.0.1:1"}


def test_any_text_in_a_url_field_leads_to_the_listener() -> None:
    confined = confine({"webhook_url": "@a.invalid", "label": "@a.invalid"}, LISTENER)
    assert confined == {"webhook_url": f"{LISTENER}/%40a.invalid", "label": "@a.invalid"}


def test_a_url_escaped_in_a_query_leads_to_the_listener() -> None:
    query = confine({"query": "client_id=%68ttps%3A%2F%2Fa.invalid%2Fc&state=1"}, LISTENER)["query"]
    assert [urlsplit(each).netloc for each in parse_qs(query)["client_id"]] == ["127.0.0.1:1"]
