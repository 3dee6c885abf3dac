"""How well each edge of a lattice fits each symbol: by its shape, and by its place."""

from collections.abc import Sequence

import numpy as np

from rbf_desktop.ink.layout.cues import KINDS
from rbf_desktop.ink.layout.lattice import Lattice
from rbf_desktop.ink.layout.weights import LINK, ROLES, SPECK, TOKENS, Weights
from rbf_desktop.ink.symbols import SIGNS, UNKNOWN
from rbf_desktop.runtime.arrays import Array

NEVER = -200.0  # a score

_IMPLAUSIBLE = -120.0  # below the sum over any row that is also tried as one symbol
_LARGEST_SPECK = 0.45  # of the row's height
_FLOOR = 0.05  # lower outputs tell no more


class Classes:
    """The network's outputs by name. A user's own symbols stand in a row as digits do."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = tuple(names)
        self.kinds = np.array([KINDS.index(name) if name in KINDS[1:] else 0 for name in names])
        self.full_size = ~np.isin(self.names, [*SIGNS, UNKNOWN])  # digits, and own symbols
        self.tokens = np.array([_token(KINDS[kind]) for kind in self.kinds])
        self.by_token = (self.tokens[:, None] == np.arange(len(TOKENS))).astype(float)

    def by_kind(self, outputs: Array) -> Array:
        """The largest output of each kind."""
        gathered = np.zeros((len(outputs), len(KINDS)), outputs.dtype)
        gathered[:, self.kinds] = outputs
        gathered[:, 0] = outputs[:, self.kinds == 0].max(axis=1, initial=0)
        return gathered


def _token(kind: str) -> int:
    return next((i for i, token in enumerate(TOKENS) if kind != "digit" and kind in token), 0)


def shape_cues(outputs: Array) -> Array:
    clipped = outputs.clip(0, 1)
    return np.stack([clipped, np.log(clipped + _FLOOR)])


def skippable(lattice: Lattice) -> Array:
    """(edges, 2): whether each may be a link, and whether a speck. A drawing has no specks."""
    pieces, boxes = lattice.pieces, lattice.piece_boxes
    links = lattice.over_edges(np.minimum, [piece.is_link for piece in pieces]) > 0
    sizes = lattice.over_edges(np.maximum, (boxes[:, 2:] - boxes[:, :2]).max(axis=1))
    is_uncut = lattice.over_edges(np.minimum, [piece.ink is piece.whole for piece in pieces]) > 0
    specks = (sizes < _LARGEST_SPECK * lattice.height) & is_uncut & (lattice.pen > 0)
    is_single = lattice.stops - lattice.starts == 1
    return np.column_stack([links & is_single, specks & is_single])


def scores(cues: Array, shapes: Array, classes: Classes, weights: Weights) -> tuple[Array, Array]:
    """Log-odds of (edges, classes), and of (edges, 2) for a link and a speck."""
    places = cues @ weights.cues
    of_shape = np.einsum("cek,ck->ek", shapes, weights.shape[:, classes.kinds])
    return places[:, classes.kinds] + of_shape, places[:, [ROLES.index(LINK), ROLES.index(SPECK)]]


def handicaps(lattice: Lattice) -> Array:
    return np.where(np.arange(len(lattice.groups)) < lattice.plausible, 0.0, _IMPLAUSIBLE)
