"""Joining the crumbs of broken strokes. Whole digits stay apart, however close they are."""

import math

import numpy as np
from scipy import ndimage

from rbf_desktop.ink.pictures.blots import Blot, merged
from rbf_desktop.ink.pictures.morphology import grow
from rbf_desktop.ink.pieces import enclose

_FEWEST_DOTS = 8  # that make a dotted stroke and not a patch of dust


def mended(blots: list[Blot]) -> list[Blot]:
    if len(blots) < 2:
        return blots
    largest = max(blots, key=lambda blot: blot.extent)
    pen = largest.stroke
    # Dust joins only what it nearly touches. Pen-sized dots and dashes bridge wider gaps.
    dust = [blot for blot in blots if blot.extent < max(pen, 4) and largest.extent >= 4]
    crumbs = [blot for blot in blots if blot.extent >= max(pen, 4) or largest.extent < 4]
    reach = int(np.clip(2 * pen + 1, 3, max(largest.extent, 3)))
    pieces = [blot for cluster in _clusters(crumbs, reach) for blot in _mend(cluster)]
    if len(dust) * len(pieces) > 20_000:
        return pieces
    return [
        merged([piece, *(speck for speck in dust if _beside(speck, piece))]) for piece in pieces
    ]


def _beside(speck: Blot, blot: Blot) -> bool:
    top, left = speck.top - blot.top, speck.left - blot.left
    rows = slice(max(top - 2, 0), max(top + speck.ink.shape[0] + 2, 0))
    columns = slice(max(left - 2, 0), max(left + speck.ink.shape[1] + 2, 0))
    return speck.box.distance(blot.box) < 2 and bool(blot.ink[rows, columns].any())


def _clusters(blots: list[Blot], reach: int) -> list[list[Blot]]:
    whole = merged(blots)
    labels, count = ndimage.label(grow(whole.ink > 0, reach + 1))
    clusters: list[list[Blot]] = [[] for _ in range(count)]
    for blot in blots:
        first = int((blot.ink[0] > 0).argmax())
        clusters[labels[blot.top - whole.top, blot.left - whole.left + first] - 1].append(blot)
    return clusters


def _mend(cluster: list[Blot]) -> list[Blot]:
    if len(cluster) < _FEWEST_DOTS and not any(blot.is_stroke for blot in cluster):
        return cluster
    tallest = max(blot.box.height for blot in cluster)
    hosts = [blot for blot in cluster if blot.box.height >= 0.6 * tallest]
    # Close rows of digits are a tall cluster too, but digits bend and dashes hardly do.
    bent = sum(blot.length > 1.7 * math.hypot(*blot.ink.shape) for blot in hosts)
    if tallest < 0.6 * enclose(blot.box for blot in cluster).height and bent < max(
        2, len(hosts) / 3
    ):
        return [merged(cluster)]
    parts = {blot: [blot] for blot in cluster if blot.extent > 0.35 * tallest}
    for blot in cluster:
        if blot not in parts:
            parts[min(hosts, key=lambda host: host.box.distance(blot.box))].append(blot)
    return [merged(part) for part in parts.values()]
