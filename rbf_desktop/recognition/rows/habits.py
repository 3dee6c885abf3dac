"""A page is read twice: the second time, with the habits that it showed the first."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from rbf_desktop.ink.layout.media import Medium
from rbf_desktop.ink.symbols import UNKNOWN
from rbf_desktop.recognition.judge import Judge
from rbf_desktop.recognition.rows.candidates import Candidates
from rbf_desktop.recognition.rows.decoding import SKIPPED, Choice, Decoder
from rbf_desktop.runtime.arrays import Array

_FEWEST = 12  # symbols that tell of habits
_CLEAR, _LIKELY = 0.95, 0.7
_PLAIN_LETTER = 0.5  # an output that no habit overrules
_NEARLY_ALL = 0.8
_ROWS_AROUND = 4  # heights
_IN_A_COLUMN = 5.0  # log-odds against a word
_USUAL_DIGIT, _USUAL_SIGN, _USUAL_UNKNOWN = 0.08, 0.03, 0.08  # shares of all symbols
_STRONGEST = 3.0  # log-odds


def decode_page(judge: Judge, rows: Sequence[Candidates], allowed: Array) -> list[list[Choice]]:
    """Habits choose between close calls. They never make a symbol sure."""
    decoder = Decoder(judge, rows, allowed)
    paths = decoder.paths()
    chosen = [choice for path in paths for choice in path if choice.label != SKIPPED]
    # In print, one doubtful shape is doubtful everywhere, and would count as never seen.
    if len(chosen) < _FEWEST or judge.is_own_alphabet or rows[0].lattice.medium is Medium.PRINT:
        return paths
    # A column of numbers and a page of them are the same evidence, so only the stronger counts.
    in_columns, prose = np.concatenate(list(_columns(judge, rows, paths))), _prose(judge, chosen)
    words = np.where(in_columns < 0, in_columns, prose)
    unknown = judge.readable.names.index(UNKNOWN)
    is_plain_letter = np.concatenate([row.outputs[:, unknown] for row in rows]) > _PLAIN_LETTER
    words[is_plain_letter] = words[is_plain_letter].clip(0)
    prior = _rarities(judge, chosen) + _decimal_mark(judge, paths) + words
    again = []
    for first, second in zip(paths, decoder.paths(prior), strict=True):
        before = {(choice.edge, choice.label): choice.confidence for choice in first}
        again.append(
            [
                c._replace(confidence=min(c.confidence, before.get((c.edge, c.label), 0.5)))
                for c in second
            ]
        )
    return again


def _rarities(judge: Judge, chosen: list[Choice]) -> Array:
    """Symbols that the page never clearly has are less likely."""
    names = judge.readable.names
    counts = np.zeros(len(names))
    for choice in chosen:
        counts[choice.label] += (
            choice.confidence if choice.confidence > _CLEAR or names[choice.label] == UNKNOWN else 0
        )
    usual = np.where(judge.readable.full_size, _USUAL_DIGIT, _USUAL_SIGN)
    usual[names.index(UNKNOWN)] = _USUAL_UNKNOWN
    rarities = np.log((counts + 0.3) / (usual * len(chosen) + 0.3)).clip(-_STRONGEST, 0)
    return np.asarray(rarities * ~judge.own)


def _clear_digits(judge: Judge, paths: list[list[Choice]]) -> list[list[Choice]]:
    full_size = judge.readable.full_size
    return [
        [c for c in path if c.label != SKIPPED and full_size[c.label] and c.confidence > _LIKELY]
        for path in paths
    ]


def _columns(
    judge: Judge, rows: Sequence[Candidates], paths: list[list[Choice]]
) -> Iterator[Array]:
    """For each row's edges: ink with digits both above and below it is no word."""
    is_unknown = np.array(judge.readable.names) == UNKNOWN
    pairs = zip(rows, _clear_digits(judge, paths), strict=True)
    digits = np.concatenate([row.lattice.boxes[[c.edge for c in own]] for row, own in pairs])
    x, y = (digits[:, :2] + digits[:, 2:]).T / 2
    for row in rows:
        height, (left, top, right, bottom) = row.lattice.height, row.lattice.boxes.T[..., None]
        near = (y > top.min() - _ROWS_AROUND * height) & (y < bottom.max() + _ROWS_AROUND * height)
        is_in_line = (x[near] > left - height / 2) & (x[near] < right + height / 2)
        above, below = (
            (is_in_line & side).any(axis=1) for side in (y[near] < top, y[near] > bottom)
        )
        yield -_IN_A_COLUMN * np.outer(above & below, is_unknown)


def _prose(judge: Judge, chosen: list[Choice]) -> Array:
    """Among words and no clear digit, a digit is likely a letter too; among digits, the reverse."""
    is_unknown = np.array(judge.readable.names) == UNKNOWN
    labels = [choice.label for choice in chosen]
    is_digit = judge.readable.full_size[labels]
    has_digits = (is_digit & [choice.confidence > _CLEAR for choice in chosen]).any()
    is_prose = not has_digits and is_unknown[labels].mean() > 0.5
    is_numbers = is_digit.mean() > _NEARLY_ALL
    return np.asarray(_STRONGEST * is_unknown * (int(is_prose) - int(is_numbers)))


def _decimal_mark(judge: Judge, paths: list[list[Choice]]) -> Array:
    """One writer keeps to a point or to a comma."""
    names = judge.readable.names
    prior = np.zeros(len(names))
    if "." not in names or "," not in names:
        return prior
    point, comma = names.index("."), names.index(",")
    labels = ([choice.label for choice in path if choice.label != SKIPPED] for path in paths)
    # A comma is often too short to be one, and a point is seldom too long.
    votes = [
        1.5 if right == comma else -1
        for row in labels
        for left, right in pairwise(row)
        if right in (point, comma) and judge.readable.full_size[left]
    ]
    lean = np.sum(votes) / (np.abs(votes).sum() + 3)
    used, unused = (comma, point) if lean > 0 else (point, comma)
    prior[used], prior[unused] = min(4 * abs(lean), 1.5), -min(8 * abs(lean), _STRONGEST)
    return prior
