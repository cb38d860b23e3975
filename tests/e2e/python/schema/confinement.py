"""Keeps generated input from making the server call any host but the suite's own listener.

The server calls the HTTP URLs that it is given as webhooks, calendars and OAuth client ids. An
invite link makes it call only a listed server, and the listener is the only one listed.
"""

import json
import re
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode


def confine(value: Any, listener: str, name: str = "") -> Any:
    """The value, with each text that is or should be a URL made a path on `listener`."""
    if isinstance(value, dict):
        return {key: confine(each, listener, str(key)) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [confine(each, listener, name) for each in value]
    if isinstance(value, bytes):
        return (
            json.dumps(confine(json.loads(value), listener)).encode() if is_json(value) else value
        )
    if isinstance(value, str) and value and (name.endswith("url") or has_http_scheme(value)):
        return f"{listener}/{quote(value, safe='', errors='replace')}"
    # An OAuth request is a query in a string, where escapes can hide a URL.
    if isinstance(value, str) and has_http_scheme(unquote(value)):
        pairs = [(key, confine(each, listener)) for key, each in parse_qsl(value)]
        return urlencode(pairs, errors="replace")
    return value


def has_http_scheme(text: str) -> bool:
    """A URL parser drops tabs and line breaks, and needs no slashes before the host."""
    return bool(re.search("https?:", re.sub("[\t\r\n]", "", text), re.IGNORECASE))


def is_json(content: bytes) -> bool:
    try:
        json.loads(content)
    except ValueError:
        return False
    return True
