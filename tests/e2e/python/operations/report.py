"""The figures as Markdown, and the verdict."""

import statistics
from collections.abc import Iterable

from .coverage import Offer
from .starts import Start
from .texts import Style
from .timing import Case

WORST_RATIO = 2
SLOWEST_START_SECONDS = 2
COLUMNS = [
    "Operation",
    "Door",
    "Text",
    "µs empty",
    "µs large",
    "Ratio",
    "Bytes empty",
    "Bytes large",
]

Ratios = list[tuple[float, str]]


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_head(title: str, columns: list[str] = COLUMNS) -> None:
    print(f"\n## {title}\n")
    print_row(*columns)
    print("|---" * len(columns) + "|")


def print_cases(cases: Iterable[Case]) -> None:
    for case in cases:
        print_row(
            case.operation.name,
            case.door + (", two calls" if case.is_two_step else ""),
            case.style or "",
            f"{case.empty.micros:,.0f}",
            f"{case.large.micros:,.0f}",
            f"{case.ratio:.2f}" + (" (larger answer)" if case.has_larger_answer else ""),
            f"{case.empty.size:,}",
            f"{case.large.size:,}",
        )


def print_starts(starts: list[Start]) -> None:
    print_head("Seconds from a start", ["After", "/healthz", "A login's read", "The audit query"])
    for start in starts:
        print_row(start.after, *(f"{each:.3f}" for each in (start.health, start.read, start.audit)))


def comparisons(cases: list[Case]) -> dict[str, Ratios]:
    micros = {(case.operation.name, case.door, case.style): case.large.micros for case in cases}

    def against(case: Case, door: str, style: Style | None) -> Ratios:
        base = micros.get((case.operation.name, door, style))
        return [(case.large.micros / base, str(case))] if base else []

    found: dict[str, Ratios] = {"Large / empty": [(case.ratio, str(case)) for case in cases]}
    for case in cases:
        if case.door == "MCP":
            title = "MCP / REST" + (", with a confirm code" if case.is_two_step else "")
            found.setdefault(title, []).extend(against(case, "REST", case.style))
        if case.style and case.style.is_long:
            title = f"Long / short, {'Chinese' if case.style.is_chinese else 'English'}"
            found.setdefault(title, []).extend(
                against(case, case.door, Style(case.style.is_chinese))
            )
    return {title: ratios for title, ratios in sorted(found.items()) if ratios}


def print_summary(cases: list[Case], offer: Offer) -> None:
    operations = list({case.operation.name: case.operation for case in cases}.values())
    timed = offer.timed_by(operations)
    print(
        f"\n## Summary\n\n{len(operations)} operations in {len(cases)} cases cover"
        f" {len(timed.routes)} of {len(offer.routes)} routes,"
        f" {len(timed.tools)} of {len(offer.tools)} tools, and"
        f" {len(timed.visitors_tools)} of {len(offer.visitors_tools)} tools of a Bot's endpoint."
    )
    print_head("The worst ratios")
    print_cases(sorted(cases, key=lambda case: -case.ratio)[:10])
    print_head("The slowest calls")
    print_cases(sorted(cases, key=lambda case: -case.large.micros)[:10])
    print_head("Ratios on the large store", ["Of", "Cases", "Median", "Worst", "The worst case"])
    for title, ratios in comparisons(cases).items():
        median, (worst, case) = statistics.median(ratio for ratio, _ in ratios), max(ratios)
        print_row(title, len(ratios), f"{median:.2f}", f"{worst:.2f}", case)


def failures(starts: list[Start], cases: list[Case]) -> list[str]:
    slow_starts = [
        f"The start after {start.after} took {start.read:.2f} s to answer a read."
        for start in starts
        if start.read > SLOWEST_START_SECONDS
    ]
    return slow_starts + [
        f"{case} is {case.ratio:.2f} times as slow on the large store."
        for case in cases
        if case.ratio > WORST_RATIO and not case.has_larger_answer
    ]
