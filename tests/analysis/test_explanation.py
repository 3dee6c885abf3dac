import numpy as np
import pytest

from rbf_desktop import Recognizer
from rbf_desktop.analysis.explanation import PROTOTYPES, Explainer
from rbf_desktop.analysis.reasons import reason
from rbf_desktop.analysis.symbol_map import SymbolMap
from rbf_desktop.model.settings import PRESETS, preset
from rbf_desktop.runtime.progress import drain
from rbf_desktop.training.pipeline import train
from tests.writing import write


@pytest.fixture(scope="module")
def explainer(builtin):
    return Explainer(builtin)


def test_a_few_prototypes_give_the_networks_answer(explainer, mnist):
    explanations = [explainer.explain(image) for image in mnist.images[:600]]
    assert np.mean([one.votes.argmax() == one.answer for one in explanations]) >= 0.99
    assert np.median([one.unexplained for one in explanations]) < 0.2
    for one in explanations[:50]:
        shares = [prototype.share for prototype in one.prototypes]
        assert len(shares) <= PROTOTYPES
        assert (min(shares) > 0, sum(shares)) == (True, pytest.approx(1))


def test_rubbing_out_decisive_ink_moves_the_answer_most(explainer, mnist):
    rng, wins = np.random.default_rng(0), []
    for image in mnist.images[:100]:
        explanation = explainer.explain(image)
        evidence, ink = explainer.evidence(explanation).ravel(), np.flatnonzero(image)
        count, ranked = len(ink) // 5, ink[np.argsort(-evidence[ink])]
        # Other ink goes in one spot too, since scattered pixels would hardly be missed.
        spot = np.divmod(rng.choice(ranked[count:]), 28)
        around = ink[np.argsort(np.hypot(ink // 28 - spot[0], ink % 28 - spot[1]))]
        rubbed = np.tile(image.ravel(), (3, 1))
        for copy, pixels in zip(rubbed, (ranked, ranked[::-1], around), strict=True):
            copy[pixels[:count]] = 0
        outputs = explainer.judge(rubbed.reshape(-1, 28, 28)).outputs
        leads = outputs[:, explanation.answer] - outputs[:, explanation.runner_up]
        wins.append(leads[0] < leads[1:])
    against_the_least, against_any = np.mean(wins, axis=0)
    assert against_the_least > 0.95
    assert against_any > 0.8


@pytest.mark.parametrize("name", PRESETS)
def test_a_lesson_explains_its_own_drawing(digits, tmp_path, name):
    model = Recognizer(drain(train(preset(name, centers=80), [digits])))
    model.teach(write("7"), "π").save(tmp_path / "m.rbf")
    model = Recognizer.load(tmp_path / "m.rbf")
    explainer, (symbol,) = Explainer(model), model.read_strokes(write("7")).symbols
    explanation = explainer.explain(symbol.image, symbol.symbol)
    assert explanation.outputs[:-1] == pytest.approx(symbol.outputs, abs=2e-3)
    assert explanation.prototypes[0][:2] == (80, pytest.approx(1, abs=0.05))
    assert "taught" in reason(symbol, explanation, explainer.classes)


def test_the_raw_weights_add_up_to_the_outputs(explainer, builtin, mnist):
    explanation = explainer.explain(mnist.images[0])
    weights = explainer.weights(np.arange(len(explainer.labels)))
    total = explanation.activations @ weights + builtin.model.network.bias
    assert total == pytest.approx(explanation.outputs, abs=5e-3)


@pytest.mark.parametrize(("text", "words"), [("0", "Sure of “0”"), ("M", "none of the symbols")])
def test_the_sentence_says_why(explainer, builtin, text, words):
    (symbol,) = builtin.read_strokes(write(text)).symbols
    assert words in reason(
        symbol, explainer.explain(symbol.image, symbol.symbol), explainer.classes
    )


def test_the_sentence_admits_a_clear_shape_under_a_line(explainer, builtin):
    (symbol,) = builtin.read_strokes([*write("8"), [[2, -18], [58, -19]]]).symbols
    explanation = explainer.explain(symbol.image, symbol.symbol)
    assert "the shape is “8”, but a line" in reason(symbol, explanation, explainer.classes)


def test_confusable_symbols_lie_close_on_the_map(explainer):
    chart = SymbolMap(explainer)
    places = {explainer.classes[s]: at for s, at in zip(chart.symbols, chart.anchors, strict=True)}
    usual = np.median(np.linalg.norm(chart.anchors[:, None] - chart.anchors, axis=2))
    for one, other in ("49", "17", "06", ".,", "1/", "35"):
        assert np.linalg.norm(places[one] - places[other]) < 0.7 * usual, one + other


def test_unit_pictures_show_their_class(builtin):
    model = builtin.model
    digit = (model.unit_labels >= 0) & (model.unit_labels < 10)
    answers = builtin.outputs(model.unit_images[digit]).argmax(axis=1)
    assert (answers == model.unit_labels[digit]).mean() > 0.9
