"""Average-link clustering of new documents together with the stories that they may belong to."""

from collections.abc import Collection, Sequence

import numpy as np

from jcoref.stories.similarity import Profile, TermMatrix

BAR = 0.08
JOIN_FACTOR = 1.25
FADE_DAYS = 20.0


def link_documents(
    profiles: Sequence[Profile], apart: Collection[tuple[int, int]] = ()
) -> list[int]:
    """Label documents so that those of one story share a label."""
    seeds: dict[tuple[bool, int], int] = {}
    keys = [(p.story_id is None, p.story_id or p.document_id) for p in profiles]
    labels = np.array([seeds.setdefault(key, len(seeds)) for key in keys])
    count = len(seeds)
    days = np.array([np.nan if p.day is None else p.day for p in profiles])
    matrix = TermMatrix(profiles)
    totals, weights = np.zeros((count, count)), np.zeros((count, count))
    for row, label in enumerate(labels):
        nearness = np.nan_to_num(1 / (1 + np.abs(days - days[row]) / FADE_DAYS), nan=1.0)
        totals[label] += np.bincount(labels, matrix.cosines(row) * nearness**2, count)
        weights[label] += np.bincount(labels, nearness, count)
    np.fill_diagonal(totals, -np.inf)
    for one, other in apart:
        if (False, one) in seeds and (False, other) in seeds:
            left, right = seeds[False, one], seeds[False, other]
            totals[left, right] = totals[right, left] = -np.inf
    scores = totals / weights
    while True:
        left, right = divmod(int(scores.argmax()), count)
        if scores[left, right] < BAR:
            return labels.tolist()
        for sums in (totals, weights):
            sums[left] = sums[:, left] = sums[left] + sums[right]
        totals[right] = totals[:, right] = -np.inf
        for side in (left, right):
            scores[side] = scores[:, side] = totals[side] / weights[side]
        labels[labels == right] = left
