"""Models that are made without training: an empty one, and one with other names."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from rbf_desktop.engine.network import Network, Units
from rbf_desktop.ink.image import SIDE
from rbf_desktop.ink.symbols import UNKNOWN
from rbf_desktop.model.alphabet import in_order
from rbf_desktop.model.lessons import Lesson, new_id
from rbf_desktop.model.model import Model, TrainingRecord


@dataclass(frozen=True)
class Renaming:
    """If `new` is taken, the two symbols merge. UNKNOWN makes it no symbol."""

    old: str
    new: str
    lessons: tuple[str, ...] = ()  # the ids of those that got the new name with it
    run: str = ""  # the id of the run in use
    id: str = field(default_factory=new_id)

    def applies_to(self, run: str) -> bool:
        """A run that was trained later has learned the new name."""
        return run == self.run or run < self.id


Entry = Lesson | Renaming
Entries = dict[str, Entry | None]  # by id; None for one that was taken away


def blank(like: Model) -> Model:
    """With that model's features, and no symbols. Its one unit has no say; lessons bring theirs."""
    inputs = like.network.units.centers.shape[1]
    units = Units(np.zeros((1, inputs), np.float32), np.ones(1, np.float32))
    return replace(
        like,
        classes=(UNKNOWN,),
        network=Network(units, np.zeros((1, 1), np.float32), np.zeros(1, np.float32)),
        unit_images=np.zeros((1, SIDE, SIDE), np.uint8),
        unit_labels=np.full(1, -1, np.int16),
        record=TrainingRecord(like.record.settings, (), 0, 0, like.record.curve[:1]),
    )


def renamed(model: Model, renamings: Iterable[Renaming]) -> Model:
    for one in sorted(renamings, key=lambda one: one.id):
        if one.old in model.classes and one.old != UNKNOWN:
            model = _renamed(model, one.old, one.new)
    return model


def _renamed(model: Model, old: str, new: str) -> Model:
    """The outputs of merged symbols are added up."""
    names = [new if name == old else name for name in model.classes]
    classes = in_order(names)
    places = np.array([classes.index(name) for name in names], np.int16)
    moves = np.eye(len(classes), dtype=np.float32)[places]
    network = model.network
    return replace(
        model,
        classes=classes,
        network=Network(network.units, network.weights @ moves, network.bias @ moves),
        unit_labels=np.append(places, np.int16(-1))[model.unit_labels],
    )
