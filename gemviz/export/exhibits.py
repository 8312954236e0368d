"""What Explore and Compare show for some settings, in the app and out of it."""

from gemviz.data.sample import Sample
from gemviz.experiments.comparison import Comparison
from gemviz.experiments.outcome import Outcome
from gemviz.scene import Exhibit, Look, scene_of_points
from gemviz.settings import Settings


def explore_exhibit(settings: Settings, sample: Sample, look: Look, step: int | None) -> Exhibit:
    data = settings.data
    if not len(sample.labels):
        return Exhibit([scene_of_points(sample, data.dataset.caption)], card="full")
    outcome = Outcome.of(sample, settings.learner, settings.beta, data.seed)
    title, private = data.dataset.caption, data.dataset.private
    return Exhibit([outcome], title, look=look, card="full", step=step, private=private)


def compare_exhibit(settings: Settings, comparison: Comparison, look: Look) -> Exhibit:
    return Exhibit(
        pictures=list(comparison.outcomes.values()),
        data_title=settings.data.dataset.caption,
        headings=list(comparison.outcomes),
        look=look,
        note=f"Each interval holds on its own. The best of them needs β/{comparison.tries}.",
        private=settings.data.dataset.private,
    )
