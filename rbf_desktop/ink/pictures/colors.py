"""Pictures of any mode as plain gray or RGB."""

import numpy as np
from PIL import Image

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
