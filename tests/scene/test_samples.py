import numpy as np
import pytest
from sklearn.datasets import load_iris

from ui.scene.samples import SAMPLES, load_sample


@pytest.mark.parametrize(
    ("slug", "counts", "names", "dropped", "means"),
    [
        ("faithful", [272], (), 0, (3.488, 70.897)),
        ("iris", [50, 50, 50], ("setosa", "versicolor", "virginica"), 0, (3.758, 1.199)),
        ("penguins", [151, 68, 123], ("Adelie", "Chinstrap", "Gentoo"), 2, (43.922, 17.151)),
    ],
)
def test_a_sample_has_its_published_sizes_and_means(slug, counts, names, dropped, means):
    sample = SAMPLES[slug]
    x, y, *rest = load_sample(slug, *sample.default_columns)
    assert [np.bincount(y).tolist(), *rest] == [counts, names, dropped]
    assert x.mean(axis=0) == pytest.approx(means, abs=1e-3)
    assert all(load_sample(slug, column, column).x.shape == x.shape for column in sample.columns)


def test_columns_come_in_the_order_asked_for():
    assert np.array_equal(load_sample("iris", "sepal_width", "sepal_length").x, load_iris().data[:, [1, 0]])


def test_one_visitor_cannot_change_anothers_points():
    with pytest.raises(ValueError, match="read-only"):
        load_sample("faithful", "eruptions", "waiting").x[0, 0] = 0


def test_unknown_names_are_refused():
    with pytest.raises(ValueError, match="no sample"):
        load_sample("wine", "a", "b")
    with pytest.raises(ValueError, match="no column"):
        load_sample("iris", "species", "petal_width")
