"""The results as a Markdown table."""

from dataclasses import dataclass
from statistics import geometric_mean

from entrants import MITSUBA, RAYSHOAL
from measure import Result, Results


@dataclass(frozen=True)
class Column:
    title: str
    form: str


RATIO = "{:.1f}x"
LEAD = Column("Lead", RATIO)


def table(results: Results, budget: float) -> str:
    rows = {scene: figures(runs) for scene, runs in results.items()}
    columns = list(next(iter(rows.values())))
    worst = min(rows, key=lambda scene: rows[scene][LEAD])
    rows["Geometric mean"] = {c: geometric_mean(row[c] for row in rows.values()) for c in columns}

    cells = [["Scene", *(c.title for c in columns)]]
    cells += [[name, *(c.form.format(row[c]) for c in columns)] for name, row in rows.items()]
    versions = ", ".join(f"{name} {run.version}" for name, run in results[worst].items())
    return (
        f"{markdown(cells)}\n"
        f"Least lead: {RATIO.format(rows[worst][LEAD])}, on {worst}.\n\n"
        "Cost is noise x seconds, and the lead is the better peer's cost over rayshoal's.\n"
        f"About {budget:g} s a render; {versions}.\n"
    )


def figures(runs: dict[str, Result]) -> dict[Column, float]:
    """One scene's row."""
    ours = runs[RAYSHOAL]
    row = {Column(f"{name} Mpaths/s", "{:.2f}"): run.mpaths for name, run in runs.items()}
    row |= {Column(f"{name} cost", "{:.2e}"): run.cost for name, run in runs.items()}
    best_peer = min(run.cost for name, run in runs.items() if name != RAYSHOAL)
    row[LEAD] = best_peer / ours.cost
    if MITSUBA in runs:
        row[Column(f"Paths/s against {MITSUBA}", RATIO)] = ours.mpaths / runs[MITSUBA].mpaths
    return row


def markdown(cells: list[list[str]]) -> str:
    """Padded to read in a terminal too: names to the left, figures to the right."""
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    rule = ["-" * widths[0], *(":".rjust(width, "-") for width in widths[1:])]
    lines = []
    for name, *rest in [cells[0], rule, *cells[1:]]:
        padded = [name.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]
        lines.append(f"| {' | '.join(padded)} |\n")
    return "".join(lines)
