import pytest

from gemviz.errors import InputError
from gemviz.experiments.coverage import BallList, BestOf, Study
from gemviz.experiments.paired import PairedStudy
from gemviz.experiments.trials.workload import check_trial_size, is_light
from gemviz.learners.pick_to_learn.svm import SVM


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
