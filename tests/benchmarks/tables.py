"""RBFClassifier beside SVC, both with their defaults, on scikit-learn's small sets."""

from functools import partial

import numpy as np
from sklearn import datasets
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from rbf_desktop import RBFClassifier
from tests.benchmarks.processes import header, line

GENERATED = {
    "moons": partial(datasets.make_moons, noise=0.3),
    "circles": partial(datasets.make_circles, noise=0.2, factor=0.5),
    "classification": datasets.make_classification,
    "blobs": partial(datasets.make_blobs, cluster_std=3),
    "Gaussian quantiles": datasets.make_gaussian_quantiles,
}


def _splits():
    for name in ("iris", "wine", "breast_cancer", "digits"):
        samples, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
        folds = RepeatedStratifiedKFold(n_repeats=2, random_state=100).split(samples, labels)
        yield f"{name}, scaled", [(scale(samples), labels, *fold) for fold in folds]
    for name, make in GENERATED.items():
        sets = (make(n_samples=1100, random_state=seed) for seed in range(100, 120))
        yield f"100 of {name}", [(*one, slice(100), slice(100, None)) for one in sets]


def report(data, scratch):
    header("Set", "`RBFClassifier()`", "`SVC()`")
    for name, splits in _splits():
        scores = (
            np.mean([model.fit(x[a], y[a]).score(x[b], y[b]) for x, y, a, b in splits])
            for model in (RBFClassifier(random_state=0), SVC())
        )
        line(name, *(f"{score:.1%}" for score in scores))
