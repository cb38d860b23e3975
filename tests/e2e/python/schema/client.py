"""Sends a case, checks the answer, and keeps the count."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import requests
from schemathesis import Case
from schemathesis.checks import not_a_server_error
from schemathesis.errors import FailureGroup
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
    status_code_conformance,
)

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
]
GIVE_UP_SECONDS = 20
LISTEN_SECONDS = 0.25


@dataclass
class Tally:
    statuses: dict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    faults: dict[tuple[str, str], str] = field(default_factory=dict)
    """The first report of each kind of fault on each route."""

    @property
    def never_succeeded(self) -> list[str]:
        return [route for route, seen in self.statuses.items() if not any(map(is_success, seen))]

    def __str__(self) -> str:
        total = sum(self.statuses.values(), Counter())
        routes, never = len(self.statuses), self.never_succeeded
        return (
            f"{routes} operations, {total.total()} answers: {dict(sorted(total.items()))}\n"
            f"{routes - len(never)} gave a 2xx; never: {', '.join(never) or 'none'}"
        )


def is_success(status: int) -> bool:
    return 200 <= status < 300


def may_wait(case: Case) -> bool:
    answers = case.operation.definition.raw["responses"].values()
    is_stream = any("text/event-stream" in answer.get("content", {}) for answer in answers)
    return is_stream or "wait" in case.query


@dataclass
class Client:
    url: str
    session: requests.Session
    tally: Tally = field(default_factory=Tally)

    def send(self, case: Case) -> bool:
        """Whether it succeeded. A stream or a long poll is left after a moment."""
        route, waits = case.operation.label, may_wait(case)
        seen = self.tally.statuses[route]
        timeout = LISTEN_SECONDS if waits else GIVE_UP_SECONDS
        try:
            answer = case.call(self.url, self.session, timeout=timeout, allow_redirects=False)
        except requests.ReadTimeout:
            if waits:
                return False
            raise
        seen[answer.status_code] += 1
        try:
            case.validate_response(answer, checks=CHECKS)
        except FailureGroup as faults:
            for fault in faults.exceptions:
                kind = f"{answer.status_code} {fault.title} {getattr(fault, 'schema_path', '')}"
                self.tally.faults.setdefault((route, kind), faults.message)
        return is_success(answer.status_code)
