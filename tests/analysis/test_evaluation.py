import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from rbf_desktop import RBFError, Recognizer
from rbf_desktop.analysis.evaluation import OTHER, evaluate
from rbf_desktop.model.lessons import Lesson
from rbf_desktop.runtime.progress import drain
from rbf_desktop.storage.datasets.dataset import Drawings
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
    assert result.confusion[1, 7] == result.confusion[4, OTHER] == 1
    assert result.recall[9] is None
    assert drain(evaluate(builtin, [data, digits])).count == 1503


def test_taught_samples_do_not_count(small, digits):
    before = drain(evaluate(small, [digits]))
    mistake = before.wrong.argmax()
    lesson = Lesson(str(digits.labels[mistake]), digits.images[mistake], ())
    after = drain(evaluate(Recognizer(small.model, [lesson]), [digits]))
    assert (after.count, after.taught) == (1499, 1)
    assert mistake + 1 not in after.numbers
    assert "1 left out as taught" in after.headline()

    data = Drawings("d", [tuple(write("2")), tuple(write("7"))], ["2", "1"])
    taught = small.teach(write("7", size=33), 1)
    assert drain(evaluate(taught, [data])).labels.tolist() == [2]
    with pytest.raises(RBFError, match="every sample was taught"):
        drain(evaluate(taught.teach(write("2"), 2), [data]))
