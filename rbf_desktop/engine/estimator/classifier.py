"""The engine as a scikit-learn classifier. Importing this takes a second; reading never does."""

import math
from dataclasses import replace
from functools import partial
from itertools import chain
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_random_state, check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from rbf_desktop.engine.estimator.readout import Readout, calibrated, discriminant
from rbf_desktop.engine.estimator.selection import RIDGES, WIDTHS, best_trial, leave_one_out
from rbf_desktop.engine.fitting import CLOSED_FORM, SOLVERS, FitOptions, fit_weights, place_units
from rbf_desktop.engine.network import Network, Units
from rbf_desktop.engine.problem import Problem, outputs_in_steps
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.blas import single_threaded_blas
from rbf_desktop.runtime.progress import drain

_FLOATS = [np.float64, np.float32]
_AUTO = "auto"
_TRIAL_SAMPLES = 3000
_TRIAL_UNITS = 600


class RBFClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A radial basis function network for any features and labels.

    Distances are Euclidean, so bring features of different units to one scale first.

    Parameters
    ----------
    n_centers : int
        Hidden units, placed by k-means within each class. A class never gets more than twice
        as many as it has distinct samples.
    solver : {"closed-form", "gradient"}
        Least squares, or gradient descent on the weights and each unit's own width.
    width : float or "auto"
        Scales the width that the spacing of the centers suggests. "auto" chooses it by
        leave-one-out; gradient descent, which learns the widths, starts from 1.
    alpha : float or "auto"
        Ridge penalty on the weights, relative to the variance of the hidden values. "auto"
        chooses it by leave-one-out.
    epochs : int or None
        Passes of gradient descent. None picks enough for the size of the data.
    learning_rate : float
        Adam's peak rate.
    move_centers : bool
        Whether gradient descent moves the centers too.
    random_state : int, RandomState or None
        The same seed gives the same model.

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
    centers_ : array of shape (n_units, n_features)
    betas_ : array of shape (n_units,)
    weights_ : array of shape (n_units, n_classes)
    bias_ : array of shape (n_classes,)
    width_, alpha_ : float
        As given or chosen.
    """

    def __init__(
        self,
        n_centers: int = FitOptions.centers,
        *,
        solver: str = FitOptions.solver,
        width: float | str = _AUTO,
        alpha: float | str = _AUTO,
        epochs: int | None = None,
        learning_rate: float = FitOptions.rate,
        move_centers: bool = False,
        random_state: Any = None,
    ) -> None:
        self.n_centers = n_centers
        self.solver = solver
        self.width = width
        self.alpha = alpha
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.move_centers = move_centers
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit samples X of shape (n_samples, n_features) to labels y of shape (n_samples,).

        A sample with a weight of 2 counts as if it were given twice.
        """
        options = self._options()
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        samples, names = validate_data(self, X, y, dtype=_FLOATS)
        check_classification_targets(names)
        self.classes_, labels = np.unique(names, return_inverse=True)
        samples, labels, weights = _distinct(samples, labels, _weights(sample_weight, len(labels)))
        order = rng.permutation(len(labels))
        # Distances are computed from squared lengths, which lose precision far from the origin.
        self._origin = samples.mean(axis=0)
        problem = Problem(
            samples[order] - self._origin, labels[order], len(self.classes_), weights=weights[order]
        )
        with single_threaded_blas():
            self._network = self._fit(problem, options, rng)
        self.centers_ = self._network.units.centers + self._origin
        self.betas_ = self._network.units.betas
        self.weights_, self.bias_ = self._network.weights, self._network.bias
        return self

    def _fit(self, problem: Problem, options: FitOptions, rng: np.random.Generator) -> Network:
        units = drain(place_units(problem, replace(options, width=1.0), rng))
        samples, targets, weights = problem.batch(slice(0, _TRIAL_SAMPLES))
        some = Units(units.centers[:_TRIAL_UNITS], units.betas[:_TRIAL_UNITS])
        trials = partial(leave_one_out, samples, targets, weights, some)
        widths = WIDTHS if self.width == _AUTO and self.solver == CLOSED_FORM else [options.width]
        # The penalty counts for less where there are more samples.
        share = len(samples) / len(problem.labels)
        ridges = RIDGES if self.alpha == _AUTO else [options.ridge / share]
        best = best_trial(chain(*(trials(width, ridges) for width in widths)), targets, weights)
        trial = best or next(trials(options.width, [options.ridge / share]))
        self.width_, self.alpha_ = float(trial.width), float(trial.ridge * share)

        units = Units(units.centers, units.betas / trial.width**2)
        network = drain(fit_weights(problem, units, replace(options, ridge=self.alpha_), rng))
        unseen = network.outputs(samples) + share * (trial.left_out - trial.fitted)
        plain = Readout(np.eye(problem.classes), np.zeros(problem.classes))
        readout = discriminant(unseen, targets, weights) if best else None
        return calibrated(readout or plain, unseen, targets, weights).after(network)

    def _options(self) -> FitOptions:
        if not isinstance(self.solver, str) or self.solver not in SOLVERS:
            raise ValueError(f"solver must be one of {SOLVERS}, not {self.solver!r}")
        if not isinstance(self.random_state, Integral | np.random.RandomState | None):
            raise TypeError("random_state must be an int, a RandomState or None")

        def number(name: str, kind: type, unset: tuple[object, Any] | None = None) -> Any:
            value = getattr(self, name)
            if unset and type(value) is type(unset[0]) and value == unset[0]:
                return unset[1]
            if isinstance(value, bool) or (isinstance(value, Real) and math.isnan(value)):
                raise ValueError(f"{name} must be a number, not {value}")
            edges = "left" if name == "alpha" else "neither"
            return check_scalar(
                value, name, kind, min_val=0, max_val=1e12, include_boundaries=edges
            )

        return FitOptions(
            solver=self.solver,
            centers=number("n_centers", Integral),
            width=number("width", Real, (_AUTO, FitOptions.width)),
            ridge=number("alpha", Real, (_AUTO, FitOptions.ridge)),
            epochs=number("epochs", Integral, (None, None)),
            rate=number("learning_rate", Real),
            move_centers=check_scalar(self.move_centers, "move_centers", (bool, np.bool_)),
        )

    def _outputs(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        samples = validate_data(self, X, dtype=_FLOATS, reset=False)
        return drain(outputs_in_steps(self._network, samples - self._origin))

    def decision_function(self, X: ArrayLike) -> Array:
        """Logits of shape (n_samples, n_classes); for two classes, the second minus the first."""
        outputs = self._outputs(X)
        return outputs[:, 1] - outputs[:, 0] if outputs.shape[1] == 2 else outputs

    def predict(self, X: ArrayLike) -> Array:
        winners = self._outputs(X).argmax(axis=1)
        labels: Array = self.classes_[winners]
        return labels

    def predict_proba(self, X: ArrayLike) -> Array:
        """Calibrated probabilities of shape (n_samples, n_classes)."""
        return np.asarray(softmax(self._outputs(X).astype(np.float64), axis=1))


def _weights(sample_weight: ArrayLike | None, count: int) -> Array:
    if sample_weight is None or isinstance(sample_weight, Real):
        sample_weight = np.full(count, 1 if sample_weight is None else sample_weight)
    weights: Array = check_array(sample_weight, ensure_2d=False, input_name="sample_weight")
    if weights.shape != (count,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, not ({count},)")
    if weights.min() < 0 or not weights.any():
        raise ValueError("sample_weight must have no negative weight, and not all zero")
    return weights


def _distinct(samples: Array, labels: Array, weights: Array) -> tuple[Array, Array, Array]:
    """Each sample once, in an order of its own, with the weight of all its copies.

    Otherwise a copy would stand in for a sample that is left out.
    """
    rows = np.ascontiguousarray(np.column_stack([samples, labels.astype(samples.dtype)]))
    keys = rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel()
    _, firsts, copies = np.unique(keys, return_index=True, return_inverse=True)
    totals = np.bincount(copies, weights)
    kept = firsts[totals > 0]
    return samples[kept], labels[kept], totals[totals > 0] / totals[totals > 0].mean()
