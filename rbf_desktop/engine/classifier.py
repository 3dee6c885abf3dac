"""The engine as a scikit-learn classifier. Importing this takes a second; reading never does."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from rbf_desktop.engine.fitting import SOLVERS, FitOptions, fit_network
from rbf_desktop.engine.problem import Problem, outputs_in_steps
from rbf_desktop.runtime.arrays import Array
from rbf_desktop.runtime.progress import drain

_FLOATS = [np.float64, np.float32]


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
    width : float
        Scales the width that the spacing of the centers suggests.
    alpha : float
        Ridge penalty on the weights, relative to the variance of the hidden values.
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
    """

    def __init__(
        self,
        n_centers: int = FitOptions.centers,
        *,
        solver: str = FitOptions.solver,
        width: float = FitOptions.width,
        alpha: float = FitOptions.ridge,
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

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit samples X of shape (n_samples, n_features) to labels y of shape (n_samples,)."""
        options = self._options()
        samples, names = validate_data(self, X, y, dtype=_FLOATS)
        check_classification_targets(names)
        self.classes_, labels = np.unique(names, return_inverse=True)
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        order = rng.permutation(len(labels))
        # Distances are computed from squared lengths, which lose precision far from the origin.
        self._origin = samples.mean(axis=0)
        problem = Problem(samples[order] - self._origin, labels[order], len(self.classes_))
        self._network = drain(fit_network(problem, options, rng))
        self.centers_ = self._network.units.centers + self._origin
        self.betas_ = self._network.units.betas
        self.weights_, self.bias_ = self._network.weights, self._network.bias
        return self

    def _options(self) -> FitOptions:
        if self.solver not in SOLVERS:
            raise ValueError(f"solver must be one of {SOLVERS}, not {self.solver!r}")
        positive = {"min_val": 0, "max_val": np.inf, "include_boundaries": "neither"}
        if self.epochs is not None:
            check_scalar(self.epochs, "epochs", Integral, min_val=1)
        if np.isnan([self.width, self.alpha, self.learning_rate]).any():
            raise ValueError("width, alpha and learning_rate must not be NaN")
        return FitOptions(
            solver=self.solver,
            centers=check_scalar(self.n_centers, "n_centers", Integral, min_val=1),
            width=check_scalar(self.width, "width", Real, **positive),
            ridge=check_scalar(self.alpha, "alpha", Real, min_val=0, max_val=1e12),
            epochs=self.epochs,
            rate=check_scalar(self.learning_rate, "learning_rate", Real, **positive),
            move_centers=self.move_centers,
        )

    def _outputs(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        samples = validate_data(self, X, dtype=_FLOATS, reset=False)
        return drain(outputs_in_steps(self._network, samples - self._origin))

    def decision_function(self, X: ArrayLike) -> Array:
        """Outputs of shape (n_samples, n_classes); for two classes, the second minus the first."""
        outputs = self._outputs(X)
        return outputs[:, 1] - outputs[:, 0] if outputs.shape[1] == 2 else outputs

    def predict(self, X: ArrayLike) -> Array:
        winners = self._outputs(X).argmax(axis=1)
        labels: Array = self.classes_[winners]
        return labels
