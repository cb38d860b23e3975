"""The requests that Schemathesis generates for a route. They are the same in every run."""

from random import Random

import hypothesis
from hypothesis.errors import Unsatisfiable
from schemathesis import APIOperation, Case, Config, GenerationMode

CONFIG = Config.from_dict(
    {
        "generation": {"with-security-parameters": False},
        # The document says nothing of the methods that a path lacks.
        "phases": {"coverage": {"unexpected-methods": []}},
    }
)


def generate(route: APIOperation, examples: int) -> list[Case]:
    """Up to `examples` each of valid and boundary cases, and half as many invalid ones."""
    cases = fuzzed(route, GenerationMode.POSITIVE, examples) + boundaries(route, examples)
    # Any string is valid in a path. Invalid cases are slow to make, and boundaries have many.
    if route.body or route.query:
        cases += fuzzed(route, GenerationMode.NEGATIVE, (examples + 1) // 2)
    return cases


def fuzzed(route: APIOperation, mode: GenerationMode, examples: int) -> list[Case]:
    cases = []

    @hypothesis.seed(route.label)
    @hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(route.as_strategy(mode))
    def collect(case: Case) -> None:
        cases.append(case)

    try:
        collect()
    except Unsatisfiable:
        # A query of optional strings, or a body of any bytes, cannot be invalid.
        if mode is GenerationMode.POSITIVE:
            raise
    return cases


def boundaries(route: APIOperation, examples: int) -> list[Case]:
    schema = route.schema
    cases = list(
        schema.iter_coverage_cases(
            route, generation_modes=list(GenerationMode), generation_config=schema.config.generation
        )
    )
    return Random(route.label).sample(cases, min(examples, len(cases)))
