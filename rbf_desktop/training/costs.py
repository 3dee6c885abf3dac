"""How a run's progress bar is shared out. Costs are rough counts of float32 operations."""

from typing import NamedTuple

from rbf_desktop.engine.centers import KMEANS_SAMPLES
from rbf_desktop.engine.descent import BATCH, step_count
from rbf_desktop.engine.fitting import CLOSED_FORM
from rbf_desktop.model.settings import Settings
from rbf_desktop.training.hard_samples import COPIES, FEWEST_TO_THIN, KEPT_SHARE

_USUAL_SAMPLES = 60_000


class Costs(NamedTuple):
    features: float
    warps: float
    centers: float
    weights: float
    finish: float


def loading_share(settings: Settings) -> float:
    """Of the whole run. It is needed before the number of samples is known."""
    loading = 5e10 + 5e6 * settings.styles
    return loading / (loading + sum(fitting_costs(_USUAL_SAMPLES + settings.styles, settings)))


def fitting_costs(samples: int, settings: Settings) -> Costs:
    recipe = settings.recipe()
    inputs = recipe.components or recipe.length
    per_image = 2500.0 * recipe.size**2 * (1.5 if recipe.curvature else 1)
    warps = min(settings.warps, COPIES * samples) if recipe.components else 0
    kept = round(KEPT_SHARE * samples) if warps and samples >= FEWEST_TO_THIN else samples
    fitted, units = kept + warps, min(settings.centers, 2 * samples)
    rivals = units if settings.classic else units / 10
    if settings.solver == CLOSED_FORM:
        weights = fitted * units * (units + 2.0 * inputs + 300) + 2.5 * units**3 + 1.4e7 * units
    else:
        per_step = BATCH * units * (inputs * (14 if settings.move_centers else 6) + 900.0)
        weights = step_count(fitted, settings.epochs) * per_step
    return Costs(
        features=per_image * (samples + 2 * min(samples, 8000)),
        warps=(per_image + 8e5) * warps + 4e5 * samples if warps else 0,
        centers=settings.lloyd_steps * min(fitted, KMEANS_SAMPLES) * (2 * rivals + 500.0) * inputs,
        weights=weights,
        finish=1e10 + 3.0 * inputs * units * min(samples, 10 * units),
    )
