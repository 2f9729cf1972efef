"""Reads Google Benchmark's JSON into one result for each benchmark."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from reporting.files import FileError, read_json

SECONDS_PER_UNIT = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
COUNTERS = ("bytes_per_second", "items_per_second", "flops", "share_of_limit")
# Within these, no logarithm, product or ratio of figures overflows.
SMALLEST, LARGEST = 1e-30, 1e30
MAX_NAME_LENGTH = 1000
RUN_SETTING = re.compile(r"(manual|real|process)_time|(repeats|iterations|min(_warmup)?_time):.*")

Entry = dict[str, object]


@dataclass(frozen=True)
class Result:
    """With repetitions, each figure is their median."""

    name: str
    seconds: float
    fastest: float
    slowest: float
    counters: dict[str, float]
    limit: str


@dataclass(frozen=True)
class Run:
    path: Path
    label: str
    context: dict[str, str]
    results: list[Result]
    failures: dict[str, str]


def text_in(entry: Entry, key: str, default: str = "") -> str:
    value = entry.get(key, default)
    if not isinstance(value, str):
        raise ValueError(f'"{key}" is not a string')
    return value


def figure_in(entry: Entry, key: str) -> float:
    value = entry.get(key)
    if not isinstance(value, float):
        raise ValueError(f'"{key}" is missing or not a number')
    if value != 0 and not SMALLEST <= value <= LARGEST:
        raise ValueError(f'"{key}" is {value}, not 0 or between {SMALLEST} and {LARGEST}')
    return abs(value)  # -0.0 would print its sign


def name_of(entry: Entry) -> str:
    name = text_in(entry, "run_name", text_in(entry, "name"))
    if not name or len(name) > MAX_NAME_LENGTH:
        raise ValueError(f'"name" is missing or longer than {MAX_NAME_LENGTH} characters')
    segments = name.split("/")
    # The thread count follows the settings, but it tells benchmarks apart, so it stays.
    threads = [segments.pop()] if segments[-1].startswith("threads:") else []
    while len(segments) > 1 and RUN_SETTING.fullmatch(segments[-1]):
        segments.pop()
    return "/".join(segments + threads)


def result_of(name: str, entry: Entry) -> Result:
    unit = text_in(entry, "time_unit")
    if unit not in SECONDS_PER_UNIT:
        raise ValueError(f'"time_unit" is not one of {", ".join(SECONDS_PER_UNIT)}')
    seconds = figure_in(entry, "real_time") * SECONDS_PER_UNIT[unit]
    counters = {key: figure_in(entry, key) for key in COUNTERS if key in entry}
    return Result(name, seconds, seconds, seconds, counters, text_in(entry, "label"))


def combined(repetitions: list[Result]) -> Result:
    times = [result.seconds for result in repetitions]
    counters = {
        key: median(values)
        for key in COUNTERS
        if (values := [result.counters[key] for result in repetitions if key in result.counters])
    }
    first = repetitions[0]
    return Result(first.name, median(times), min(times), max(times), counters, first.limit)


def read_entries(entries: list[object]) -> tuple[list[Result], dict[str, str]]:
    by_name: dict[str, dict[str, list[Result]]] = defaultdict(lambda: defaultdict(list))
    failures = {}
    for number, entry in enumerate(entries, start=1):
        place = f"benchmark {number}"
        try:
            if not isinstance(entry, dict):
                raise ValueError("not an object")
            name = name_of(entry)
            place += f" ({name})"
            is_aggregate = entry.get("run_type") == "aggregate"
            kind = text_in(entry, "aggregate_name") if is_aggregate else "repetition"
            if entry.get("error_occurred"):
                failures[name] = text_in(entry, "error_message") or "failed"
            elif entry.get("skipped"):
                failures[name] = text_in(entry, "skip_message") or "skipped"
            elif kind in ("repetition", "median", "mean"):  # the others are not times
                by_name[name][kind].append(result_of(name, entry))
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from error
    results = [
        combined(kinds["repetition"] or kinds["median"] or kinds["mean"])
        for kinds in by_name.values()
    ]
    return results, failures


def read_context(context: object) -> dict[str, str]:
    if not isinstance(context, dict):
        raise ValueError('"context" is not an object')
    return {
        key: value if isinstance(value, str) else f"{value:.15g}"
        for key, value in context.items()
        if isinstance(value, (str, float))
    }


def read_run(path: Path) -> Run:
    document = read_json(path)
    if not isinstance(document, dict) or not isinstance(document.get("benchmarks"), list):
        raise FileError(path, 'not Google Benchmark\'s JSON: it has no "benchmarks" list')
    try:
        context = read_context(document.get("context", {}))
        results, failures = read_entries(document["benchmarks"])
    except ValueError as error:
        raise FileError(path, error) from error
    if not results and not failures:
        raise FileError(path, "it has no results")
    return Run(path, context.get("label", "").strip() or path.name, context, results, failures)


def read_runs(paths: Sequence[Path]) -> list[Run]:
    """Runs that would share a label get their paths as well."""
    runs = [read_run(path) for path in paths]
    uses = Counter(run.label for run in runs)

    def with_path(run: Run) -> Run:
        is_file_name = run.label == run.path.name
        return replace(run, label=str(run.path) if is_file_name else f"{run.label} ({run.path})")

    return [with_path(run) if uses[run.label] > 1 else run for run in runs]
