"""Real, joined amounts as examples. Their labels give only the digits, so the weights at hand say
where those lie, and what else is there.
"""

import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from rbf_desktop.ink.layout.cues import FLAGS
from rbf_desktop.ink.layout.lattice import Lattice
from rbf_desktop.ink.layout.paths import cheapest_path
from rbf_desktop.ink.pages.page import pages, scan
from rbf_desktop.recognition.judge import Judge
from rbf_desktop.recognition.rows.candidates import candidates
from rbf_desktop.recognition.rows.decoding import log_odds
from rbf_desktop.storage.pictures import open_picture
from tools.composing import LIGATURE
from tools.examples import Example

_BETWEEN = ".,-="
_SWALLOWED = FLAGS.index("swallowed point") - len(FLAGS)
_HOPELESS = 0.08  # the network's output for a digit; below it, the cut is likely wrong


def _is_clear_dot(lattice: Lattice, edge: int) -> bool:
    piece, *others = lattice.groups[edge]
    is_low = piece.box.bottom > np.median(lattice.piece_boxes[:, 3]) - 0.3 * lattice.height
    is_solid = piece.faintness < 0.35 and min(piece.box.width, piece.box.height) >= lattice.pen
    return bool(not others and piece.ink is piece.whole and is_low and is_solid)


def cheques(data: Path, judge: Judge) -> Iterator[Example]:
    """The odd rows. The even ones are left for measuring."""
    with (data / "cheques" / "labels.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))[1::2]
    names = judge.readable.names
    for fields in rows:
        ink, digits = (
            pages(scan(open_picture(data / "cheques" / fields["file"])))[0].ink,
            fields["text"],
        )
        if not ink.marks:
            continue
        (row,) = candidates(judge, [(ink, lattice := Lattice(ink, ink.marks))], {})
        symbols, skips = log_odds(judge, row, np.ones(len(names), bool))
        # Or the weights would teach themselves to take a point for a crumb of its neighbour.
        symbols[row.cues[0][:, _SWALLOWED] > 0.4] -= 20
        steps, arcs = [], []
        for edge in np.argsort(lattice.starts, kind="stable").tolist():
            extras = {LIGATURE: skips[edge].max()} | {
                name: symbols[edge, names.index(name)] for name in _BETWEEN
            }
            if _is_clear_dot(
                lattice, edge
            ):  # or the weights would teach themselves to pass it over
                del extras[LIGATURE]
            extra = max(extras, key=extras.__getitem__)
            for done in range(len(digits) + 1):
                moves = [
                    (extra, extras[extra], 0),
                    *((d, symbols[edge, names.index(d)], 1) for d in digits[done : done + 1]),
                ]
                for name, score, advance in moves:
                    arcs.append(
                        (
                            (lattice.starts[edge], done),
                            (lattice.stops[edge], done + advance),
                            -score,
                            len(steps),
                        )
                    )
                    steps.append((edge, name))
        path = [
            steps[n]
            for n in cheapest_path(arcs, (0, 0), (len(lattice.cuts) - 1, len(digits))) or []
        ]
        if (
            path
            and min(
                row.outputs[e, names.index(n)] + (n == "1") * 0.5 for e, n in path if n.isdigit()
            )
            > _HOPELESS
        ):
            points = [
                np.concatenate([piece.outline for piece in lattice.groups[edge]])
                for edge, _ in path
            ]
            yield Example("cheques", ink, [name for _, name in path], [False] * len(path), points)
