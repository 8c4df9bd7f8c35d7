"""The measure: how much noise does a renderer leave, and in what time?"""

from dataclasses import dataclass

import numpy as np

from renderer import Image, RaceError, Renderer

# Keeps nearly black pixels from ruling a relative error.
DARK = 0.01
# The share of pixels that count. The rest are stray bright samples, too rare to measure.
KEPT = 0.999


@dataclass(frozen=True)
class Point:
    """One render. Its noise is a relative variance."""

    samples: int
    seconds: float
    noise: float


@dataclass(frozen=True)
class Result:
    """One renderer on one scene: the render that is scored, and shorter ones for the chart."""

    version: str
    pixels: int
    scored: Point
    shorter: list[Point]

    @property
    def cost(self) -> float:
        return self.scored.noise * self.scored.seconds

    @property
    def mpaths(self) -> float:
        """Millions of paths a second."""
        return self.pixels * self.scored.samples / self.scored.seconds / 1e6


# By scene, then by renderer.
Results = dict[str, dict[str, Result]]


def measure(renderer: Renderer, budget: float) -> Result:
    """Finds the sample count that takes about `budget` seconds, and renders it with two seeds."""
    trials = calibrate(renderer, budget)
    samples, _, seconds = trials[-1]
    samples = renderer.usable(samples * budget / seconds)
    a, a_seconds = renderer.render(samples, 1)
    b, b_seconds = renderer.render(samples, 2)
    if np.array_equal(a, b):
        raise RaceError("two seeds gave one picture")
    mean = (a + b) / 2
    noise = relative_mean((a - b) ** 2 / 2, mean)

    # A trial differs from the mean by its own noise plus the mean's, which is half of `noise`.
    # That tells the two apart only where the trial is much the noisier.
    shorter = [
        Point(count, time, relative_mean((image - mean) ** 2, mean) - noise / 2)
        for count, image, time in trials
        if 2 * count <= samples
    ]
    height, width, _ = mean.shape
    scored = Point(samples, min(a_seconds, b_seconds), noise)
    return Result(renderer.version, height * width, scored, shorter)


def calibrate(renderer: Renderer, budget: float) -> list[tuple[int, Image, float]]:
    """Samples, picture and seconds of ever longer renders, up to a quarter of the budget."""
    samples = renderer.usable(4)
    renderer.render(samples, 0)  # The peers compile and build on their first render.
    trials = []
    while True:
        image, seconds = renderer.render(samples, 0)
        trials.append((samples, image, seconds))
        if seconds >= budget / 4:
            return trials
        samples *= 4


def relative_mean(squared_error: Image, picture: Image) -> float:
    """The mean of a squared error relative to the picture, without the worst pixels."""
    pixels = np.sort((squared_error / (picture**2 + DARK)).mean(-1), axis=None)
    return float(pixels[: int(pixels.size * KEPT)].mean())
