"""What the network is shown of a 28×28 image.

A model file names its recipe, and must read alike for ever: never change what a released recipe
computes, here or in `normalize`. Add one under a new name.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from rbf_desktop.ink.features.normalize import moments, normalize
from rbf_desktop.ink.image import SIDE
from rbf_desktop.runtime.arrays import Array, blocks

DIRECTIONS = 8  # east first, then clockwise on the screen

_SHAPES = 4
_POSES = 2
_GRID = 5
_COARSE_GRID = 4
_BATCH = 128  # the planes of this many images stay in the processor's cache


@dataclass(frozen=True)
class Recipe:
    name: str
    size: int = 0  # pixels a side after normalizing; 0 for the raw pixels
    curvature: bool = False
    components: int = 0  # how many the features are projected to
    pose: bool = False  # whether it also tells the size and slant that normalizing takes away
    as_written: bool = False  # whether it adds a coarse view of the image before normalizing
    spherical: bool = False  # whether the projected features are scaled to unit length

    @property
    def length(self) -> int:
        if not self.size:
            return SIDE**2
        planes = DIRECTIONS + (_SHAPES if self.curvature else 0)
        coarse = DIRECTIONS * _COARSE_GRID**2 if self.as_written else 0
        return planes * _GRID**2 + coarse + (_POSES if self.pose else 0)

    def __call__(self, images: Array) -> Array:
        """(images, 28, 28) uint8 to (images, length) float32."""
        if not self.size:
            return images.reshape(-1, SIDE**2) / np.float32(255)
        features = np.empty((len(images), self.length), np.float32)
        for rows in blocks(len(images), _BATCH):
            features[rows] = np.concatenate(list(self._parts(images[rows]))).T
        return features

    def _parts(self, images: Array) -> Iterator[Array]:
        """Each of shape (features, images)."""
        digits = normalize(images, self.size)
        yield _pooled(_direction_planes(digits))
        if self.curvature:
            yield 0.5 * _pooled(_shape_planes(digits))
        if self.as_written:
            yield 0.5 * _pooled(_direction_planes(_halved(images)), _COARSE_GRID)
        if self.pose:
            yield _pose(images).T


PIXELS = Recipe("pixels-1")
DIRECTIONS_PLAIN = Recipe(
    "directions-3", size=20, components=110, pose=True, as_written=True, spherical=True
)
DIRECTIONS_FINE = replace(
    DIRECTIONS_PLAIN, name="directions-curvature-3", size=24, curvature=True, components=150
)
RECIPES = {
    recipe.name: recipe
    for recipe in (
        PIXELS,
        DIRECTIONS_PLAIN,
        DIRECTIONS_FINE,
        Recipe("directions-2", size=20, components=100, pose=True),
        Recipe("directions-curvature-2", size=24, curvature=True, components=144, pose=True),
        Recipe("directions-1", size=20, components=100),
        Recipe("directions-curvature-1", size=24, curvature=True, components=144),
    )
}


def edge_directions(image: Array) -> Array:
    """The eight direction planes of one image before pooling, to look at."""
    planes = _direction_planes(normalize(image[None], DIRECTIONS_FINE.size))
    return np.array([plane[..., 0] for plane in planes])


def _halved(images: Array) -> Array:
    """At half the size, with the images last."""
    pixels = images.transpose(1, 2, 0).astype(np.uint16, order="C")
    pixels = pixels[::2] + pixels[1::2]
    return np.asarray(pixels[:, ::2] + pixels[:, 1::2], np.float32)


def _pose(images: Array) -> Array:
    """How small a mark is, and how far it leans if it is a line. Both are 0 for most digits."""
    _, _, across, down, slant = moments(images)
    mean, spread = (across + down) / 2, np.hypot((across - down) / 2, slant)
    smallness = np.log(20 / (mean + spread)).clip(0, 2.5)
    straightness = ((spread / mean - 0.8) / 0.12).clip(0, 1)
    return np.column_stack([0.25 * smallness, 0.7 * straightness * slant / mean])


def _direction_planes(digits: Array) -> Iterator[Array]:
    """Sobel gradients, each split between its two nearest of eight directions."""
    pairs = digits[:-1] + digits[1:]
    smooth, change = pairs[:-1] + pairs[1:], pairs[1:] - pairs[:-1]
    gx = smooth[:, 2:] - smooth[:, :-2]
    pairs = change[:, :-1] + change[:, 1:]
    gy = pairs[:, :-1] + pairs[:, 1:]
    # The part along a direction is the smaller of the positive parts along its two neighbours.
    zero = np.zeros_like(gx)
    root = np.float32(np.sqrt(2))
    ahead = [gx - gy, root * gx, gx + gy, root * gy]
    parts = [np.maximum(part, zero) for part in ahead]
    parts += [np.subtract(up, part, out=part) for up, part in zip(parts, ahead, strict=True)]
    for direction in range(DIRECTIONS):
        yield np.minimum(parts[direction], parts[(direction + 2) % DIRECTIONS])


def _shape_planes(digits: Array) -> Iterator[Array]:
    """How the blurred ink curves: holes and line ends, then the two kinds of saddle."""
    for _ in range(3):
        digits = digits[1:] + digits[:-1]
        digits = digits[:, 1:] + digits[:, :-1]
    across, down = digits[1:-1, 2:] + digits[1:-1, :-2], digits[2:, 1:-1] + digits[:-2, 1:-1]
    rise = digits[2:] - digits[:-2]
    # The Hessian's eigenvalues are mean ± spread, here doubled.
    mean = across + down - 4 * digits[1:-1, 1:-1]
    spread = np.sqrt(np.square(across - down) + 0.25 * np.square(rise[:, 2:] - rise[:, :-2]))
    zero = np.zeros_like(mean)
    excess = np.abs(mean) - spread
    cap = np.maximum(excess, zero)
    hollow = (mean > 0).astype(np.float32)
    for plane in (4 * cap, cap - excess):
        part = plane * hollow
        yield part
        yield plane - part


@cache
def _pooling(size: int, grid: int) -> Array:
    """(grid, size) Gaussian weights."""
    spacing = size / grid
    distances = np.arange(size) - ((np.arange(grid) + 0.5) * spacing - 0.5)[:, None]
    sigma = np.sqrt(2) * spacing / np.pi
    return np.asarray(np.exp(-0.5 * np.minimum((distances / sigma) ** 2, 40)).astype(np.float32))


def _pooled(planes: Iterator[Array], grid: int = _GRID) -> Array:
    """Pool each plane on the grid, take square roots and scale to unit length."""
    rows = []
    for plane in planes:
        size, _, count = plane.shape
        rows.append(_pooling(size, grid) @ plane.reshape(size, -1))
    cells = (_pooling(size, grid) @ np.array(rows).reshape(-1, size, count)).reshape(-1, count)
    return np.asarray(np.sqrt(cells / np.maximum(cells.sum(axis=0), 1e-6)))
