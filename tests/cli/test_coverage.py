import io
import signal
from itertools import islice

import pandas as pd
import pytest

from gemviz.cli import main, studies
from gemviz.data import Rule
from gemviz.experiments.coverage import BallList, BestOf, Grouped, Shifted, Study, run_study
from gemviz.kernels import RBF, FeatureMap, Lifted
from gemviz.learners.pick_to_learn.svm import SVM

SMALL = ["coverage", "-n", "60", "--trials", "4", "--beta", "0.2"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "settings"),
    [
        ([], {}),
        (["--kernels", "lifted", "--set", "weight=0.5"], {"kernels": [Lifted(0.5)]}),
        (["--dataset", "xor", "--noise", "0.1"], {"dataset": "xor", "noise": 0.1}),
        (["-d", "3", "--seed", "8"], {"d": 3, "seed": 8}),
        (["--shift", "2"], {"flaw": Shifted(2.0)}),
        (
            ["--learner", "ball-list", "--kappa", "5"],
            {"learner": BallList(kappa=5.0), "kernels": ["linear", "lifted"]},
        ),
        (
            ["--learner", "svm", "--cost", "10", "--kernels", "rbf", "-d", "9"],
            {"learner": SVM(cost=10.0, kernel=RBF(), d=9)},
        ),
        (["--rule", "x1 > x2^2"], {"dataset": Rule("x1 > x2^2")}),
        (["--dataset", "pinwheel", "-d", "5000"], {"dataset": "pinwheel", "d": 5000}),
        (
            [
                "--kernels=custom,custom",
                "--set=formula=x1",
                "--set=formula.2=x2",
                "--set=name.2=Up",
            ],
            {"kernels": {"x1": FeatureMap("x1"), "Up": FeatureMap("x2")}},
        ),
        (["--groups", "3"], {"flaw": Grouped(3)}),
        (["--best-of", "4", "--corrected"], {"flaw": BestOf(4)}),
    ],
)
def test_the_csv_is_the_librarys_table(options, settings, capsys):
    assert main([*SMALL, *options]) == 0
    printed = capsys.readouterr()
    results = run_study(Study(n=60, trials=4, **settings))
    corrected = "--corrected" in options
    saved = pd.read_csv(io.StringIO(printed.out))
    pd.testing.assert_frame_equal(saved, results.table(0.2, corrected=corrected))
    assert f"Risk: {results.judged(0.2, corrected=corrected).tally()}" in printed.err


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interruption_keeps_the_finished_trials(name, tmp_path, monkeypatch, capsys):
    number = getattr(signal, name, None) or pytest.skip(f"this system has no {name}")
    usual = signal.default_int_handler if name == "SIGINT" else signal.SIG_DFL
    before = signal.signal(number, usual)  # A background job inherits signals as ignored.
    first = list(islice(run_study(Study(n=60, trials=4)).trials, 3))

    def interrupted(study, n_jobs):
        yield from first
        assert callable(signal.getsignal(number))
        try:
            signal.raise_signal(number)
        finally:
            if name == "SIGHUP":
                signal.raise_signal(number)

    monkeypatch.setattr(studies, "run_trials", interrupted)
    assert main([*SMALL, "-o", str(tmp_path / "trials.csv")]) == 128 + number
    assert signal.signal(number, before) == usual
    assert pd.read_csv(tmp_path / "trials.csv")["trial"].tolist() == [1, 2, 3]
    assert "Stopped after 3 of 8" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--dataset", "iris"], "true risk is known"),
        (["--kernels", "linear,round"], "kernel must be"),
        (["--beta", "2"], "--beta must lie"),
        (["--kappa", "5"], "only with --learner"),
        (["--learner", "ball-list", "-d", "5"], "only with --learner gem"),
        (["--learner", "ball-list", "-n", "1"], "at least 2 examples"),
        (["--set", "gama=1"], "--set gama is not a setting"),
        (["--set", "weight.3=1"], "--set weight.3 is not a setting"),
        (["--dataset", "xor", "--rule", "x1 > 0"], "not both"),
        (["--rule", "x1 > 9"], "nowhere"),
        (["-n", "1000000000"], "at most 10,000,000"),
        (["--jobs", "0"], "--jobs must be"),
        (["--corrected"], "only with --best-of"),
        (["--kernels", "custom", "--set", "formula=log(x1)"], "log"),
        (["-o", "."], "Cannot write"),
    ],
)
def test_bad_options_get_a_message_and_spare_an_old_file(options, message, tmp_path, capsys):
    old = tmp_path / "trials.csv"
    old.write_text("kept")
    assert main([*SMALL, "-o", str(old), *options]) == 1
    assert message in capsys.readouterr().err
    assert old.read_text() == "kept"


def test_running_out_of_memory_gets_a_message(monkeypatch, capsys):
    monkeypatch.setattr(studies, "run_trials", lambda *_: bytes(2**62))
    assert main(SMALL) == 1
    assert "not enough memory" in capsys.readouterr().err


@pytest.mark.slow
def test_a_dask_scheduler_without_workers_is_named(capsys):
    from distributed import LocalCluster

    with LocalCluster(n_workers=0, dashboard_address=None, host="127.0.0.1") as cluster:
        assert main([*SMALL, "--dask", cluster.scheduler_address]) == 1
    assert "has no workers. Start one" in capsys.readouterr().err
