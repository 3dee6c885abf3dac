import itertools

import numpy as np
import pytest

from rbf_desktop import RBFError, Recognizer
from rbf_desktop.engine import least_squares
from rbf_desktop.model.settings import PRESETS, preset
from rbf_desktop.runtime.progress import drain
from rbf_desktop.storage.datasets.dataset import Drawings, Images
from rbf_desktop.storage.datasets.sources import BUILTIN
from rbf_desktop.training.data import gather
from rbf_desktop.training.pipeline import train
from tests.writing import write


def error(model, mnist):
    answers = Recognizer(model).outputs(mnist.images[-1000:]).argmax(axis=1)
    return (answers != mnist.labels[-1000:]).mean()


@pytest.mark.parametrize("solver", ["closed-form", "gradient"])
@pytest.mark.parametrize("name", PRESETS)
def test_presets_learn_and_report_measured_progress(digits, mnist, name, solver):
    events = []
    model = drain(train(preset(name, centers=150, solver=solver), [digits]), events.append)
    assert error(model, mnist) < (0.15 if name == "classic" else 0.04)
    fractions = [event.fraction for event in events]
    assert np.diff(fractions).min() > -1e-9
    assert fractions[-1] == pytest.approx(1)
    assert all(event.stage for event in events)
    curve = model.record.curve
    assert curve == tuple(event.point for event in events if event.point)
    assert len(curve) >= 10
    assert curve[-1].loss < curve[0].loss


def test_the_same_seed_gives_the_same_file(digits, tmp_path):
    def contents(seed):
        Recognizer(drain(train(preset(centers=40, seed=seed), [digits]))).save(tmp_path / "m.rbf")
        return (tmp_path / "m.rbf").read_bytes()

    assert contents(1) == contents(1) != contents(2)


def test_bundled_data_has_styles_except_for_classic():
    def labels(name):
        return drain(gather([BUILTIN], preset(name), False, np.random.default_rng(0))).labels

    assert len(labels("classic")) == 60_000
    assert (labels("quick") >= 0).sum() > 70_000


def test_held_out_samples_are_not_trained_on_and_a_small_source_counts(mnist, digits):
    few = Images("few", digits.images[:50], digits.labels[:50])
    data = drain(gather([mnist, few], preset(), False, np.random.default_rng(0)))
    assert not set(data.held_out.samples) & set(data.training)
    assert (data.training >= 60_000).sum() > 500


@pytest.mark.parametrize("solver", ["closed-form", "gradient"])
@pytest.mark.parametrize("name", ["quick", "classic"])
@pytest.mark.parametrize("chosen", [[0, 1], [0, 0, 0, 1, 1], range(12), [*[0] * 200, 1]])
def test_tiny_duplicate_and_unbalanced_sets_train(digits, chosen, name, solver, tmp_path):
    data = Images("tiny", digits.images[list(chosen)], digits.labels[list(chosen)])
    Recognizer(drain(train(preset(name, solver=solver), [data]))).save(tmp_path / "m.rbf")
    answers = Recognizer.load(tmp_path / "m.rbf").outputs(data.images).argmax(axis=1)
    assert np.array_equal(answers, data.labels)


def test_drawings_of_whole_numbers_train():
    data = Drawings(
        "numbers", [tuple(write(t)) for t in ("01234", "56789", "7")], ["01234", "56789", "7"]
    )
    model = Recognizer(drain(train(preset(), [data])))
    assert model.read_strokes(write("2958")).text == "2958"


def test_extreme_settings_give_a_usable_model_or_a_clear_message(digits, mnist, soak):
    options = {
        "features": ["directions", "pixels"],
        "solver": ["closed-form", "gradient"],
        "width": [0.01, 0.3, 1, 100],
        "ridge": [0, 1e-5, 1000],
        "rate": [1e-6, 0.1, 30, 1e6],
        "move_centers": [False, True],
        "centers": [1, 80],
    }
    cases = list(itertools.product(*options.values()))
    outcomes = set()
    for index in np.random.default_rng(0).permutation(len(cases))[: None if soak else 50]:
        settings = preset(**dict(zip(options, cases[index], strict=True)), epochs=5)
        try:
            model = drain(train(settings, [digits]))
        except RBFError as refusal:
            assert "did not learn" in str(refusal) or "diverged" in str(refusal)
            outcomes.add("refused")
        else:
            assert model.network.is_sane()
            if model.record.failure:
                outcomes.add("refused")
                continue
            assert np.isfinite(model.calibration.coefficients).all()
            assert error(model, mnist) < (0.6 if model.record.warning else 0.25), settings
            outcomes.add("usable")
    assert outcomes == {"refused", "usable"}


def test_a_second_fit_that_fails_is_not_passed_off_as_the_first(digits, mnist):
    model = drain(
        train(preset(solver="gradient", centers=80, width=100, epochs=5, rate=30), [digits])
    )
    assert error(model, mnist) < model.record.error + 0.15


def test_too_little_memory_is_a_message(digits, monkeypatch):
    monkeypatch.setattr(least_squares, "BLOCK_ROWS", 2**46)
    with pytest.raises(RBFError, match="not enough memory"):
        drain(train(preset(), [digits]))


@pytest.mark.parametrize("bad", [{"centers": 10_001}, {"width": float("nan")}, {"seed": -1}])
def test_settings_past_the_limits_are_refused(bad):
    with pytest.raises(RBFError, match=f"{next(iter(bad))} must be between"):
        preset(**bad)


def test_closing_a_run_at_any_step_leaves_no_thread(digits):
    steps = sum(1 for _ in train(preset(centers=300), [digits]))
    for stop in range(0, steps, 9):
        run = train(preset(centers=300), [digits])
        assert len(list(itertools.islice(run, stop))) == stop
        run.close()


def test_one_class_is_refused(digits):
    sevens = digits.labels == 7
    with pytest.raises(RBFError, match="every sample has the label 7"):
        drain(train(preset(), [Images("sevens", digits.images[sevens], digits.labels[sevens])]))
