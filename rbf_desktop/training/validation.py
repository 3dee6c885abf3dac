"""Choosing the samples that training does not see."""

from typing import NamedTuple

import numpy as np

from rbf_desktop.runtime.arrays import Array

_SHARE = 0.1
_MOST = 3000
_FEWEST_TO_SPARE_ONE = 4  # samples of a symbol
_MOST_OF_WRITERS = 0.6  # of the samples


class HeldOut(NamedTuple):
    samples: Array
    writers: int = 0  # how many are held out whole


def hold_out(labels: Array, writers: Array, rng: np.random.Generator) -> HeldOut:
    """Whole writers where there are several, since a writer's drawings are all much alike.

    Otherwise a share of each class. `writers` numbers them, with -1 for none.
    """
    share = min(_SHARE, _MOST / len(labels))
    is_out, count = np.zeros(len(labels), bool), 0
    for writer in rng.permutation(np.unique(writers[writers >= 0])):
        with_writer = is_out | (writers == writer)
        leaves_every_class = np.isin(labels[with_writer], labels[~with_writer]).all()
        if leaves_every_class and with_writer.mean() <= _MOST_OF_WRITERS:
            is_out, count = with_writer, count + 1
            if is_out.mean() >= share:
                break
    if count:
        return HeldOut(np.flatnonzero(is_out), count)
    order = rng.permutation(len(labels))
    by_class = [order[labels[order] == label] for label in np.unique(labels)]
    sizes = (max(int(share * len(own)), len(own) >= _FEWEST_TO_SPARE_ONE) for own in by_class)
    return HeldOut(np.concatenate([own[:size] for own, size in zip(by_class, sizes, strict=True)]))
