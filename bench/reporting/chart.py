"""Draws a plot as an SVG image that needs no style sheet."""

from __future__ import annotations

import math
from dataclasses import dataclass

from reporting.axes import axis_from_zero, axis_through, logarithmic_axis
from reporting.markup import Markup, element
from reporting.plots import Plot, Series
from reporting.results import Result
from reporting.units import RATE_UNITS, rate_text, size_text, time_text

WIDTH, MARGIN, ROW = 600, 16, 20
LEFT, RIGHT, TOP, BOTTOM = 84, 584, 16, 256  # the frame of a line chart
LETTER_WIDTH = 7.5  # an estimate, since the viewer chooses the font
INK, FAINT_INK, GRID = "#1f2933", "#5f6b7a", "#e1e5ea"
# The first six are from Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#5d3a9b", "#444444")
DASHES = ("none", "7 4", "2 3", "9 3 2 3")
MARKERS = (
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",  # circle
    "m-3.5-3.5h7v7h-7z",  # square
    "m0-5 5 5-5 5-5-5z",  # diamond
    "m0-5 4.5 8h-9z",  # triangle
    "m0 5 4.5-8h-9z",  # triangle, point down
)


@dataclass(frozen=True)
class Pen:
    colour: str
    pattern: int

    def line(self, points: list[tuple[float, float]]) -> Markup:
        return element(
            "polyline",
            points=" ".join(f"{x:.2f},{y:.2f}" for x, y in points),
            fill="none",
            stroke=self.colour,
            stroke_width=2,
            stroke_dasharray=DASHES[self.pattern % len(DASHES)],
        )

    def marker(self, x: float, y: float, *children: str, class_: str) -> Markup:
        outline = f"M{x:.2f} {y:.2f}{MARKERS[self.pattern % len(MARKERS)]}"
        return element("path", *children, class_=class_, d=outline, fill=self.colour)


def pens_for(plot: Plot) -> list[tuple[Series, Pen]]:
    """The colour tells the series, and the pattern the run. A lone series' runs get colours too."""
    names = list(dict.fromkeys(series.name for series in plot.series))
    runs = sorted({series.run_index for series in plot.series})
    pens = []
    for series in plot.series:
        run = runs.index(series.run_index)
        lap, colour = divmod(names.index(series.name) if len(names) > 1 else run, len(COLOURS))
        pens.append((series, Pen(COLOURS[colour], run + lap * len(runs))))
    return pens


def text(content: str, x: float, y: float, anchor: str = "start", fill: str = INK) -> Markup:
    return element("text", content, x=x, y=y, text_anchor=anchor, fill=fill)


def shortened(content: str, width: float) -> str:
    """Keeps both ends, as labels and paths tend to differ at their last letters."""
    room = int(width / LETTER_WIDTH)
    half = (room - 1) // 2
    return content if len(content) <= room else f"{content[:half]}…{content[-half:]}"


def grid_line(x1: float, y1: float, x2: float, y2: float) -> Markup:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=GRID)


def tooltip(series: Series, result: Result) -> Markup:
    run = f" · {series.run_label}" if series.run_label else ""
    return element("title", f"{result.name}{run}: {time_text(result.seconds)}")


def draw_legend(plot: Plot, top: float) -> tuple[list[Markup], float]:
    parts = []
    x, y, sample = float(MARGIN), top, 38
    for series, pen in pens_for(plot):
        title = shortened(series.title, WIDTH - 2 * MARGIN - sample)
        width = sample + LETTER_WIDTH * len(title)
        if x + width > WIDTH - MARGIN:
            x, y = MARGIN, y + ROW
        parts += [
            pen.line([(x, y - 4), (x + 30, y - 4)]),
            pen.marker(x + 15, y - 4, class_="key"),
            text(title, x + sample, y),
        ]
        x += width + MARGIN
    return parts, y + MARGIN


def draw_lines(plot: Plot) -> tuple[list[Markup], float]:
    results = [result for series in plot.series for result in series.points.values()]
    extremes = [time for r in results for time in (r.fastest, r.seconds, r.slowest) if time > 0]
    sizes = sorted({size for series in plot.series for size in series.points})
    x_axis, y_axis = axis_through(sizes), logarithmic_axis(extremes or [1.0])

    def x_of(size: int) -> float:
        inset = 30
        return LEFT + inset + x_axis.fraction(size) * (RIGHT - LEFT - 2 * inset)

    def y_of(seconds: float) -> float:
        return BOTTOM - y_axis.fraction(max(seconds, y_axis.ticks[0])) * (BOTTOM - TOP)

    parts = []
    for tick in y_axis.ticks:
        y = y_of(tick)
        parts += [
            grid_line(LEFT, y, RIGHT, y),
            text(time_text(tick), LEFT - 8, y + 4, "end", FAINT_INK),
        ]
    free_from = -math.inf
    for size in sizes:
        x, label = x_of(size), size_text(plot.x_key, size)
        half_width = LETTER_WIDTH * len(label) / 2 + 2
        if x - half_width >= free_from:
            parts += [
                grid_line(x, TOP, x, BOTTOM),
                text(label, x, BOTTOM + 18, "middle", FAINT_INK),
            ]
            free_from = x + half_width
    parts.append(text(shortened(plot.x_key, 400), (LEFT + RIGHT) / 2, BOTTOM + 38, "middle"))
    y_title = text("time (lower is better)", -(TOP + BOTTOM) / 2, 20, "middle")
    parts.append(element("g", y_title, transform="rotate(-90)"))

    for series, pen in pens_for(plot):
        points = [(x_of(size), r) for size, r in sorted(series.points.items()) if r.seconds > 0]
        parts.append(pen.line([(x, y_of(result.seconds)) for x, result in points]))
        for x, result in points:
            if result.fastest < result.slowest:
                ends = {"y1": y_of(result.fastest), "y2": y_of(result.slowest)}
                parts.append(element("line", x1=x, x2=x, **ends, stroke=pen.colour))
            hint = tooltip(series, result)
            parts.append(pen.marker(x, y_of(result.seconds), hint, class_="point"))

    legend, height = draw_legend(plot, BOTTOM + 64)
    if any(result.seconds == 0 for result in results):
        note = "Times of zero have no place on this axis, and are left out."
        legend.append(text(note, MARGIN, height + 4, fill=FAINT_INK))
        height += ROW
    return parts + legend, height


def bar_caption(result: Result) -> str:
    rates = [rate_text(key, value) for key, value in result.counters.items() if key in RATE_UNITS]
    return ", ".join([time_text(result.seconds), *rates[:1]])


def draw_bars(plot: Plot) -> tuple[list[Markup], float]:
    """The axis is linear, since a bar's length should be its time."""
    pitch, thickness = 30, 18
    titles = [shortened(series.title, 230) for series in plot.series]
    results = [series.points[0] for series in plot.series]
    left = MARGIN + 8 + LETTER_WIDTH * max(map(len, titles))
    right = WIDTH - MARGIN - LETTER_WIDTH * max(len(bar_caption(result)) for result in results)
    bottom = TOP + pitch * len(results)
    axis = axis_from_zero(max(result.seconds for result in results))

    parts = []
    for tick in axis.ticks:
        x = left + axis.fraction(tick) * (right - left)
        parts += [
            grid_line(x, TOP, x, bottom),
            text(time_text(tick), x, bottom + 18, "middle", FAINT_INK),
        ]
    parts.append(text("time (lower is better)", (left + right) / 2, bottom + 38, "middle"))
    for row, (series, pen) in enumerate(pens_for(plot)):
        result, middle = results[row], TOP + pitch * (row + 0.5)
        length = axis.fraction(result.seconds) * (right - left)
        box = {"x": left, "y": middle - thickness / 2, "width": length, "height": thickness}
        paint = {"fill": pen.colour, "opacity": "0.6" if pen.pattern % 2 else "1"}
        parts += [
            text(titles[row], left - 8, middle + 4, "end"),
            element("rect", tooltip(series, result), class_="bar", **box, **paint),
            text(bar_caption(result), left + length + 6, middle + 4),
        ]
    return parts, bottom + 38 + MARGIN


def draw(plot: Plot, heading: str = "") -> Markup:
    parts, height = draw_lines(plot) if plot.x_key else draw_bars(plot)
    if heading:
        headroom = 28
        title = text(shortened(heading, 0.85 * (WIDTH - 2 * MARGIN)), MARGIN, 24)
        parts = [
            element("g", title, font_size=14, font_weight=600),
            element("g", *parts, transform=f"translate(0 {headroom})"),
        ]
        height += headroom
    return element(
        "svg",
        element("rect", width=WIDTH, height=height, rx=6, fill="#fff"),
        *parts,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {WIDTH} {height:g}",
        width=WIDTH,
        height=height,
        role="img",
        aria_label=heading or plot.name,
        font_family="system-ui, sans-serif",
        font_size=12,
    )
