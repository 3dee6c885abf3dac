"""The fitted weights of the lattice, from resources/lattice."""

import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from rbf_desktop import resources
from rbf_desktop.ink.layout.cues import CURVES, FLAGS, KINDS
from rbf_desktop.ink.layout.media import Medium
from rbf_desktop.ink.symbols import UNKNOWN
from rbf_desktop.runtime.arrays import Array

LINK, SPECK = "link", "speck"
ROLES = (*KINDS, LINK, SPECK)  # what an edge can be
# What may follow what goes by these. "edge" is the start or the end of the row.
TOKENS = ("digit", ".", ",", "-", "+×÷", "/", ":", "=", "(", ")", UNKNOWN, "edge")
BLANKS = (0.0, 0.5, 1.5)  # heights between two symbols, for each of which there is a table

_EMPTY_BRACKETS = -5.0  # no sum has them, but a 0 may be drawn in two halves


@dataclass(frozen=True, eq=False)
class Weights:
    cues: Array  # (cues, ROLES)
    shape: Array  # (2, KINDS): on a symbol's own output, and on its logarithm
    follows: Array  # (BLANKS, TOKENS, TOKENS)
    brackets: Array  # (2,): for one that is never closed, and for one that was never opened
    spaces: Array  # the coefficients of `spacing.space_cues`


def weights_file(medium: Medium) -> Path:
    return resources.LATTICE / f"{medium}.json"


@cache
def fitted(medium: Medium) -> Weights:
    tables = json.loads(weights_file(medium).read_text("utf-8"))
    cues = [np.hstack([tables["cues"][role][cue] for cue in (*CURVES, *FLAGS)]) for role in ROLES]
    follows = np.array([tables["follows"][token] for token in TOKENS]).swapaxes(0, 1)
    follows[:, TOKENS.index("("), TOKENS.index(")")] += _EMPTY_BRACKETS
    return Weights(
        np.array(cues).T,
        np.array([tables["shape"][kind] for kind in KINDS]).T,
        follows,
        np.array(tables["brackets"]),
        np.array(tables["spaces"]),
    )


@cache
def without_grammar(medium: Medium) -> Weights:
    """For an alphabet in which anything may follow anything."""
    weights = fitted(medium)
    return replace(weights, follows=np.zeros_like(weights.follows), brackets=np.zeros(2))
