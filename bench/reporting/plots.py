"""Sorts results into plots and series by their names.

The last `key:N` segment of a name is the x axis: `pack/d3q19/edge:128/unpack` is the point 128 of
the series `unpack` in the plot `pack/d3q19/edge`. A name without one is a bar, named by its last
segment.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from reporting.results import Result, Run

SIZE = re.compile(r"([^:]+):([0-9]{1,18})")


@dataclass(frozen=True)
class Series:
    name: str
    run_index: int
    run_label: str  # empty if there is only one run
    points: dict[int, Result] = field(default_factory=dict)  # a bar is the one point 0

    @property
    def title(self) -> str:
        return f"{self.name} · {self.run_label}" if self.run_label else self.name


@dataclass(frozen=True)
class Plot:
    name: str
    x_key: str  # empty for bars
    series: list[Series]

    @property
    def job(self) -> str:
        return self.name.split("/")[0]


def place_of(name: str) -> tuple[str, str, int, str]:
    """The plot, the key of its x axis, x, and the series."""
    segments = name.split("/")
    for index in reversed(range(len(segments))):
        if size := SIZE.fullmatch(segments[index]):
            series = "/".join(segments[index + 1 :]) or "time"
            return "/".join([*segments[:index], size[1]]), size[1], int(size[2]), series
    return "/".join(segments[:-1]) or name, "", 0, segments[-1]


def arrange(runs: Sequence[Run], new_names: Mapping[str, str]) -> list[Plot]:
    """Plots and series keep the order of the files, and a series' runs stand side by side."""
    plots: dict[tuple[str, str], dict[str, dict[int, Series]]] = {}
    for index, run in enumerate(runs):
        label = run.label if len(runs) > 1 else ""
        for result in run.results:
            plot, x_key, x, name = place_of(result.name)
            by_run = plots.setdefault((plot, x_key), {}).setdefault(name, {})
            series = by_run.setdefault(index, Series(new_names.get(name, name), index, label))
            series.points[x] = result
    return [
        Plot(plot, x_key, [series for by_run in by_name.values() for series in by_run.values()])
        for (plot, x_key), by_name in plots.items()
    ]
