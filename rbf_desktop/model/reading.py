"""What the network read."""

from dataclasses import dataclass, field

from rbf_desktop.ink.pieces import Box, Strokes
from rbf_desktop.runtime.arrays import Array

SURE = 0.9  # the confidence from which an answer counts as sure


@dataclass(frozen=True)
class DigitReading:
    digit: int
    confidence: float  # the calibrated chance that `digit` is right
    outputs: tuple[float, ...]  # the ten raw activations
    box: Box  # left, top, right, bottom, in the units of the strokes or the picture's pixels
    image: Array = field(compare=False, repr=False)  # the 28×28 that the network saw
    strokes: Strokes = field(compare=False, repr=False)
    taught: bool = False  # whether this very ink is one of the lessons

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE

    @property
    def runner_up(self) -> int:
        others = (digit for digit in range(len(self.outputs)) if digit != self.digit)
        return max(others, key=self.outputs.__getitem__)


@dataclass(frozen=True)
class Reading:
    rows: tuple[tuple[DigitReading, ...], ...] = ()

    @property
    def digits(self) -> list[DigitReading]:
        return [digit for row in self.rows for digit in row]

    @property
    def text(self) -> str:
        """The best guess even when not sure: empty without ink, a newline between rows."""
        return "\n".join("".join(str(digit.digit) for digit in row) for row in self.rows)

    @property
    def sure(self) -> bool:
        return bool(self.rows) and all(digit.sure for digit in self.digits)
