"""From the candidates of rows to their symbols."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rbf_desktop.ink.layout.paths import cheapest_path
from rbf_desktop.ink.layout.scores import NEVER, handicaps, scores, shape_cues, skippable
from rbf_desktop.ink.layout.trellis import Graph, symbol_chances
from rbf_desktop.ink.symbols import UNKNOWN
from rbf_desktop.recognition.judge import Judge
from rbf_desktop.recognition.rows.candidates import Candidates
from rbf_desktop.recognition.rows.wholeness import alphabet_scores, among_digits
from rbf_desktop.runtime.arrays import Array

SKIPPED = -1

_TAUGHT_GROUP = 8.0  # log-odds
_UNWANTED = -3.0
_CONSPICUOUS = set(".,-+×÷:=")
# A best guess is worth more than "?", except where the network plainly sees a letter.
_NO_SYMBOL_OUTPUTS, _UNKNOWN_ODDS = (0.5, 0.9), (0.25, 3.0)
_OWN_HINT = 0.3  # an output for own symbols that outweighs any for no symbol
_SAME_EXTENT = 0.35  # of the row's height
_TAUGHT_CONFIDENCE = 0.99


class Choice(NamedTuple):
    edge: int
    label: int  # among the readable classes, or SKIPPED
    confidence: float
    alternative: int


def log_odds(judge: Judge, row: Candidates, allowed: Array) -> tuple[Array, Array]:
    """Of each edge for each readable class, and for being a link or a speck."""
    outputs = row.outputs
    names = judge.readable.names
    if "/" in names and "1" in names and not allowed[names.index("/")]:
        outputs = outputs.copy()
        outputs[:, names.index("1")] += outputs[:, names.index("/")].clip(0)
    if judge.is_own_alphabet:
        symbols, skips = alphabet_scores(judge, row.lattice, outputs)
    else:
        symbols, skips = scores(row.cues[0], shape_cues(outputs), judge.readable, row.weights)
        if judge.own.any():
            symbols = among_digits(judge, row.lattice, outputs, symbols)
    # A point or a minus that may not be read is still there, and will stand as "?".
    unwanted = np.where([name in _CONSPICUOUS for name in names], _UNWANTED, NEVER)
    symbols = symbols + handicaps(row.lattice)[:, None] + np.where(allowed, 0, unwanted)
    return symbols, np.where(skippable(row.lattice), skips, NEVER)


class Decoder:
    """For rows of one medium. `allowed` has a flag for each readable class."""

    def __init__(self, judge: Judge, rows: Sequence[Candidates], allowed: Array) -> None:
        self._judge, self._rows = judge, rows
        odds = [_as_taught(judge, row, *log_odds(judge, row, allowed), allowed) for row in rows]
        self._symbols, self._skips = map(np.concatenate, zip(*odds, strict=True))
        self._graph = Graph([row.lattice for row in rows])

    def paths(self, prior: Array | float = 0.0) -> list[list[Choice]]:
        """The best through each row, with `prior` added to the log-odds."""
        judge, rows = self._judge, self._rows
        chances, passes, _ = symbol_chances(
            self._graph,
            self._symbols + prior,
            self._skips,
            judge.readable.by_token,
            rows[0].weights,
        )
        bounds = np.cumsum([len(row.outputs) for row in rows])[:-1]
        parts = zip(
            rows, np.split(chances, bounds), np.split(passes.sum(axis=1), bounds), strict=True
        )
        return [_best_path(judge, *part) for part in parts]


def _as_taught(
    judge: Judge, row: Candidates, symbols: Array, skips: Array, allowed: Array
) -> tuple[Array, Array]:
    """Ink that was taught reads as taught, wherever it stands, and tends to stay together."""
    lattice = row.lattice
    taught = [
        e
        for e in np.flatnonzero(row.lessons >= 0).tolist()
        if allowed[judge.lesson_labels[row.lessons[e]]]
    ]
    if not taught:
        return symbols, skips
    for edge in taught:
        score = max(symbols[edge].max() - handicaps(lattice)[edge], skips[edge].max())
        marks = len({id(piece.whole) for piece in lattice.groups[edge]})
        symbols[edge], skips[edge] = NEVER, NEVER
        symbols[edge, judge.lesson_labels[row.lessons[edge]]] = score + _TAUGHT_GROUP * (marks > 1)
    # A row that was taught from end to end is cut as in its latest lesson.
    latest = row.lessons.max()
    costs = {edge: -np.exp2(row.lessons[edge] - latest) for edge in taught}
    costs |= dict.fromkeys(np.flatnonzero(skips.max(axis=1) > NEVER), 0.0)
    if path := _cheapest(row, costs):
        others = np.setdiff1d(np.arange(len(symbols)), path)
        symbols[others], skips[others] = NEVER, NEVER
    return symbols, skips


def _cheapest(row: Candidates, costs: dict[int, float]) -> list[int] | None:
    starts, stops = row.lattice.starts.tolist(), row.lattice.stops.tolist()
    arcs = sorted((starts[edge], stops[edge], cost, edge) for edge, cost in costs.items())
    return cheapest_path(arcs, 0, len(row.lattice.cuts) - 1)


def _best_path(judge: Judge, row: Candidates, chances: Array, passes: Array) -> list[Choice]:
    """The path on which the most ink is likely to be read rightly."""
    lattice = row.lattice
    preferred = chances.copy()
    unknown = judge.readable.names.index(UNKNOWN)
    # The user's own symbols are letters to the network too.
    strangeness = (
        row.outputs[:, unknown] - row.outputs[:, judge.own].sum(axis=1).clip(0) / _OWN_HINT
    )
    preferred[:, unknown] *= np.interp(strangeness, _NO_SYMBOL_OUTPUTS, _UNKNOWN_ODDS)
    labels, best = preferred.argmax(axis=1), np.maximum(preferred.max(axis=1), passes).clip(0, 1)
    costs = -np.log(best + 1e-30) * (lattice.stops - lattice.starts)
    path = np.array(_cheapest(row, dict(enumerate(costs.tolist()))))

    # Another cut that gives the same symbol in about the same place is no rival.
    lefts, rights = lattice.boxes[:, 0] / lattice.height, lattice.boxes[:, 2] / lattice.height
    sizes = (lattice.piece_boxes[:, 2:] - lattice.piece_boxes[:, :2]).sum(axis=1)
    likely = np.flatnonzero(chances.max(axis=1) > 1e-6)
    main = np.array(
        [
            a + sizes[a:b].argmax()
            for a, b in zip(lattice.firsts[path], lattice.ends[path], strict=True)
        ]
    )[:, None]
    covers = (lattice.firsts[likely] <= main) & (main < lattice.ends[likely])
    shift = np.maximum(
        np.abs(lefts[likely] - lefts[path, None]), np.abs(rights[likely] - rights[path, None])
    )
    agreeing, everywhere = (
        (covers & (shift < _SAME_EXTENT)) @ chances[likely],
        covers @ chances[likely],
    )

    choices = []
    for step, edge in enumerate(path.tolist()):
        label = int(labels[edge])
        if passes[edge] > preferred[edge, label]:
            # Only a speck can hide a symbol: a link's other fate is to join its neighbour.
            on_its_own = float(chances[edge].sum())
            choices.append(Choice(edge, SKIPPED, 1 - on_its_own, label))
            continue
        confidence = min(float(agreeing[step, label]), 1.0)
        if row.lessons[edge] >= 0:
            confidence = max(confidence, _TAUGHT_CONFIDENCE)
        rivals = everywhere[step] + 1e-9 * row.outputs[edge]
        rivals[label] = -np.inf
        choices.append(Choice(edge, label, confidence, int(rivals.argmax())))
    return choices


def align(
    judge: Judge, rows: Sequence[Candidates], names: Sequence[str]
) -> list[tuple[Candidates, int]] | None:
    """The edges that best read as exactly these symbols, if the rows can be cut so."""
    readable = judge.readable.names
    edges: list[tuple[Candidates, int]] = []
    arcs, first_node = [], 0
    for row in rows:
        symbols, skips = log_odds(judge, row, np.ones(len(readable), bool))
        fits = [
            symbols[:, readable.index(name)] if name in readable else symbols.max(axis=1)
            for name in names
        ]
        lattice = row.lattice
        for edge in np.argsort(lattice.starts, kind="stable").tolist():
            start, stop = first_node + lattice.starts[edge], first_node + lattice.stops[edge]
            arcs += [
                ((start, done), (stop, done + 1), -fit[edge], len(edges))
                for done, fit in enumerate(fits)
            ]
            if (skip := skips[edge].max()) > NEVER:
                arcs += [
                    ((start, done), (stop, done), -skip, SKIPPED) for done in range(len(names) + 1)
                ]
            edges.append((row, edge))
        first_node += len(lattice.cuts) - 1
    path = cheapest_path(arcs, (0, 0), (first_node, len(names)))
    return None if path is None else [edges[number] for number in path if number != SKIPPED]
