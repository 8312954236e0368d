import numpy as np
import pytest

from gemviz.kernels import FeatureMap
from gemviz.tabular import Recipe
from gemviz.tabular.describing.slices import cut_slice, first_axes, rows_to_draw
from gemviz.tabular.fitting import fit_prepared
from gemviz.tabular.preparing.prepared import prepare
from tests.plotting.painting import painted, scattered
from tests.tabular.orchard import as_table, orchard


def sliced(axes=None, frame=None, **settings):
    recipe = Recipe(**settings)
    prepared = prepare(as_table(orchard() if frame is None else frame), recipe)
    model = fit_prepared(prepared, recipe)
    rows = rows_to_draw(model, prepared)
    axes = axes or first_axes(model, rows)
    return model, cut_slice(model, rows, axes, int(rows.lines[0]), rows.values[0])


def test_the_background_holds_other_features_at_the_row_and_points_keep_their_own():
    model, picture = sliced(standardise=True)
    scene = picture.scene
    assert [axis.title for axis in scene.axes] == ["width", "mass"]
    assert "line 2." in picture.caption
    places = scattered(scene.window, 400)
    rows = orchard().iloc[[0] * len(places)].assign(width=places[:, 0], mass=places[:, 1])
    assert np.mean(painted(scene, places) == model.predict(as_table(rows)).codes) > 0.97
    real = model.predict(as_table(orchard())).codes[scene.points.ids - 2]
    assert list(scene.points.labels) == list(real)
    assert set(scene.points.ids[scene.step().ringed]) == set(model.compression)


def test_wrongly_labelled_rows_are_marked():
    frame = orchard(400)
    model, picture = sliced(frame=frame, learner="ball-list", standardise=True)
    said, points = model.predict(as_table(frame)).labels, picture.scene.points
    wrong = {line for line in points.ids if said[line - 2] != frame.fruit[line - 2]}
    assert set(points.ids[points.marked["wrong"]]) == wrong != set()


@pytest.mark.parametrize(
    ("features", "axes", "categories", "partial"),
    [(("width", "mass"), None, 0, False), (("width",), None, 1, False), (None, (2, 1), 3, True)],
)
def test_text_axes_and_single_features(features, axes, categories, partial):
    _, picture = sliced(axes, features=features)
    assert (len(picture.scene.axes[1].categories), picture.partial) == (categories, partial)


def test_the_margin_may_lie_outside_the_domain_of_a_feature_map():
    frame = orchard().assign(width=lambda f: f.width - f.width.min() + 0.01)
    _, picture = sliced(frame=frame, features=("width", "mass"), kernel=FeatureMap("log(x1), x2"))
    places = scattered(picture.scene.window)
    assert np.mean((painted(picture.scene, places) == -1) == (places[:, 0] <= 0)) > 0.99
