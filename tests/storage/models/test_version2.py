"""Release 2.0.0 made these fixtures. Never regenerate them: they stand for users' files."""

from pathlib import Path

import numpy as np
import pytest

from rbf_desktop import Recognizer

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.mark.parametrize("name", ["quick", "best"])
def test_networks_and_lessons_read_as_they_did(name):
    model = Recognizer.load(FIXTURES / f"version-2-{name}.rbf")
    with np.load(FIXTURES / "version-2-outputs.npz") as then:
        outputs = Recognizer(model.model).outputs(then["images"])
        np.testing.assert_allclose(outputs, then[name], atol=1e-3)
    assert [model.read_strokes(one.strokes).text for one in model.lessons] == ["×", "star", "?"]
