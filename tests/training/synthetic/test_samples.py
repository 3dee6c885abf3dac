import numpy as np

from rbf_desktop import resources
from rbf_desktop.runtime.progress import drain
from rbf_desktop.training.synthetic.samples import draw_samples
from rbf_desktop.training.synthetic.templates import templates


def test_every_template_reads_as_its_digit(builtin):
    for template in templates(resources.STYLES):
        points = template.curve @ template.shapes.mean(axis=0)
        strokes = np.split(points, np.cumsum(template.stroke_sizes)[:-1])
        assert builtin.read_strokes(strokes).text == template.symbol, template.name


def test_drawn_samples_are_seeded_and_cover_every_class():
    first, again = (drain(draw_samples(1000, np.random.default_rng(3))) for _ in range(2))
    assert np.array_equal(first[0], again[0])
    assert set(first[1].tolist()) == set(range(-1, 22))
    assert first[0].any(axis=(1, 2)).all()
