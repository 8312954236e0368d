"""A made-up table to try things on. It has an ID, dates, text and gaps, as real ones do."""

import numpy as np

from gemviz.files import to_csv

_BEST_WATER = {"clay": 3.0, "loam": 3.5, "sand": 4.0}


def seedlings_csv(rows: int, seed: int) -> str:
    """Independent rows. A seedling thrives near pH 6.5 and the watering that suits its soil."""
    rng = np.random.default_rng(seed)
    ph, water = rng.uniform(4, 9, rows).round(3), rng.uniform(1, 6, rows).round(3)
    soil = rng.choice(list(_BEST_WATER), rows).tolist()
    surplus = water - np.array([_BEST_WATER[kind] for kind in soil])
    thrives = np.hypot(ph - 6.5 + 0.3 * surplus, surplus) < 1.7
    sown = np.datetime64("2024-03-01") + rng.integers(0, 60, rows)
    return to_csv(
        {
            "pot id": range(1, rows + 1),
            "sown": sown.astype(str).tolist(),
            "soil": soil,
            "pH": np.where(rng.random(rows) < 0.02, "NA", ph.astype(str)).tolist(),
            "litres a week": water.tolist(),
            "outcome": np.where(thrives, "thrives", "wilts").tolist(),
        }
    )
