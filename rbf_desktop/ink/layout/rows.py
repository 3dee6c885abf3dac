"""Sorting pieces of ink into rows of writing."""

from collections.abc import Sequence

from rbf_desktop.ink.pieces import Box, enclose

_REACH = 4.0  # heights; farther pieces are compared as parts of whole rows


def _level(a: Box, b: Box) -> bool:
    return min(a.bottom, b.bottom) - max(a.top, b.top) >= 0.45 * min(a.height, b.height)


def _chains(boxes: Sequence[Box], reach: float) -> list[list[int]]:
    """Link each box to its nearest level neighbour on both sides, so a row may climb or fall."""
    chain_of = [[index] for index in range(len(boxes))]
    order = sorted(range(len(boxes)), key=lambda index: boxes[index].left + boxes[index].right)
    for place, index in enumerate(order):
        box = boxes[index]
        for side in (range(place + 1, len(order)), range(place - 1, -1, -1)):
            for other in map(order.__getitem__, side):
                near = boxes[other]
                if _level(box, near):
                    gap = max(near.left - box.right, box.left - near.right)
                    height = max(box.height, near.height)
                    # Rows that share columns lie above each other, even if slanted ones overlap.
                    linked = gap <= reach * height if reach else gap >= 0
                    if linked and chain_of[index] is not chain_of[other]:
                        chain_of[index] += chain_of[other]
                        for member in chain_of[other]:
                            chain_of[member] = chain_of[index]
                    # A short neighbour may be a loose bar: look on for a whole digit.
                    if near.height >= 0.5 * box.height:
                        break
    return list({id(chain): chain for chain in chain_of}.values())


def find_rows(boxes: Sequence[Box]) -> list[list[int]]:
    """The pieces of each row, with the rows from top to bottom."""
    words = _chains(boxes, _REACH)
    lines = _chains([enclose(boxes[piece] for piece in word) for word in words], 0)
    rows = [[piece for word in line for piece in words[word]] for line in lines]
    return sorted(rows, key=lambda row: sum(boxes[i].top + boxes[i].bottom for i in row) / len(row))
