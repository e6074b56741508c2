"""Which mentions of a story are compared at all, and the affinity of each such pair."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from jcoref.analysis.records import Analysis
from jcoref.resolve.affinity import words
from jcoref.resolve.affinity.bags import Rows, codes, distinct_pairs
from jcoref.resolve.affinity.model import PairFeatures, load_affinity_model
from jcoref.resolve.affinity.table import MentionTable
from jcoref.resolve.list_items import listed_apart
from jcoref.resolve.model import Model
from jcoref.resolve.stored_candidates import Candidates

# A mention is paired with those at these ranks of nearness. The far ones tell a large cluster's
# look-alikes from its members, which its nearest links alone would not.
RANKS = (0, 1, 2, 3, 5, 8, 13, 21, 34)
LEAST_COSINE = 0.45
SAME_LEMMA, RELATED_LEMMA = 0.2, 0.1  # Added to the cosine, for ranking.
HOPEFUL = 0.25  # Weaker links are kept only between mentions that stronger ones connect.

_BLOCK = 256  # Mentions that seek partners at a time.
_REACH = 1500  # Partners are sought among this many mentions: nearby, and from each text's start.
_PAIRS_AT_A_TIME = 20_000


def find_candidates(
    analyses: Mapping[int, Analysis], contexts: Mapping[int, Sequence[int]], model: Model
) -> Candidates:
    """Pair each pending document's mentions within it and with the documents of its context."""
    if not any(analyses[document_id].mentions for document_id in contexts):
        return Candidates(np.empty((0, 2), np.int64), np.empty(0, np.float32))
    table = MentionTable(analyses.values())
    left, right = nearest_pairs(table, contexts)
    features, scorer = PairFeatures(table), load_affinity_model(model)
    affinities = np.empty(len(left), np.float32)
    for start in range(0, len(left), _PAIRS_AT_A_TIME):
        part = slice(start, start + _PAIRS_AT_A_TIME)
        is_event = table.is_event[left[part]] | table.is_event[right[part]]
        affinities[part] = scorer.affinities(features.describe(left[part], right[part]), is_event)
    affinities = affinities.round(4) * ~listed_apart(table, left, right)
    kept = _connected(len(table.ids), left, right, affinities >= HOPEFUL)
    return Candidates(table.ids[np.column_stack([left, right])[kept]], affinities[kept])


def nearest_pairs(table: MentionTable, contexts: Mapping[int, Sequence[int]]) -> tuple[Rows, Rows]:
    """The pairs of rows worth an affinity. Pronouns have none: they are resolved last."""
    lemmas = [mention.lemma for mention in table.mentions]
    distinct, same = list(dict.fromkeys(lemmas)), codes(lemmas) - 1
    families = codes(min(words.derivations(lemma)) for lemma in distinct)[same]
    senses = codes(words.first_synset(lemma) or lemma for lemma in distinct)[same]
    ranked = np.isin(np.arange(max(RANKS) + 2), RANKS)
    units = table.mention_vectors.rows / table.mention_vectors.lengths[:, None]
    found = [np.empty((2, 0), np.intp)]
    for seekers, pool in _searches(table, contexts):
        cosines = (units[seekers] @ units[pool].T).ravel()
        near = np.flatnonzero(cosines >= LEAST_COSINE)
        one, other = seekers[near // len(pool)], pool[near % len(pool)]
        related = (families[one] == families[other]) | (senses[one] == senses[other])
        bonus = np.where(same[one] == same[other], SAME_LEMMA, RELATED_LEMMA * related)
        remoteness = np.rint((2 - cosines[near] - bonus) * 10_000).astype(np.intp)
        # By seeker, then nearness, then ID. A mention is its own nearest, and is passed over.
        keys = np.sort(((one << 16 | remoteness) << 24 | other)[one != other])
        one, other = keys >> 40, keys & 0xFFFFFF
        ranks = np.arange(len(one)) - np.searchsorted(one, one)
        found.append(np.stack([one, other])[:, ranked[np.minimum(ranks, len(ranked) - 1)]])
    return distinct_pairs(*np.sort(np.hstack(found), axis=0))[:2]


def _searches(
    table: MentionTable, contexts: Mapping[int, Sequence[int]]
) -> Iterator[tuple[Rows, Rows]]:
    """Blocks of rows, each with the rows among which they seek partners."""
    places = {analysis.document_id: place for place, analysis in enumerate(table.analyses)}
    # A found noun may name an event although it was not taken for one. A given one has its kind.
    maybe_event = table.is_event | np.array(
        [not m.given and m.form == "common" and words.may_be_event(m.lemma) for m in table.mentions]
    )
    for seeks, is_sought in ((table.is_event, maybe_event), (~table.is_event, ~table.is_event)):
        sought = np.flatnonzero(is_sought & ~table.is_pronoun)
        bounds = np.searchsorted(table.documents[sought], np.arange(len(places) + 1))
        by_document = np.split(sought, bounds[1:-1])
        for document_id in sorted(contexts.keys() & places.keys()):
            own = by_document[places[document_id]]
            others = [places[other] for other in contexts[document_id] if other in places]
            openings = [by_document[place][:_REACH] for place in (places[document_id], *others)]
            for start in range(0, len(own), _BLOCK):
                block = own[start : start + _BLOCK]
                nearby = own[max(start - _REACH // 2, 0) : start + _BLOCK + _REACH // 2]
                yield block[seeks[block]], np.unique(np.concatenate([*openings, nearby]))


def _connected(count: int, left: Rows, right: Rows, strong: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Whether strong links lead from one end of each pair to the other."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(strong.sum()), (left[strong], right[strong])), (count, count))
    components = connected_components(graph, directed=False)[1]
    return components[left] == components[right]
