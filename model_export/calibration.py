"""Maps a decoder's raw confidence to the share of such coordinations that are exactly right."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from conjsplit.metrics import Outcome

IDENTITY = {"raw": [0.0, 1.0], "calibrated": [0.0, 1.0]}
THRESHOLDS = (0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_FEWEST = 50  # right ones, and wrong ones, to fit on


def _scored(judged: Sequence[Outcome]) -> tuple[np.ndarray, np.ndarray]:
    pairs = [(o.predicted.confidence, o.right("exact")) for o in judged if o.predicted]
    return np.array([p[0] for p in pairs]), np.array([p[1] for p in pairs], bool)


def fit(judged: Sequence[Outcome]) -> dict[str, list[float]] | None:
    """Beta calibration: a logistic regression on log p and log (1 - p), kept as a table.

    None if there are too few to fit on.
    """
    raw, right = _scored(judged)
    if min(right.sum(), (~right).sum()) < _FEWEST:
        return None

    def logs(confidences: np.ndarray) -> np.ndarray:
        clipped = confidences.clip(1e-4, 1 - 1e-4)
        return np.stack([np.log(clipped), -np.log1p(-clipped)], 1)

    knots = 1 / (1 + np.exp(-np.linspace(-9, 9, 37)))
    fitted = LogisticRegression(C=100).fit(logs(raw), right).predict_proba(logs(knots))[:, 1]
    return {
        "raw": knots.round(6).tolist(),
        "calibrated": np.maximum.accumulate(fitted).round(4).tolist(),
    }


def precision_curve(
    judged: Sequence[Outcome], table: dict[str, list[float]]
) -> list[dict[str, float]]:
    """At each minimum confidence: the share of found coordinations kept, and their precision."""
    raw, right = _scored(judged)
    confidence = np.interp(raw, table["raw"], table["calibrated"])
    return [
        {
            "min_confidence": threshold,
            "coverage": round(100 * float(kept.mean()), 1),
            "precision": round(100 * float(right[kept].mean()), 1),
        }
        for threshold in THRESHOLDS
        if (kept := confidence >= threshold).any()
    ]
