import pytest

from gemviz import limits
from gemviz.errors import InputError
from gemviz.experiments.coverage import BallList, BestOf, Study
from gemviz.experiments.paired import PairedStudy
from gemviz.learners.pick_to_learn.svm import SVM


def is_light(study):
    return limits.is_light(
        [each.learner for each in study.lineup], study.n, study.tries, study.total
    )


def check_trial_size(study):
    limits.check_trials([each.learner for each in study.lineup], study.n, study.tries)


def test_the_svm_gets_fewer_picks_from_a_large_sample():
    limits.check_fit(SVM(d=400), 20_000)
    with pytest.raises(InputError, match="limits it to d = 400"):
        limits.check_fit(SVM(d=401), 20_000)


@pytest.mark.parametrize(
    "heavy",
    [
        {"trials": 1000},
        {"n": 20_000},
        {"flaw": BestOf(50)},
        {"learner": BallList()},
        {"learner": SVM(d=50), "kernels": ["rbf", "linear"]},
        {"kernels": ["linear", "product"]},
    ],
)
def test_larger_studies_than_figure_4_are_not_light(heavy):
    assert not is_light(Study(**heavy))


def test_figure_4_and_a_comparison_of_four_kernels_are_light():
    assert is_light(Study())
    assert is_light(PairedStudy(contenders=["linear", "lifted", "polynomial", "laplacian"]))


def test_the_longest_trials_are_refused():
    check_trial_size(Study(n=20_000, d=2000))
    with pytest.raises(InputError, match="too long"):
        check_trial_size(Study(n=2000, d=2000, flaw=BestOf(200)))
    with pytest.raises(InputError, match="every example"):
        check_trial_size(Study(n=20_000, kernels=["linear", "product"]))
