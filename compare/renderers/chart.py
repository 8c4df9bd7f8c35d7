"""The results as an SVG chart: error against time on logarithmic axes, a panel for each scene."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from entrants import CYCLES, MITSUBA, RAYSHOAL
from measure import Result, Results

# Mid-tones on no background, so that one file reads on white and on dark pages.
INK = "#7a828c"
COLORS = {RAYSHOAL: "#e2621b", MITSUBA: "#2f86d6", CYCLES: "#1a9c76"}
DASHES = {RAYSHOAL: "none", MITSUBA: "7 3", CYCLES: "2 3"}

COLUMNS = 3
PLOT_WIDTH, PLOT_HEIGHT = 225, 160
LEFT, RIGHT, ABOVE, BELOW = 50, 15, 30, 30
PANEL_WIDTH, PANEL_HEIGHT = LEFT + PLOT_WIDTH + RIGHT, ABOVE + PLOT_HEIGHT + BELOW
HEADER, LEGEND_STEP = 52, 110
TITLE = "Relative RMS error against render time: lower is better"

# Seconds, and error in percent.
Curve = list[tuple[float, float]]


@dataclass(frozen=True)
class Axis:
    """A logarithmic scale that puts `low` at pixel `start` and `high` at pixel `end`."""

    low: float
    high: float
    start: float
    end: float

    @staticmethod
    def around(values: list[float], start: float, end: float) -> "Axis":
        # Wide enough to hold a tick, even around one value.
        return Axis(min(values) / 1.6, max(values) * 1.6, start, end)

    def pixel(self, value: float) -> float:
        share = math.log(value / self.low) / math.log(self.high / self.low)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self) -> list[float]:
        """Powers of ten, with more between them on a short axis."""
        steps = [1] if self.high > 500 * self.low else [1, 3]
        steps = steps if self.high > 30 * self.low else [1, 2, 5]
        decades = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)))
        ticks = (step * 10.0**decade for decade in decades for step in steps)
        return [tick for tick in ticks if self.low <= tick <= self.high]


def chart(results: Results) -> str:
    scenes = {
        scene: {name: curve(run) for name, run in runs.items()} for scene, runs in results.items()
    }
    times = [time for curves in scenes.values() for points in curves.values() for time, _ in points]
    x = Axis.around(times, 0, PLOT_WIDTH)
    width = PANEL_WIDTH * min(max(len(scenes), 2), COLUMNS)
    height = HEADER + PANEL_HEIGHT * math.ceil(len(scenes) / COLUMNS)

    parts = [f"<title>{TITLE}</title>", heading(LEFT, 20, TITLE)]
    parts += legend(list(next(iter(scenes.values()))))
    for i, (scene, curves) in enumerate(scenes.items()):
        row, column = divmod(i, COLUMNS)
        left, top = column * PANEL_WIDTH + LEFT, HEADER + row * PANEL_HEIGHT + ABOVE
        parts += [f'<g transform="translate({left} {top})">', *panel(scene, curves, x), "</g>"]
    root = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="{INK}">'
    )
    return "\n".join([root, *parts, "</svg>\n"])


def curve(result: Result) -> Curve:
    points = [*result.shorter, result.scored]
    return [(point.seconds, 100 * math.sqrt(point.noise)) for point in points if point.noise > 0]


def legend(names: list[str]) -> Iterator[str]:
    for i, name in enumerate(names):
        left = LEFT + i * LEGEND_STEP
        yield from series(name, [(left, 38), (left + 28, 38)])
        yield text(left + 36, 42, name, "start")


def panel(scene: str, curves: dict[str, Curve], x: Axis) -> Iterator[str]:
    y = Axis.around([error for points in curves.values() for _, error in points], PLOT_HEIGHT, 0)
    yield heading(0, -8, scene)
    yield rule(f"M0 0H{PLOT_WIDTH}V{PLOT_HEIGHT}H0Z", opacity=0.7)
    for tick in x.ticks():
        yield rule(f"M{x.pixel(tick)} 0V{PLOT_HEIGHT}", opacity=0.25)
        yield text(x.pixel(tick), PLOT_HEIGHT + 16, f"{tick:g} s", "middle")
    for tick in y.ticks():
        yield rule(f"M0 {y.pixel(tick)}H{PLOT_WIDTH}", opacity=0.25)
        yield text(-6, y.pixel(tick) + 4, f"{tick:g}%", "end")
    for name, points in curves.items():
        yield from series(name, [(x.pixel(time), y.pixel(error)) for time, error in points])


def series(name: str, pixels: list[tuple[float, float]]) -> Iterator[str]:
    points = " ".join(f"{x},{y}" for x, y in pixels)
    yield (
        f'<polyline points="{points}" fill="none" stroke="{COLORS[name]}" stroke-width="2" '
        f'stroke-dasharray="{DASHES[name]}"/>'
    )
    for x, y in pixels:
        yield f'<circle cx="{x}" cy="{y}" r="3" fill="{COLORS[name]}"/>'


def rule(path: str, opacity: float) -> str:
    return f'<path d="{path}" fill="none" stroke="{INK}" stroke-opacity="{opacity}"/>'


def heading(x: float, y: float, words: str) -> str:
    return f'<text x="{x}" y="{y}" font-size="14" font-weight="bold">{escape(words)}</text>'


def text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'
