"""The results as a Markdown table."""

from statistics import geometric_mean

from entrants import MITSUBA, RAYSHOAL
from measure import Result, Results

LEAD = "Lead"


def table(results: Results, budget: float) -> str:
    by_scene = {scene: figures(runs) for scene, runs in results.items()}
    first = next(iter(results))
    forms = {title: form for title, (_, form) in by_scene[first].items()}
    rows = {scene: {t: value for t, (value, _) in row.items()} for scene, row in by_scene.items()}
    worst = min(rows, key=lambda scene: rows[scene][LEAD])
    rows["Geometric mean"] = {t: geometric_mean(row[t] for row in rows.values()) for t in forms}

    cells = [["Scene", *forms]]
    cells += [[name, *(forms[t].format(row[t]) for t in forms)] for name, row in rows.items()]
    versions = ", ".join(f"{name} {run.version}" for name, run in results[first].items())
    return (
        f"{markdown(cells)}\n"
        f"Least lead: {forms[LEAD].format(rows[worst][LEAD])}, on {worst}.\n\n"
        "Cost is noise x seconds, and the lead is the better peer's cost over rayshoal's.\n"
        f"About {budget:g} s a render; {versions}.\n"
    )


def figures(runs: dict[str, Result]) -> dict[str, tuple[float, str]]:
    """One scene's row: by column title, a value and its format."""
    ours = runs[RAYSHOAL]
    row = {f"{name} Mpaths/s": (run.mpaths, "{:.2f}") for name, run in runs.items()}
    row |= {f"{name} cost": (run.cost, "{:.2e}") for name, run in runs.items()}
    best_peer = min(run.cost for name, run in runs.items() if name != RAYSHOAL)
    row[LEAD] = best_peer / ours.cost, "{:.1f}x"
    if MITSUBA in runs:
        row[f"Paths/s against {MITSUBA}"] = ours.mpaths / runs[MITSUBA].mpaths, "{:.1f}x"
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
