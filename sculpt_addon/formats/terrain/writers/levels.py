"""Heights as whole numbers between a black and a white."""

from typing import NamedTuple

import numpy as np


class Levels(NamedTuple):
    black: float  # the height of 0
    white: float  # the height of the largest number
    bits: int = 16

    @property
    def step(self) -> float:
        return (self.white - self.black) / (2**self.bits - 1)

    def nearest(self, heights: np.ndarray) -> tuple[np.ndarray, float]:
        """The numbers, and their largest error."""
        exact = (heights.astype(np.float64) - self.black) / self.step
        samples = np.clip(np.rint(exact), 0, 2**self.bits - 1).astype(f"u{self.bits // 8}")
        return samples, float(np.abs(samples - exact).max() * abs(self.step))
