"""Document clustering by EM, seeded from agglomerative clusters (Lee et al. 2012, section 3.1)."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from jcoref.stories.similarity import Profile, TermTable

ITERATIONS = 20
OWN_SHARE = 0.5  # The rest of a component's term distribution is the whole collection's.


def refine_by_em(profiles: Sequence[Profile], labels: Sequence[int]) -> list[int]:
    """Fit a mixture of multinomials, and give each new document its likeliest component's label.

    Each cluster that has two documents or an existing story seeds a component, which settles
    their number. One more component is the collection as a whole: a document that fits it best
    keeps its label. Documents that have a story stay where they are.
    """
    fixed = np.array([profile.story_id is not None for profile in profiles])
    seeds = sorted(
        {label for label, size in Counter(labels).items() if size > 1}
        | {label for label, has_story in zip(labels, fixed, strict=True) if has_story}
    )
    table = TermTable([profile.terms for profile in profiles])
    counts = table.entries["weight"].astype(float)
    if not seeds or not len(counts):
        return list(labels)
    collection = np.bincount(table.columns, counts) / counts.sum()

    shares = np.equal.outer(labels, [*seeds, -1]).astype(float)
    shares[:, -1] = 1 - shares.sum(axis=1)
    for _ in range(ITERATIONS):
        # Log-likelihoods are relative to the collection's, so its own column is its prior alone.
        logs = np.tile(np.log(shares.sum(axis=0) + 1), (table.size, 1))
        for component in range(len(seeds)):
            expected = np.bincount(table.columns, counts * shares[table.rows, component])
            ratios = OWN_SHARE * expected / max(expected.sum(), 1) / collection + (1 - OWN_SHARE)
            evidence = counts * np.log(ratios)[table.columns]
            logs[:, component] += np.bincount(table.rows, evidence, table.size)
        posterior = np.exp(logs - logs.max(axis=1, keepdims=True))
        posterior /= posterior.sum(axis=1, keepdims=True)
        previous, shares = shares, np.where(fixed[:, None], shares, posterior)
        if np.abs(shares - previous).max() < 0.01:
            break
    likeliest = shares.argmax(axis=1)
    return [
        seeds[component] if component < len(seeds) else label
        for component, label in zip(likeliest, labels, strict=True)
    ]
