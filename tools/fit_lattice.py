"""python -m tools.fit_lattice DATA   Fits resources/lattice for the built-in model.

The weights are those of a conditional random field: they make the true paths likely.
"""

import json
import re
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from rbf_desktop.ink.layout.cues import CUE_COUNT, CURVES, FLAGS, KINDS
from rbf_desktop.ink.layout.lattice import Lattice
from rbf_desktop.ink.layout.media import Medium
from rbf_desktop.ink.layout.scores import NEVER, Classes, handicaps, scores, shape_cues, skippable
from rbf_desktop.ink.layout.spacing import gaps, space_cues
from rbf_desktop.ink.layout.trellis import CLOSE, DEPTHS, EDGE, Graph, symbol_chances
from rbf_desktop.ink.layout.weights import BLANKS, ROLES, TOKENS, Weights, weights_file
from rbf_desktop.ink.symbols import DIGITS
from rbf_desktop.recognition.judge import Judge, built_in
from rbf_desktop.recognition.rows.candidates import Candidates, candidates
from rbf_desktop.runtime.arrays import Array, blocks
from rbf_desktop.runtime.blas import single_threaded_blas
from rbf_desktop.runtime.parallel import WORKERS
from tools.cheques import cheques
from tools.composing import LIGATURE
from tools.examples import Example, drawings, pictures, screenshots, true_edges

Case = tuple[Example, Candidates, Array, Array]  # with the flags of its true edges

_STEPS = 250
_BORROWED = 5  # each medium also learns from one in so many rows of another
_ROWS_TOGETHER = 300
_WITHOUT_TRUE_SPACES = ("cheques", "spread out, photographed", "rows of a table, photographed")
# Each table is the sum of a part that its rows share and one for each row. The numbers are how
# far a weight is expected to lie from 0.
_PARTS = {
    "shared cues": ((CUE_COUNT, 1), 2.0),
    "digit cues": ((CUE_COUNT, 1), 1.5),
    "cues": ((CUE_COUNT, len(ROLES)), 1.0),
    "shared shape": ((2, 1), 3.0),
    "shape": ((2, len(KINDS)), 1.0),
    "shared follows": ((1, len(TOKENS), len(TOKENS)), 1.5),
    "follows": ((len(BLANKS), len(TOKENS), len(TOKENS)), 0.7),
    "brackets": ((2,), 2.0),
}
_IS_DIGIT = np.arange(len(ROLES)) < 2


class Shard:
    """Some rows, swept together."""

    def __init__(self, cases: list[Case], classes: Classes) -> None:
        lattices = [row.lattice for _, row, _, _ in cases]
        self._classes = classes
        self._cues = np.concatenate([row.cues[0] for _, row, _, _ in cases])
        self._shapes = shape_cues(np.concatenate([row.outputs for _, row, _, _ in cases]))
        self._handicaps = np.concatenate([handicaps(lattice) for lattice in lattices])[:, None]
        self._counts = np.array([example.weight for example, _, _, _ in cases])
        true_symbols, true_skips = (np.concatenate([case[i] for case in cases]) for i in (2, 3))
        kept = true_symbols.any(axis=1) | true_skips.any(axis=1)
        every = (
            Graph(lattices),
            slice(None),
            True,
            np.concatenate([skippable(one) for one in lattices]),
        )
        true = Graph(lattices, kept), kept, true_symbols[kept], true_skips[kept]
        self._sides = ((1, *every), (-1, *true))

    def loss(self, weights: Weights) -> tuple[float, Weights]:
        """Minus the log-likelihood, and its gradient: expected counts minus true ones."""
        symbols, skips = scores(self._cues, self._shapes, self._classes, weights)
        symbols = symbols.astype(float) + self._handicaps
        loss, of_symbols, of_skips = 0.0, np.zeros_like(symbols), np.zeros(skips.shape)
        follows, brackets = np.zeros_like(weights.follows), np.zeros(2)
        for sign, graph, edges, allowed, passable in self._sides:
            odds = np.where(allowed, symbols[edges], NEVER), np.where(passable, skips[edges], NEVER)
            chances, passes, trellis = symbol_chances(graph, *odds, self._classes.by_token, weights)
            counts = sign * self._counts
            loss += counts @ trellis.log_totals
            of_symbols[edges] += chances * counts[graph.rows[graph.starts], None]
            of_skips[edges] += passes * counts[graph.rows[graph.starts], None]
            onward = trellis.onward_chances() * counts[graph.rows, None, None]
            pairs = trellis.before.swapaxes(1, 2) @ onward * trellis.follows
            ends = trellis.before[graph.lasts] * trellis.after[graph.lasts]
            ends *= (counts / ends.sum(axis=(1, 2)))[:, None, None]
            pairs[graph.lasts, :, EDGE] = ends.sum(axis=1)
            follows += np.tensordot(graph.blend.T, pairs, 1)
            unopened = (trellis.before[:, 0] * trellis.follows[:, :, CLOSE]).sum(axis=1) @ onward[
                :, 0, CLOSE
            ]
            brackets += [ends.sum(axis=(0, 2)) @ np.arange(DEPTHS), unopened]
        by_kind = np.eye(len(KINDS))[self._classes.kinds]
        cues = self._cues.T @ np.hstack([of_symbols @ by_kind, of_skips]).astype(np.float32)
        shape = np.einsum("cek,ek->ck", self._shapes, of_symbols) @ by_kind
        return loss, Weights(cues, shape, follows, brackets, weights.spaces)


def _unpack(values: Array) -> Weights:
    sizes = np.cumsum([np.prod(shape) for shape, _ in _PARTS.values()])
    part = {
        name: spread * chunk.reshape(shape)
        for (name, (shape, spread)), chunk in zip(
            _PARTS.items(), np.split(values, sizes), strict=False
        )
    }
    return Weights(
        (part["shared cues"] + part["digit cues"] * _IS_DIGIT + part["cues"]).astype(np.float32),
        part["shared shape"] + part["shape"],
        part["shared follows"] + part["follows"],
        part["brackets"],
        np.empty(0),
    )


def _pack_gradient(slope: Weights) -> Array:
    chunks = (
        *(slope.cues.sum(axis=1), slope.cues @ _IS_DIGIT, slope.cues),
        *(slope.shape.sum(axis=1), slope.shape),
        *(slope.follows.sum(axis=0), slope.follows, slope.brackets),
    )
    return np.concatenate(
        [
            spread * np.ravel(chunk)
            for chunk, (_, spread) in zip(chunks, _PARTS.values(), strict=True)
        ]
    )


def fit(
    cases: list[Case], classes: Classes, start: Array | None = None, steps: int = _STEPS
) -> tuple[Weights, Array]:
    cases = sorted(cases, key=lambda case: len(case[1].lattice.cuts))
    shards = [Shard(cases[rows], classes) for rows in blocks(len(cases), _ROWS_TOGETHER)][::-1]
    with single_threaded_blas(), ThreadPoolExecutor(WORKERS) as pool:

        def objective(values: Array) -> tuple[float, Array]:
            weights = _unpack(values)
            losses, slopes = zip(*pool.map(lambda shard: shard.loss(weights), shards), strict=True)
            return sum(losses) + values @ values / 2, sum(map(_pack_gradient, slopes)) + values

        count = sum(int(np.prod(shape)) for shape, _ in _PARTS.values())
        result = minimize(
            objective,
            np.zeros(count) if start is None else start,
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": steps, "maxcor": 40},
        )
    print(f"loss {result.fun:.0f}, gradient {np.linalg.norm(result.jac):.1f}")
    return _unpack(result.x), result.x


def _fit_spaces(cases: list[Case]) -> Array:
    cues, spaced, counts = [], [], []
    for example, row, true_symbols, _ in cases:
        kept = [index for index, name in enumerate(example.symbols) if name != LIGATURE]
        names = [example.symbols[index] for index in kept]
        boxes = np.array(
            [[*example.points[i].min(axis=0), *example.points[i].max(axis=0)] for i in kept]
        )
        edges = np.flatnonzero(true_symbols.any(axis=1))
        nearest = edges[np.abs(boxes[:, :1] - row.lattice.boxes[edges, 0]).argmin(axis=1)]
        own = space_cues(gaps(boxes, row.cues[1].height[nearest], names), names)
        for place, index in enumerate(kept[1:]):
            if (
                example.source not in _WITHOUT_TRUE_SPACES
                and names[place] in DIGITS
                and names[place + 1] in DIGITS
            ):
                cues.append(own[place])
                spaced.append(example.spaced[index])
                counts.append(example.weight)
    return np.asarray(
        LogisticRegression(C=1000, fit_intercept=False, max_iter=1000)
        .fit(cues, spaced, counts)
        .coef_[0]
    )


def prepare(judge: Judge, examples: list[Example]) -> list[Case]:
    cases, lost = [], Counter[str]()
    for rows in blocks(len(examples), _ROWS_TOGETHER):
        lattices = [(one.ink, Lattice(one.ink, one.ink.marks)) for one in examples[rows]]
        for example, row in zip(examples[rows], candidates(judge, lattices, {}), strict=True):
            truth = true_edges(example, row.lattice, judge.readable.names)
            if truth is None:
                lost[example.source] += 1
            else:
                cases.append((example, row, *truth))
    for source, count in Counter(example.source for example in examples).items():
        print(f"{source}: {count} rows, of which {lost[source]} have no true path")
    return cases


def write(weights: Weights, path: Path) -> None:
    def rounded(values: Array) -> object:
        return (values.astype(float).round(2) + 0.0).tolist()

    sizes = np.cumsum([*map(len, CURVES.values()), *[1] * len(FLAGS)])
    tables = {
        "cues": {
            role: dict(zip((*CURVES, *FLAGS), map(rounded, np.split(column, sizes)), strict=False))
            for role, column in zip(ROLES, weights.cues.T, strict=True)
        },
        "shape": dict(zip(KINDS, map(rounded, weights.shape.T), strict=True)),
        "follows": dict(zip(TOKENS, map(rounded, weights.follows.swapaxes(0, 1)), strict=True)),
        "brackets": rounded(weights.brackets),
        "spaces": rounded(weights.spaces),
    }
    text = json.dumps(tables, ensure_ascii=False, indent=1)
    one_line_a_list = re.sub(r"\n\s*(?=[-\d])|(?<=\d)\n\s*", "", text)
    path.write_text(one_line_a_list + "\n", "utf-8")


def fit_medium(
    own: list[Case],
    other: list[Case],
    classes: Classes,
    start: Array | None = None,
    steps: int = _STEPS,
) -> tuple[Weights, Array]:
    weights, values = fit([*own, *other[::_BORROWED]], classes, start, steps)
    return replace(weights, spaces=_fit_spaces(own)), values


def main() -> None:
    data, rng, judge = Path(sys.argv[1]), np.random.default_rng(0), Judge(built_in(), ())
    drawn = prepare(judge, list(drawings(data, rng)))
    pictured = prepare(judge, [*pictures(data, rng), *cheques(data, judge)])
    typeset = prepare(judge, list(screenshots(rng)))
    for medium, own, other in (
        (Medium.DRAWING, drawn, pictured),
        (Medium.PICTURE, pictured, drawn),
        (Medium.PRINT, typeset, pictured),
    ):
        write(fit_medium(own, other, judge.readable)[0], weights_file(medium))


if __name__ == "__main__":
    main()
