"""What the race asks of a renderer."""

import math
from pathlib import Path
from typing import Protocol

import numpy as np
import OpenEXR
from numpy.typing import NDArray

# Linear RGB, of shape (height, width, 3).
Image = NDArray[np.float64]


class RaceError(Exception):
    """A failure whose message is all that the user needs."""


class Renderer(Protocol):
    """A renderer with one scene loaded."""

    version: str

    def usable(self, samples: float) -> int:
        """The nearest sample count that suits its sampler."""

    def render(self, samples: int, seed: int) -> tuple[Image, float]:
        """A picture, and the seconds it took."""


def nearest_power_of_two(samples: float) -> int:
    """At least 4."""
    return 1 << max(2, round(math.log2(max(samples, 1))))


def read_exr(path: Path) -> Image:
    with OpenEXR.File(str(path), separate_channels=True) as file:
        return np.stack([file.channels()[c].pixels for c in "RGB"], -1).astype(np.float64)
