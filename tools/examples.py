"""Rows of ink with the edges that their true reading may take, to fit the lattice's weights on."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from rbf_desktop.ink.layout.lattice import Lattice
from rbf_desktop.ink.layout.scores import skippable
from rbf_desktop.ink.pieces import Ink
from rbf_desktop.ink.strokes.ligatures import along
from rbf_desktop.ink.strokes.stroke_ink import StrokeInk
from rbf_desktop.ink.symbols import DIGITS, SIGNS, UNKNOWN
from rbf_desktop.runtime.arrays import Array
from tools import fonts, texts
from tools.composing import LIGATURE, Composer, Line, as_unknown, real_lines
from tools.picturing import Pictured, ink_of, on_screen, photographed, printed, with_specks
from tools.varying import varied

_FREE = -1  # a piece that may join either neighbour, or be passed over
_CLEAR_SHARE = 0.65
_FACES = [*fonts.LEARNED, *fonts.FITTED * 4]
_SPACE_ON_A_SCREEN, _SPACE_ON_PAPER = 0.8, 0.6  # heights; people spread out on a screen


@dataclass(frozen=True, eq=False)
class Example:
    source: str
    ink: Ink
    symbols: list[str]  # LIGATURE for ink that is none
    spaced: list[bool]
    points: list[Array]  # on the ink of each symbol
    weight: float = 1.0


def drawn(source: str, line: Line, weight: float = 1.0) -> Example:
    points = [np.concatenate([along(s, 40)[0] for s in one.strokes]) for one in line.symbols]
    symbols, spaced = [one.symbol for one in line.symbols], [one.spaced for one in line.symbols]
    return Example(source, StrokeInk(line.strokes), symbols, spaced, points, weight)


def owners(example: Example, lattice: Lattice) -> Array | None:
    """For each piece, the symbol that it belongs to; None if a large one belongs to two."""
    symbol_of = np.repeat(np.arange(len(example.points)), [len(one) for one in example.points])
    outlines = np.array([piece.outline for piece in lattice.pieces])
    nearest = symbol_of[KDTree(np.concatenate(example.points)).query(outlines)[1]]
    is_symbol = np.array(example.symbols) != LIGATURE
    found = []
    for piece, votes in zip(lattice.pieces, nearest, strict=True):
        counts = np.bincount(votes, minlength=len(is_symbol)) * is_symbol
        is_small = piece.ink is not piece.whole and piece.box.height < 0.35 * lattice.height
        is_free = (
            piece.is_link
            or counts.sum() < len(votes) / 2
            or (is_small and counts.max() < _CLEAR_SHARE * len(votes))
        )
        named = {
            example.symbols[index]
            for index in np.flatnonzero(counts > (1 - _CLEAR_SHARE) * len(votes))
        }
        if (
            not is_free
            and np.sort(counts)[-2:][0] > (1 - _CLEAR_SHARE) * len(votes)
            and len(counts) > 1
            and named != {UNKNOWN}
        ):
            return None
        found.append(_FREE if is_free else counts.argmax())
    return np.array(found)


def true_edges(
    example: Example, lattice: Lattice, names: tuple[str, ...]
) -> tuple[Array, Array] | None:
    """Flags for (edges, classes) and (edges, 2), or None if no path gives the true reading."""
    owner = owners(example, lattice)
    if owner is None:
        return None
    if {i for i, name in enumerate(example.symbols) if name not in (LIGATURE, UNKNOWN)} - set(
        owner.tolist()
    ):
        return None
    symbols, skips = np.zeros((len(lattice.groups), len(names)), bool), skippable(lattice)
    reached = {0}
    for edge in np.argsort(lattice.starts[: lattice.plausible], kind="stable"):
        inside = owner[lattice.firsts[edge] : lattice.ends[edge]]
        own = set(inside.tolist()) - {_FREE}
        skips[edge] &= not own
        if own and {example.symbols[index] for index in own} == {UNKNOWN}:
            symbols[edge, names.index(UNKNOWN)] = True
        elif len(own) == 1 and (inside == min(own)).sum() == (owner == min(own)).sum():
            # A symbol that has lost much of its ink would teach that any crumb is one.
            top, bottom = lattice.boxes[edge, 1::2]
            is_whole = bottom - top + 3 * lattice.pen >= 0.75 * np.ptp(
                example.points[min(own)][:, 1]
            )
            symbols[edge, names.index(example.symbols[min(own)])] = is_whole
        if lattice.starts[edge] in reached and (symbols[edge].any() or skips[edge].any()):
            reached.add(lattice.stops[edge])
    return (symbols, skips) if len(lattice.cuts) - 1 in reached else None


def drawings(data: Path, rng: np.random.Generator) -> Iterator[Example]:
    lines, pen, mouse = (
        real_lines(data / "drawings" / f"{name}.jsonl")
        for name in ("lines-train", "pendigits-train", "mouse")
    )
    composer = Composer([*lines, *pen], rng, _SPACE_ON_A_SCREEN)
    yield from (drawn("real lines", line) for _, line in lines)
    yield from (drawn("real digits", line, 0.6) for _, line in [*pen[::2], *mouse])
    for _, line in lines * 5:
        yield drawn("varied lines", varied(line, rng), 0.5)
    for _, line in [*pen[1::2], *pen[::4], *mouse]:
        yield drawn("varied digits", varied(line, rng), 0.6)
    for _ in range(900):
        yield drawn("composed and varied", varied(composer.line(texts.line(rng)), rng), 0.5)
    for _ in range(900):
        yield drawn("composed", composer.line(texts.line(rng)), 0.5)
    for _ in range(1000):
        line = composer.line(texts.number(rng, decimals=0.1), gaps=(-0.06, 0.25))
        yield drawn("crowded numbers", varied(line, rng), 0.6)
    for _ in range(1500):
        line = composer.line("".join(rng.choice([*DIGITS, "1"], rng.integers(2, 7))))
        yield drawn("whole numbers", varied(line, rng, size_spread=0.14), 0.6)
    for _ in range(900):
        yield drawn("with words", varied(composer.line(texts.line(rng, words=0.6)), rng), 0.5)
    for _ in range(700):
        yield drawn("with units", varied(composer.line(texts.measure(rng)), rng), 0.5)
    for letter in rng.choice(composer.letters, 1200):
        yield drawn("varied letters", varied(composer.lone(letter), rng), 0.5)
    for _ in range(300):
        text = "".join(rng.choice(list("0000022568"), rng.integers(2, 5)))
        yield drawn("joined", composer.line(text, joining=0.8), 0.5)
    for kind in rng.choice(DIGITS, 1200):
        yield drawn("lone styles", composer.lone(kind), 0.3)
    for kind in rng.choice([sign for sign in SIGNS if sign not in ".,"], 400):
        yield drawn("lone signs", composer.lone(kind), 0.2)
    for kind in [*rng.choice(composer.letters, 700), *[UNKNOWN] * 300]:
        yield drawn("letters and doodles", composer.lone(kind), 0.5)
    for name in ("korean", "balinese"):
        foreign = real_lines(data / "alphabets" / f"{name}-train.jsonl")
        yield from (drawn("other scripts", as_unknown(line), 0.3) for _, line in foreign)
    for text in (texts.fraction_of_one, texts.raised) * 250:
        yield drawn("points first, and powers", varied(composer.line(text(rng)), rng), 0.4)
    for text in (texts.price, texts.price, texts.corrected) * 250:
        yield drawn("prices and corrections", varied(composer.line(text(rng)), rng), 0.4)


def pictures(data: Path, rng: np.random.Generator) -> Iterator[Example]:
    lines, pen = (
        real_lines(data / "drawings" / f"{name}.jsonl")
        for name in ("lines-train", "pendigits-train")
    )
    composer = Composer([*lines, *pen], rng, _SPACE_ON_PAPER)

    def example(source: str, picture: Pictured, weight: float) -> Iterator[Example]:
        picture = with_specks(picture, rng) if rng.random() < 0.45 else picture
        if ink := ink_of(picture):
            yield Example(source, ink, *picture[1:], weight)

    for _, line in lines[::2]:
        yield from example("real lines, photographed", photographed(line, rng), 0.4)
    for _, line in lines * 2:
        yield from example("varied lines, photographed", photographed(varied(line, rng), rng), 0.3)
    for _, line in pen[1::8]:
        yield from example("real digits, photographed", photographed(line, rng), 0.5)
    for digit in rng.choice(DIGITS, 1800):
        yield from example(
            "lone styles, photographed", photographed(composer.lone(digit), rng), 0.5
        )
    for _ in range(450):
        line = composer.line(texts.line(rng), joining=0.2)
        yield from example("composed, photographed", photographed(line, rng), 0.5)
    for _ in range(400):
        line = composer.line(texts.number(rng, decimals=0.5), gaps=(0.2, 0.8))
        yield from example("spread out, photographed", photographed(line, rng), 0.6)
    for _ in range(1000):
        line = composer.line(texts.number(rng, decimals=0.8), gaps=(0.1, 0.3))
        yield from example("decimals, photographed", photographed(line, rng), 0.6)
    for _ in range(700):
        line = composer.line(texts.number(rng), joining=0.4, gaps=(-0.03, 0.12))
        yield from example("touching, photographed", photographed(line, rng), 0.6)
    for _ in range(600):
        cells = [texts.digits(rng, rng.choice([1, 1, 2, 3])) for _ in range(rng.integers(3, 7))]
        line = varied(composer.line(" ".join(cells)), rng)
        yield from example("rows of a table, photographed", photographed(line, rng), 0.6)
    for _ in range(400):
        text = texts.digits(rng, 2) + "0" * int(rng.integers(2, 4))
        line = composer.line(text, joining=0.3, gaps=(-0.12, 0.05))
        yield from example("round numbers, photographed", photographed(line, rng), 0.6)
    for _ in range(600):
        yield from example("printed", printed(texts.line(rng), rng.choice(_FACES), rng), 0.5)
    for character in rng.choice([*DIGITS * 6, *"AEKMRTdhkmn"], 500):
        yield from example("printed alone", printed(character, rng.choice(_FACES), rng, 0.07), 0.4)
    for _ in range(600):
        text = texts.cell(rng).lstrip(".")
        yield from example("printed cells", printed(text, rng.choice(_FACES), rng), 0.3)
    # No point comes first here: on real scans, such a dot is far more often dirt.
    for text in (texts.raised, texts.raised, texts.price, texts.price, texts.corrected) * 100:
        line = composer.line(text(rng))
        yield from example("powers and prices, photographed", photographed(line, rng), 0.3)
    for _ in range(1200):
        picture, ink = on_screen(texts.cell(rng), rng.choice(_FACES), rng, is_alone=True)
        if ink:
            yield Example("alone on a screen", ink, *picture[1:], 0.3)


def screenshots(rng: np.random.Generator) -> Iterator[Example]:
    for _ in range(7000):
        text = texts.cell(rng) if rng.random() < 0.85 else texts.line(rng)
        picture, ink = on_screen(text, rng.choice(_FACES), rng)
        if ink:
            yield Example("on a screen", ink, *picture[1:], 0.8)
