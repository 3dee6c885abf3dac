"""The cheapest path through a graph without cycles."""

import math
from collections.abc import Hashable, Iterable

Arc = tuple[Hashable, Hashable, float, int]  # from where, to where, its cost, and its number


def cheapest_path(arcs: Iterable[Arc], start: Hashable, goal: Hashable) -> list[int] | None:
    """The numbers of its arcs. Every arc must come after all those that lead to it."""
    totals = {start: 0.0}
    arrivals: dict[Hashable, tuple[Hashable, int]] = {}
    for source, target, cost, number in arcs:
        total = totals.get(source, math.inf) + cost
        if total < totals.get(target, math.inf):
            totals[target], arrivals[target] = total, (source, number)
    if goal not in totals:
        return None
    path = []
    while goal != start:
        goal, number = arrivals[goal]
        path.append(number)
    return path[::-1]
