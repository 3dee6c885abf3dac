import numpy as np
import pytest

from rbf_desktop import Recognizer
from rbf_desktop.analysis.explanation import Explainer
from rbf_desktop.model.settings import PRESETS, preset
from rbf_desktop.runtime.progress import drain
from rbf_desktop.training.pipeline import train
from tests.writing import write


@pytest.mark.parametrize("name", PRESETS)
def test_contributions_add_up_from_a_saved_file(digits, tmp_path, name):
    model = Recognizer(drain(train(preset(name, centers=80), [digits])))
    model.teach(write("7"), 2).save(tmp_path / "m.rbf")
    model = Recognizer.load(tmp_path / "m.rbf")
    explainer = Explainer(model)
    for digit in model.read_strokes(write("37", gap=60)).digits:
        explanation = explainer.explain(digit.image, digit.symbol)
        sums = explanation.answer, explanation.runner_up
        assert [output_sum.symbol for output_sum in sums][:1] == [digit.symbol]
        for output_sum in (one for one in sums if one.symbol != "?"):
            total = sum(term.contribution for term in output_sum.terms) + output_sum.remainder
            assert total == pytest.approx(
                digit.outputs[model.alphabet.index(output_sum.symbol)], abs=2e-3
            )
    lesson = next(term for term in explanation.answer.terms if term.unit == 80)
    assert lesson.activation == pytest.approx(1, abs=1e-3)
    assert np.array_equal(explainer.images[80], model.lessons[0].image)
    assert explanation.position == pytest.approx(explainer.positions[80], abs=1e-3)


def test_unit_pictures_show_their_class(builtin):
    model = builtin.model
    digit = (model.unit_labels >= 0) & (model.unit_labels < 10)
    answers = builtin.outputs(model.unit_images[digit]).argmax(axis=1)
    assert (answers == model.unit_labels[digit]).mean() > 0.9
