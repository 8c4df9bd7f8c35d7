"""Renders a scene file with the rayshoal command."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from renderer import Image, RaceError, nearest_power_of_two, read_exr


class Rayshoal:
    """Timed as a whole process: start-up, loading, building and writing all count."""

    def __init__(self, path: Path, binary: str) -> None:
        self.path, self.binary = path, binary
        self.version = self.run("--version").split()[-1]
        if level := os.environ.get("RAYSHOAL_SIMD"):
            self.version += f" held to {level}"

    def run(self, *args: str | Path) -> str:
        try:
            return subprocess.check_output([self.binary, *args], text=True)
        except (OSError, subprocess.CalledProcessError) as cause:
            raise RaceError(f"the command failed: {cause}") from cause

    def usable(self, samples: float) -> int:
        return nearest_power_of_two(samples)

    def render(self, samples: int, seed: int) -> tuple[Image, float]:
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder, "image.exr")
            options = f"--samples={samples}", f"--seed={seed}", f"--output={output}"
            start = time.perf_counter()
            self.run("render", self.path, "--quiet", *options)
            seconds = time.perf_counter() - start
            return read_exr(output), seconds
