"""The pages that are open in the window, with what the user has decided about each."""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from rbf_desktop.ink.pieces import Box
from rbf_desktop.model.reading import Reading
from rbf_desktop.recognition.judge import Judge
from rbf_desktop.recognition.pictures.corrections import Correction, corrected, lies_in

if TYPE_CHECKING:
    from rbf_desktop.recognition.pictures.leaves import Leaf


@dataclass(frozen=True)
class Look:
    """All that decides which writing is found."""

    leaf: "Leaf"
    turn: int | None = None  # None: whichever reads best
    region: Box | None = None


@dataclass(frozen=True, eq=False)
class Album:
    looks: tuple[Look, ...]
    corrections: tuple[tuple["Leaf", Correction], ...] = ()
    current: int = 0

    @property
    def look(self) -> Look:
        return self.looks[self.current]

    @cached_property
    def _folder(self) -> Path:
        return Path(
            os.path.commonpath([Path(one.leaf.name).absolute().parent for one in self.looks])
        )

    def title(self, look: Look) -> str:
        """Without the folder that all the files share."""
        return str(Path(look.leaf.title).absolute().relative_to(self._folder))

    def looking(self, turn: int | None, region: Box | None) -> "Album":
        looks = list(self.looks)
        looks[self.current] = Look(self.look.leaf, turn, region)
        return replace(self, looks=tuple(looks))

    def correcting(self, correction: Correction) -> "Album":
        return replace(self, corrections=(*self.corrections, (self.look.leaf, correction)))

    def corrections_in(self, look: Look) -> list[Correction]:
        return [
            correction
            for leaf, correction in self.corrections
            if leaf is look.leaf and (not look.region or lies_in(correction.place, look.region))
        ]

    def result(self, judge: Judge, look: Look, reading: Reading) -> Reading:
        return corrected(judge, reading, self.corrections_in(look))
