import numpy as np
import pytest
from sklearn.datasets import load_iris, make_moons
from sklearn.utils.estimator_checks import check_estimator

from rbf_desktop import RBFClassifier
from rbf_desktop.runtime import parallel

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
solvers = pytest.mark.parametrize("solver", ["closed-form", "gradient"])


@solvers
def test_is_a_scikit_learn_estimator(solver):
    results = check_estimator(RBFClassifier(solver=solver), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_xor_from_every_seed():
    for seed in range(100):
        model = RBFClassifier(n_centers=5, solver="gradient", random_state=seed).fit(*XOR)
        assert model.predict(XOR[0]).tolist() == XOR[1]
        assert model.centers_.shape == (5, 2)


@solvers
def test_the_seed_alone_decides_the_model(solver, monkeypatch):
    data = make_moons(3000, noise=0.2, random_state=0)

    def weights(seed):
        return RBFClassifier(300, solver=solver, epochs=2, random_state=seed).fit(*data).weights_

    first = weights(1)
    monkeypatch.setattr(parallel, "WORKERS", 3)
    assert np.array_equal(first, weights(1))
    assert not np.array_equal(first, weights(2))


@solvers
@pytest.mark.parametrize("scale, shift", [(1, 0), (1e-6, 0), (1e6, 0), (1, 1e7)])
def test_any_scale_and_labels(solver, scale, shift):
    samples, labels = load_iris(return_X_y=True)
    samples, names = samples * scale + shift, np.array(["a", "b", "c"])[labels]
    model = RBFClassifier(12, solver=solver, random_state=0).fit(samples, names)
    assert model.score(samples, names) > 0.95


@solvers
def test_duplicates_and_more_centers_than_samples(solver):
    samples, labels = [[0.0, 0.0]] * 30 + [[1.0, 1.0]] * 2, [3] * 30 + [8] * 2
    model = RBFClassifier(500, solver=solver, random_state=0).fit(samples, labels)
    assert model.predict([[0.1, 0], [0.9, 1]]).tolist() == [3, 8]


def test_descent_learns_widths_and_moves_centers_only_if_asked():
    data = make_moons(200, noise=0.1, random_state=0)
    still, moved = (
        RBFClassifier(6, solver="gradient", move_centers=move, random_state=0).fit(*data)
        for move in (False, True)
    )
    assert np.array_equal(still.centers_, RBFClassifier(6, random_state=0).fit(*data).centers_)
    assert not np.allclose(still.centers_, moved.centers_, atol=0.01)
    assert len(set(still.betas_)) == 6
    assert moved.score(*data) > 0.97


@pytest.mark.parametrize(
    "bad", [{"solver": "magic"}, {"n_centers": 0}, {"width": 0}, {"alpha": float("nan")}]
)
def test_bad_parameters_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        RBFClassifier(**bad).fit(*XOR)
