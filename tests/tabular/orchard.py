"""Made-up tables."""

import numpy as np
import pandas as pd

from gemviz.tabular.reading import ReadOptions, parse_table


def orchard(rows=120, seed=0):
    """With everything awkward in it: IDs, text, gaps and three classes."""
    rng = np.random.default_rng(seed)
    width, mass = rng.normal(7, 1, rows).round(5), rng.normal(150, 30, rows).round(3)
    soil = rng.choice(["clay", "loam", "sand"], rows)
    size = width + mass / 60 + (soil == "loam")
    fruit = np.select([size < 9.3, size < 10.4], ["plum", "apple"], "pear")
    frame = pd.DataFrame(
        {"id": np.arange(rows), "width": width, "soil": soil, "mass": mass, "fruit": fruit}
    )
    frame.loc[[3, 17], "mass"] = np.nan
    frame.loc[5, "fruit"] = None
    return frame


def beams(rows, seed=0, noise=0.5):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 2)).round(4), columns=["length", "width"])
    cracked = frame.length + rng.normal(0, noise, rows) > 0
    return frame.assign(state=np.where(cracked, "cracked", "sound"))


def visits():
    """50 horses, seen visit by visit."""
    horses = beams(50, noise=10).assign(horse=[f"h{j * 7 % 50}x" for j in range(50)])
    frame = pd.concat([horses[["horse", "length", "width", "state"]]] * 8, ignore_index=True)
    frame[["length", "width"]] += np.random.default_rng(1).normal(0, 0.3, (400, 2)).round(4)
    return frame


def ungraded():
    """The hard rows have no label."""
    return beams(400).assign(state=lambda frame: frame.state.where(frame.length.abs() > 0.4))


def with_dockets():
    """Numbers were given out class by class."""
    frame, rng = beams(400, noise=10), np.random.default_rng(1)
    frame.insert(0, "docket", rng.permutation(9_000)[:400] + 9_000 * (frame.state == "sound"))
    return frame


def as_table(frame, **options):
    return parse_table(frame.to_csv(index=False).encode(), "orchard.csv", ReadOptions(**options))
