"""The page's own settings."""

from gemviz.fields import ChoiceField, ChoicesField
from gemviz.kernels.catalogue import KERNEL_TITLES

COMPARED = ChoicesField(
    "kernels", "Kernels", "Two to six kernels. List them before looking at the results.",
    ("linear", "lifted"), KERNEL_TITLES, 2, 6,
)  # fmt: skip
SHOW = ChoiceField(
    "show", "View", "The kernels next to one another, or one of them over a range of settings.",
    "kernels", {"kernels": "Side by side", "d": "Sweep d", "setting": "Sweep a kernel's setting"},
)  # fmt: skip
