import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine, make_moons
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_score
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from rbf_desktop import RBFClassifier
from rbf_desktop.engine.estimator.selection import leave_one_out
from rbf_desktop.engine.network import Units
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


@pytest.mark.parametrize("name", RBFClassifier().get_params())
@pytest.mark.parametrize("value", ["magic", [1, 2], float("nan"), -1.5])
def test_bad_parameters_are_named(name, value):
    with pytest.raises((TypeError, ValueError), match=name):
        RBFClassifier(**{name: value}).fit(*XOR)


@pytest.mark.parametrize("load", [load_iris, load_wine, load_breast_cancer, load_digits])
def test_defaults_keep_up_with_svc(load):
    samples, labels = load(return_X_y=True)
    ours, theirs = (
        cross_val_score(
            model, scale(samples), labels, cv=KFold(shuffle=True, random_state=1)
        ).mean()
        for model in (RBFClassifier(random_state=0), SVC())
    )
    assert ours > theirs - 0.02


def test_small_noisy_tables_are_not_overfitted_and_probabilities_are_calibrated():
    right, chances = [], []
    for seed in range(20, 40):
        samples, labels = make_moons(600, noise=0.3, random_state=seed)
        model = RBFClassifier(random_state=0).fit(samples[:100], labels[:100])
        right.append(model.predict(samples[100:]) == labels[100:])
        chances.append(model.predict_proba(samples[100:]).max(axis=1))
    assert np.mean(right) > 0.88
    assert np.mean(chances) == pytest.approx(np.mean(right), abs=0.03)


@solvers
def test_weights_decide_between_rivals(solver):
    samples, labels = [[0.0], [0.0], [5.0], [5.0]], [0, 1, 0, 1]
    model = RBFClassifier(solver=solver, random_state=0).fit(samples, labels, [9, 1, 1, 9])
    assert model.predict([[0], [5]]).tolist() == [0, 1]


def test_leave_one_out_against_refitting():
    rng = np.random.default_rng(0)
    samples, targets, weights = rng.normal(size=(20, 2)), rng.random((20, 2)), rng.random(20)
    units = Units(samples[:6], np.ones(6))
    (trial,) = leave_one_out(samples, targets, weights, units, 1, [0.1])
    hidden = units.activations(samples)
    penalty = 0.1 * weights.sum() * np.cov(hidden.T, aweights=weights, ddof=0).diagonal().mean()
    for left, rest in enumerate(~np.eye(20, dtype=bool)):
        refitted = Ridge(penalty).fit(hidden[rest], targets[rest], weights[rest])
        assert trial.left_out[left] == pytest.approx(refitted.predict(hidden[[left]])[0])
