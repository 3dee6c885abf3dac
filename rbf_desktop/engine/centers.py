"""Where the hidden units sit, and how wide they are."""

import numpy as np

from rbf_desktop.engine.network import Units, squared_distances
from rbf_desktop.runtime.arrays import Array, Rows, blocks
from rbf_desktop.runtime.parallel import map_rows
from rbf_desktop.runtime.progress import Budget, Steps

_BLOCK = 1024
_NEIGHBOURS = 3
KMEANS_SAMPLES = 100_000


def nearest_center(samples: Rows, centers: Array) -> Steps[Array]:
    units = Units(centers, np.ones(len(centers), centers.dtype))

    def nearest(rows: slice) -> Array:
        return np.asarray(units.exponents(samples[rows]).argmax(axis=1))

    return map_rows(nearest, len(samples), _BLOCK)


def cluster_means(values: Array, clusters: Array, fallback: Array) -> Steps[Array]:
    """The mean of `values` in each cluster; an empty cluster keeps its row of `fallback`."""
    order = np.argsort(clusters, kind="stable")
    edges = np.searchsorted(clusters[order], np.arange(len(fallback) + 1)).tolist()

    def means(chosen: slice) -> Array:
        result = fallback[chosen].copy()
        for row, cluster in enumerate(range(chosen.start, chosen.stop)):
            members = order[edges[cluster] : edges[cluster + 1]]
            if len(members):
                result[row] = values[members].sum(axis=0, dtype=result.dtype) / len(members)
        return result

    return map_rows(means, len(fallback), 256)


def lloyd_steps(samples: Array, centers: Array, count: int) -> Steps[Array]:
    """k-means: move each center to the mean of the samples nearest to it, `count` times."""
    budget = Budget(count)
    for _ in range(count):
        nearest = yield from budget.spend(0.9, nearest_center(samples, centers))
        centers = yield from budget.spend(0.1, cluster_means(samples, nearest, centers))
    return centers


def _starting_centers(samples: Array, count: int, rng: np.random.Generator) -> Array:
    """Distinct samples. If they run out, up to as many spares go between pairs of them."""
    # Equal samples have equal fingerprints, and sorting those is much cheaper than sorting rows.
    fingerprints = np.einsum("ij,j->i", samples, rng.normal(size=samples.shape[1]))
    distinct = rng.permutation(np.unique(fingerprints, return_index=True)[1])
    centers: Array = samples[distinct[:count]]
    spares = min(count - len(centers), len(centers))
    shares = rng.uniform(0.3, 0.7, (spares, 1)).astype(samples.dtype)
    between = shares * centers[:spares] + (1 - shares) * np.roll(centers, 1, axis=0)[:spares]
    return np.concatenate([centers, between])


def _share_out(count: int, sizes: Array) -> Array:
    """One center for each class and the rest in proportion, adding up to `count`."""
    running = np.round(np.cumsum(sizes) / sizes.sum() * (count - len(sizes))).astype(int)
    return np.asarray(1 + np.diff(running, prepend=0))


def place_centers(
    samples: Rows, groups: Array, count: int, steps: int, rng: np.random.Generator
) -> Steps[Array]:
    """k-means within each group of samples. Any leading run of the result is a fair selection."""
    names, sizes = np.unique(groups, return_counts=True)
    if len(names) > count:
        groups, names, sizes = np.zeros_like(groups), np.zeros(1), sizes.sum(keepdims=True)
    budget = Budget(len(groups))
    placed = []
    for name, size, share in zip(names, sizes, _share_out(count, sizes), strict=True):
        enough = max(size * KMEANS_SAMPLES // len(groups), 10 * share)
        members = samples[rng.permutation(np.flatnonzero(groups == name))[:enough]]
        start = _starting_centers(members, share, rng)
        placed.append((yield from budget.spend(size, lloyd_steps(members, start, steps))))
    return rng.permutation(np.concatenate(placed))


def neighbour_beta(centers: Array) -> float:
    """A β at which each unit overlaps its nearest neighbours well, in any number of dimensions."""
    if len(centers) == 1:
        return 1.0
    neighbours = min(_NEIGHBOURS, len(centers) - 1)
    distances = squared_distances(centers[:512], centers)
    spacing = float(np.partition(distances, neighbours)[:, : neighbours + 1].mean())
    spacing *= (neighbours + 1) / neighbours  # each center's zero distance to itself is in there
    return 0.35 / spacing if spacing > 1e-30 else 1.0


def classic_beta(centers: Array) -> float:
    """The tutorials' d_max² / 4m, made for 1,000 centers on pixels: fewer count as 1,000."""
    largest = max(
        float(squared_distances(centers[rows], centers).max())
        for rows in blocks(len(centers), _BLOCK)
    )
    return largest / (4 * max(len(centers), 1000)) or 1.0
