"""Races rayshoal against Mitsuba 3 and Cycles. Run it as `cargo xtask compare`."""

import argparse
import sys
import tempfile
from pathlib import Path

try:
    import scene_list
    from chart import chart
    from entrants import PEERS, RAYSHOAL, measure_apart
    from measure import Results
    from renderer import RaceError
    from table import table
except ModuleNotFoundError as missing:
    sys.exit(
        f"error: {sys.executable} lacks {missing.name}: see compare/renderers/requirements.txt"
    )


def race(scenes: list[Path], names: list[str], binary: str, budget: float) -> Results:
    results: Results = {scene.stem: {} for scene in scenes}
    for scene in scenes:
        for name in names:
            result = results[scene.stem][name] = measure_apart(name, scene, binary, budget)
            print(
                f"{scene.stem:12}{name:9}{result.scored.samples:6} samples"
                f"{result.scored.seconds:6.2f} s{result.mpaths:7.2f} Mpaths/s"
                f"  cost {result.cost:.2e}",
                file=sys.stderr,
            )
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("output", type=Path)
    parser.add_argument("seconds", type=float)
    parser.add_argument("--only", action="append", default=[])
    parser.add_argument("--peer")
    parser.add_argument("--models", type=Path)
    args = parser.parse_args()

    peers = [peer for peer in PEERS if args.peer in (None, peer.lower())]
    with tempfile.TemporaryDirectory() as scratch:
        scenes = scene_list.choose(args.only, args.models, Path(scratch))
        results = race(scenes, [RAYSHOAL, *peers], args.binary, args.seconds)

    markdown = table(results, args.seconds)
    print(f"\n{markdown}")
    args.output.mkdir(parents=True, exist_ok=True)
    (args.output / "table.md").write_text(markdown, encoding="utf-8")
    (args.output / "chart.svg").write_text(chart(results), encoding="utf-8")
    print(f"table.md and chart.svg are in {args.output}", file=sys.stderr)


if __name__ == "__main__":
    try:
        main()
    except RaceError as error:
        sys.exit(f"error: {error}")
