"""The renderers in the race. Each runs in a process of its own, and leaves nothing behind."""

import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from measure import Result, measure
from rayshoal_command import Rayshoal
from renderer import RaceError, Renderer

RAYSHOAL, MITSUBA, CYCLES = "rayshoal", "Mitsuba", "Cycles"
PEERS = [MITSUBA, CYCLES]


def measure_apart(name: str, scene: Path, binary: str, budget: float) -> Result:
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, initializer=silence_stdout) as process:
        try:
            return process.submit(load_and_measure, name, scene, binary, budget).result()
        except BrokenProcessPool as cause:
            raise RaceError(f"{name} crashed on {scene.stem}") from cause
        except RaceError as cause:
            raise RaceError(f"{name} on {scene.stem}: {cause}") from cause


def silence_stdout() -> None:
    """Blender reports every step there."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def load_and_measure(name: str, scene: Path, binary: str, budget: float) -> Result:
    return measure(load(name, scene, binary), budget)


def load(name: str, scene: Path, binary: str) -> Renderer:
    try:
        if name == MITSUBA:
            from mitsuba_peer import Mitsuba

            return Mitsuba(scene)
        if name == CYCLES:
            from cycles_peer import Cycles

            return Cycles(scene)
    except ImportError as cause:
        raise RaceError(
            f"it cannot start: {cause}\n"
            "It needs the packages in compare/renderers/requirements.txt, "
            "and the system libraries that compare/renderers/README.md lists."
        ) from cause
    return Rayshoal(scene, binary)
