"""Telling ink from paper, whatever their colors and the light."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from rbf_desktop.ink.pictures.morphology import valleys
from rbf_desktop.runtime.arrays import Array

_SURVEY_SIDE = 320


def as_opaque(picture: Image.Image) -> Image.Image:
    """Any picture in mode L or RGB."""
    if picture.mode.startswith(("I", "F")):  # more than 8 bits, which `convert` would clip
        values = np.nan_to_num(np.asarray(picture, np.float32), posinf=0, neginf=0)
        low, high = min(values.min(), 0), values.max()
        return Image.fromarray(((values - low) * (255 / (high - low or 1))).astype(np.uint8))
    if picture.mode == "La":  # Pillow converts it to nothing else
        picture = picture.convert("LA")
    if picture.mode == "LAB":
        return picture.getchannel("L")
    if picture.has_transparency_data:
        picture = picture if picture.mode == "RGBA" else picture.convert("RGBA")
        alpha = picture.getchannel("A")
        low, high = np.asarray(alpha).min(), np.asarray(alpha).max()
        if low < 0.8 * high:
            return _flatten(picture, alpha, int(high))
    return picture if picture.mode in ("L", "RGB") else picture.convert("RGB")


def _flatten(picture: Image.Image, alpha: Image.Image, most_opaque: int) -> Image.Image:
    """What is opaque is either the ink itself, or a patch of paper with ink on it."""
    step = max(picture.size) // _SURVEY_SIDE + 1
    size = (picture.width // step or 1, picture.height // step or 1)
    sample = np.asarray(picture.resize(size, Image.Resampling.NEAREST))
    solid = sample[..., 3] > most_opaque // 2
    filled = solid.sum() / max(solid.any(axis=0).sum() * solid.any(axis=1).sum(), 1)
    colors = sample[solid][:, :3]
    if solid.mean() < 0.7 and (filled < 0.7 or np.ptp(colors, axis=0).max() < 60):
        return alpha.point(lambda level: 255 - level * 255 // most_opaque)
    paper = Image.new("RGB", picture.size, tuple(np.median(colors, axis=0).astype(int).tolist()))
    paper.paste(picture, mask=alpha)
    return paper


@dataclass(frozen=True)
class _Survey:
    dark_ink: bool
    evidence: float
    stroke: int  # no stroke is wider


def _survey(channel: Array) -> _Survey:
    """Look for lines at every scale. The ink is the side, dark or light, with more line."""
    depths = []
    level = channel
    while True:
        dark, light = valleys(level, 4), valleys(~level, 4)
        depths.append([_energy(dark), _energy(light)])
        if min(level.shape) < 20:
            break
        rows, columns = level.shape[0] // 2 * 2, level.shape[1] // 2 * 2
        pairs = level[0:rows:2, :columns].astype(np.uint16) + level[1:rows:2, :columns]
        level = ((pairs[:, ::2] + pairs[:, 1::2]) >> 2).astype(np.uint8)
    scales = 2.0 ** np.arange(len(depths))
    dark, light = (np.array(depths) * scales[:, None]).T
    lead = float((dark - light).sum())
    if bold := _bold_contrast(channel):
        return _Survey(bold > 0, float((dark + light).sum()), min(channel.shape) // 3)
    own = np.maximum(dark - light if lead > 0 else light - dark, 0)
    found = np.flatnonzero(own >= 0.8 * own.max())[0] if own.any() else 0
    return _Survey(lead >= 0, abs(lead), int(3 * scales[found]))


def _bold_contrast(channel: Array) -> float:
    """If bold writing fills the picture, how much darker than the paper it is; else 0.

    Its gaps are as narrow as its strokes, so only the corners and the rim tell which is paper.
    """
    step = max(channel.shape) // 100 + 1
    small = channel[::step, ::step]
    low, high = int(small.min()), int(small.max())
    light = small > (low + high) // 2
    if not 0.2 < np.count_nonzero(light) / light.size < 0.8:
        return 0.0
    rim = np.concatenate([light[0], light[-1], light[:, 0], light[:, -1]]).mean()
    corners = light[[0, 0, -1, -1], [0, -1, 0, -1]].mean()
    light_paper = rim + corners > 1
    ink = light != light_paper
    two_toned = (np.abs(small - (low + high) / 2) > (high - low) / 4).mean() > 0.7
    # A sheet on a desk, a frame's inside or a shadow is solid from side to side. Writing is not.
    spans = ink.shape[1] - ink.argmax(axis=1) - ink[:, ::-1].argmax(axis=1)
    rows = ink.any(axis=1)
    solid = ink.sum() > 0.88 * spans[rows].sum() and spans[rows].mean() > 0.4 * rows.sum()
    fills = max(rows.mean(), ink.any(axis=0).mean()) > 0.75
    if not (two_toned and fills) or solid or abs(rim + corners - 1) < 0.3 or ink.mean() > 0.7:
        return 0.0
    return float(high - low if light_paper else low - high)


def _energy(depth: Array) -> float:
    """The fourth power lets a few dark strokes outweigh much faint grain."""
    squares = np.square(depth, dtype=np.float32).ravel()
    return float(np.einsum("i,i", squares, squares))


def ink_strength(picture: Image.Image) -> Array:
    """How far each pixel is from the paper around it, as uint8. Shadows count as paper."""
    channels = [np.asarray(band) for band in picture.split()]
    if len(channels) > 1:
        step = max(picture.size) // _SURVEY_SIDE + 1
        red, green, blue = (channel[::step, ::step].astype(np.int16) for channel in channels)
        if max(np.ptp(red - green), np.ptp(green - blue)) < 40:
            channels = [np.asarray(picture.convert("L"))]
    surveys = [_survey(channel) for channel in channels]
    clearest = max(surveys, key=lambda survey: survey.evidence)
    # Wide enough for crossings and for a stroke that is mirrored at the picture's edge.
    window = max(4 * clearest.stroke, 9)
    strength = np.zeros_like(channels[0])
    for channel, survey in zip(channels, surveys, strict=True):
        if survey.evidence >= 0.02 * clearest.evidence:
            depth = valleys(channel if survey.dark_ink else ~channel, window)
            if survey.dark_ink:  # ink in a shadow is darker than its paper by the same share
                paper = (depth + channel).astype(np.uint16) + 48
                depth = (depth.astype(np.uint16) * 255 // paper).astype(np.uint8)
            np.maximum(strength, depth, out=strength)
    return strength
