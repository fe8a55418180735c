"""CONJR's label scheme, and the best path through its CRF."""

import numpy as np

LABELS = OUTSIDE, BEGIN_BEFORE, INSIDE_BEFORE, CONJUNCTION, BEGIN_AFTER, INSIDE_AFTER = range(6)
_BEFORE = (BEGIN_BEFORE, INSIDE_BEFORE, CONJUNCTION)
_MAY_FOLLOW = {
    OUTSIDE: (OUTSIDE, BEGIN_BEFORE),
    BEGIN_BEFORE: _BEFORE,
    INSIDE_BEFORE: _BEFORE,
    CONJUNCTION: (BEGIN_AFTER,),
    BEGIN_AFTER: (INSIDE_AFTER, OUTSIDE),
    INSIDE_AFTER: (INSIDE_AFTER, OUTSIDE),
}
ALLOWED_STEPS = np.array([[to in _MAY_FOLLOW[label] for to in LABELS] for label in LABELS])


def allowed_labels(length: int, key: int) -> np.ndarray:
    """[words, labels]. The key may be outside too, and then every word is: it joins nothing."""
    allowed = np.zeros((length, len(LABELS)), bool)
    allowed[:, OUTSIDE] = True
    allowed[:key, BEGIN_BEFORE] = allowed[1:key, INSIDE_BEFORE] = True
    allowed[key, CONJUNCTION] = True
    allowed[key + 1 :, BEGIN_AFTER] = allowed[key + 1 :, INSIDE_AFTER] = True
    return allowed


def best_path(
    scores: np.ndarray,  # [words, labels]
    steps: np.ndarray,  # [label, next label]
    key: int,
) -> tuple[list[int], float]:
    """The likeliest labels, and their probability."""
    scores = np.where(allowed_labels(len(scores), key), scores.astype(float), -np.inf)
    steps = np.where(ALLOWED_STEPS, steps, -np.inf)
    best = total = scores[0]
    came_from = []
    for row in scores[1:]:
        options = best[:, None] + steps
        came_from.append(options.argmax(0))
        best = options.max(0) + row
        total = np.logaddexp.reduce(total[:, None] + steps, 0) + row
    path = [int(best.argmax())]
    for sources in reversed(came_from):
        path.append(int(sources[path[-1]]))
    return path[::-1], float(np.exp(best.max() - np.logaddexp.reduce(total)))
