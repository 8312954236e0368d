import pytest

from gemviz.formatting import confidence, estimate, percent, scientific


@pytest.mark.parametrize(
    ("share", "text"),
    [(0.1377, "13.77%"), (0, "0%"), (1, "100%"), (1.26e-7, "0.000013%"), (0.999999, "99.9999%")],
)
def test_a_share_reads_as_0_or_100_only_when_it_is(share, text):
    assert percent(share) == text


@pytest.mark.parametrize(("beta", "text"), [(1e-4, "99.99%"), (0.5, "50%"), (1e-30, "1 − 10⁻³⁰")])
def test_confidence_is_never_rounded_up(beta, text):
    assert confidence(beta) == text


def test_scientific():
    assert [scientific(value) for value in (0.05, 2.5e-5)] == ["0.05", "2.5×10⁻⁵"]


def test_a_standard_error_never_reads_as_0():
    assert estimate(0.0813, 0.00037) == "8.13% ± 0.04%"
    assert estimate(0.0813, 0.00002) == "8.13% ± 0.0020%"
