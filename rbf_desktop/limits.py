"""How large input may be. docs/formats.md states the same figures."""

from rbf_desktop.errors import RBFError

PICTURE_PIXELS = 120_000_000
PAGES = 500
SAMPLES = 1_000_000
CENTERS = 10_000
EPOCHS = 10_000
LESSONS = 5_000
SYMBOLS = 1_000
NAME_CHARACTERS = 32
KEPT_RUNS = 60
SWEEP_VALUES = 30
STROKE_POINTS = 200_000
PIECES = 3_000
PICTURE_MARKS = 20_000
DATA_BYTES = 2 * 2**30
TABLE_BYTES = 8 * 2**30
MODEL_BYTES = 256 * 2**20
MANIFEST_BYTES = 64 * 2**20


def check(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise RBFError(f"too many {what}: {amount:,}, and the limit is {limit:,}")
