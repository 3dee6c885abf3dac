"""Evaluation, explanation and the playground, without Qt."""

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from rbf_desktop import Recognizer
from rbf_desktop.engine.progress import drain
from rbf_desktop.evaluation import MISCUT, evaluate
from rbf_desktop.explanation import Explainer
from rbf_desktop.playground import BACKPROP, PATTERNS, Playground, Setup
from rbf_desktop.settings import PRESETS, preset
from rbf_desktop.storage.dataset import Drawings
from rbf_desktop.training import train
from tests.writing import write


def test_figures_agree_with_scikit_learn_and_scipy(small):
    result = drain(evaluate(small))
    pair = result.labels, result.answers
    assert result.count == 10_000
    assert np.array_equal(result.confusion[:, :10], metrics.confusion_matrix(*pair))
    assert result.precision == pytest.approx(metrics.precision_score(*pair, average=None))
    assert result.recall == pytest.approx(metrics.recall_score(*pair, average=None))
    wilson = binomtest(result.errors, result.count).proportion_ci(method="wilson")
    assert result.interval == pytest.approx(tuple(wilson), abs=1e-5)
    aside, error = result.rejection_curve()
    assert (aside[0], error[0], aside[-1]) == (0, result.errors / 10_000, 0.2)
    assert error[-1] == result.wrong[np.argsort(result.confidences)[2000:]].mean()
    assert result.calibration_error < 0.03


def test_a_drawing_is_right_when_its_whole_text_is(builtin, digits):
    data = Drawings("d", [tuple(write(t)) for t in ("27", "27", "27")], ["27", "21", "4"])
    result = drain(evaluate(builtin, [data]))
    assert (result.count, result.errors) == (3, 2)
    assert result.confusion[1, 7] == result.confusion[4, MISCUT] == 1
    assert result.recall[9] is None
    assert drain(evaluate(builtin, [data, digits])).count == 1503


@pytest.mark.parametrize("name", PRESETS)
def test_contributions_add_up_from_a_saved_file(digits, tmp_path, name):
    model = Recognizer(drain(train(preset(name, centers=80), [digits])))
    model.teach(write("7"), 2).save(tmp_path / "m.rbf")
    model = Recognizer.load(tmp_path / "m.rbf")
    explainer = Explainer(model)
    for digit in model.read_strokes(write("37", gap=60)).digits:
        explanation = explainer.explain(digit.image)
        cases = explanation.answer, explanation.runner_up
        assert [case.digit for case in cases] == [digit.digit, digit.runner_up]
        for case in cases:
            total = sum(voice.contribution for voice in case.voices) + case.remainder
            assert total == pytest.approx(digit.outputs[case.digit], abs=2e-3)
    lesson = next(voice for voice in explanation.answer.voices if voice.unit == 80)
    assert lesson.activation == pytest.approx(1, abs=1e-3)
    assert np.array_equal(explainer.images[80], model.lessons[0].image)
    assert explanation.position == pytest.approx(explainer.positions[80], abs=1e-3)


def test_unit_pictures_show_their_class(builtin):
    model = builtin.model
    digit = model.unit_labels >= 0
    answers = builtin.outputs(model.unit_images[digit]).argmax(axis=1)
    assert (answers == model.unit_labels[digit]).mean() > 0.9


@pytest.mark.parametrize("method", ["gradient", "closed-form"])
@pytest.mark.parametrize("pattern", ["XOR", "Circles", "Moons", "Spirals"])
def test_playground_solves_its_patterns(pattern, method):
    make, units = PATTERNS[pattern]
    playground = Playground(make(np.random.default_rng(0)), Setup(method, units))
    for _ in range(600 if method == "gradient" else 30):
        playground.step(0.05)
    assert playground.wrong <= len(playground.labels) // 50


@pytest.mark.parametrize("seed", range(5))
def test_four_sigmoid_units_solve_xor(seed):
    playground = Playground(PATTERNS["XOR"][0](None), Setup(BACKPROP, 4, seed=seed))
    for _ in range(600):
        playground.step(0.05)
    assert playground.wrong == 0
