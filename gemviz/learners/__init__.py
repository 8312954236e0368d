"""The learners, and what a learner of one's own is made of."""

from gemviz.learners.ball_list.learner import BallList
from gemviz.learners.balls import ABSTAIN
from gemviz.learners.compression_fit import CompressionFit
from gemviz.learners.contract import Learner, Training
from gemviz.learners.gem.learner import GEM
from gemviz.learners.pick_to_learn.svm import SVM

__all__ = ["ABSTAIN", "GEM", "SVM", "BallList", "CompressionFit", "Learner", "Training"]
