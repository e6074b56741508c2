"""Average-link clustering of new documents together with the stories that they may belong to."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jcoref.stories.similarity import Floats, Likeness, Profile
from jcoref.stories.terms import Terms

BAR = 0.08  # The least score at which two groups are one story.
JOIN_MARGIN = 1.1  # Two stories that exist must clear the bar by this factor.

# Likeness fades quickly at first, but then holds for some months: follow-ups come late, and some
# dates are those of a crawl. Across a year nothing is left.
FADE_DAYS = 15
LASTING_SHARE = 0.5
FAR_DAYS = 210

# Articles of the same few days need less in common, unless those days are crowded with others.
CYCLE_DAYS = 3
CYCLE_BONUS = 0.5
CROWD = 200  # So many documents in a cycle halve the bonus.

# With no date in their favour, two groups must be more alike, and the more so the more text each
# has: two well reported happenings that differ at all may be years apart.
HALVING_ARTICLES = 9
LEAST_UNDATED_FACTOR = 0.55
FULL_ARTICLE_TERMS = 100
UNDATED_WEIGHT = 1e-12  # Dated pairs outvote undated ones, which cannot bridge two years.

USUAL_COHESION = 0.18  # Assumed of a group until its own documents show otherwise.
COHESION_RANGE = (0.11, 0.45)
COHESION_PRIOR = 2


class _Sums(NamedTuple):
    """For each two groups, weighted sums over the pairs of their documents."""

    likeness: Floats
    faded: Floats  # The likeness, less what the time between the two takes away.
    weights: Floats


def link_documents(
    profiles: Sequence[Profile],
    *,
    sample: Sequence[Terms] = (),
    apart: Iterable[tuple[int, int]] = (),
) -> list[int]:
    """Label documents so that those of one story share a label.

    Those that have a story start as one group, and the pairs of stories in `apart` stay apart.
    """
    seeds: dict[int, int] = {}
    labels = np.array(
        [seeds.setdefault(p.story_id or -p.document_id, len(seeds)) for p in profiles]
    )
    sums = _sum_likeness(profiles, sample, labels)
    for one, other in apart:
        if one != other and one in seeds and other in seeds:
            sums.faded[seeds[one], seeds[other]] = sums.faded[seeds[other], seeds[one]] = -np.inf
    fullness = np.minimum([len(profile.terms) / FULL_ARTICLE_TERMS for profile in profiles], 1)
    articles = np.bincount(labels, fullness).astype(float)
    groups = _Groups(sums, np.bincount(labels), articles, np.array(list(seeds)) > 0)

    # A group's best score is only refreshed when it is on top; each pair is covered by the side
    # that changed last.
    best = np.array([groups.scores(group).max() for group in range(len(seeds))])
    while best[group := int(best.argmax())] >= BAR:
        scores = groups.scores(group)
        other = int(scores.argmax())
        if scores[other] >= best[group]:
            groups.merge(group, other)
            labels[labels == other] = group
            best[other] = -np.inf
            scores = groups.scores(group)
        best[group] = scores.max()
    return labels.tolist()


def _sum_likeness(
    profiles: Sequence[Profile], sample: Sequence[Terms], labels: NDArray[np.intp]
) -> _Sums:
    """Pairs close in time weigh most, so a long story is judged by how it reads just then."""
    likeness = Likeness(profiles, sample)
    days = np.array([profile.day for profile in profiles], float)
    crowds = np.array([np.nansum(_same_cycle(days - day)) for day in days])
    bonuses = CYCLE_BONUS / (1 + (crowds / CROWD) ** 2)
    count = int(labels.max()) + 1
    sums = _Sums(*np.zeros((3, count, count)))
    for row, label in enumerate(labels):
        gaps = np.abs(days - days[row])
        nearness = 1 / (1 + gaps / FADE_DAYS)
        fade = (LASTING_SHARE + (1 - LASTING_SHARE) * nearness) / (1 + (gaps / FAR_DAYS) ** 6)
        fade *= 1 + np.minimum(bonuses, bonuses[row]) * _same_cycle(gaps)
        undated = np.isnan(gaps)
        factor = np.where(undated, 1, fade)
        weight = np.where(undated, UNDATED_WEIGHT, nearness)
        weight[row] = 0
        weighted = likeness.of(row) * weight
        sums.likeness[label] += np.bincount(labels, weighted, count)
        sums.faded[label] += np.bincount(labels, weighted * factor, count)
        sums.weights[label] += np.bincount(labels, weight, count)
    return sums


def _same_cycle(gaps: Floats) -> Floats:
    return 1 / (1 + (gaps / CYCLE_DAYS) ** 2)


class _Groups:
    """Groups of documents, scored by their mean likeness relative to that within each of them.

    Two tight groups must be more alike than two loose ones, which parts look-alike happenings.
    """

    def __init__(
        self, sums: _Sums, sizes: NDArray[np.intp], articles: Floats, exists: NDArray[np.bool_]
    ) -> None:
        self._sums, self._sizes, self._exists = sums, sizes, exists
        self._articles = articles  # How much text each has, counted in full articles.
        self._scales = np.array([self._scale(group) for group in range(len(sizes))])

    def scores(self, group: int) -> Floats:
        """How well a group would go with each of the others."""
        others = self._sizes > 0
        others[group] = False
        means = np.full(len(others), -np.inf)
        np.divide(self._sums.faded[group], self._sums.weights[group], out=means, where=others)
        undated = self._sums.weights[group] < 2 * UNDATED_WEIGHT * self._sizes * self._sizes[group]
        articles = np.minimum(self._articles, self._articles[group]) * undated
        means *= np.maximum(1 / (1 + articles / HALVING_ARTICLES), LEAST_UNDATED_FACTOR)
        margins = np.where(self._exists & self._exists[group], JOIN_MARGIN, 1)
        return means * (self._scales * self._scales[group]) / margins

    def merge(self, kept: int, absorbed: int) -> None:
        """Make two groups one."""
        for sums in self._sums:
            sums[kept] += sums[absorbed]
            sums[:, kept] += sums[:, absorbed]
        self._sizes[kept] += self._sizes[absorbed]
        self._sizes[absorbed] = 0
        self._articles[kept] += self._articles[absorbed]
        self._exists[kept] |= self._exists[absorbed]
        self._scales[kept] = self._scale(kept)

    def _scale(self, group: int) -> float:
        links = self._sizes[group] - 1
        likeness, _, weight = (sums[group, group] for sums in self._sums)
        within = likeness / weight if links else 0
        cohesion = (links * within + COHESION_PRIOR * USUAL_COHESION) / (links + COHESION_PRIOR)
        return float(np.sqrt(USUAL_COHESION / np.clip(cohesion, *COHESION_RANGE)))
