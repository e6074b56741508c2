"""The high-precision sieves of Lee et al. 2012, Table 1, most precise first."""

from collections.abc import Sequence, Set
from functools import partial
from typing import Literal

from jcoref.analysis.records import Analysis
from jcoref.resolve.partition import Partition
from jcoref.resolve.sieves import constructs, nouns, proper
from jcoref.resolve.sieves.clusters import Clusters
from jcoref.resolve.sieves.phrases import read_phrases


def apply_sieves(
    analyses: Sequence[Analysis],
    pending: Set[int],
    partition: Partition,
    *,
    scope: Literal["document", "story"],
) -> None:
    """Merge the entity mentions of one story that certainly corefer.

    Every merge involves a pending document. With the scope "document", only a full proper name
    joins two documents. With "story", every sieve reads the story as one text, as in the paper.
    """
    # Resolved documents come first, so that a pending one finds its antecedents in them.
    ordered = sorted(analyses, key=lambda a: (a.document_id in pending, a.document_id))
    documents = {}
    for analysis in ordered:
        phrases = read_phrases(analysis, nouns=scope == "story" or analysis.document_id in pending)
        documents[analysis.document_id] = [p for p in phrases if p.mention_id in partition]
    story = [phrase for phrases in documents.values() for phrase in phrases]
    clusters = Clusters(story, pending, partition)
    syntax = [c for a in ordered if a.document_id in pending for c in a.constructs]
    texts = [phrases for document_id, phrases in documents.items() if document_id in pending]
    if scope == "story":
        texts.append(story)

    constructs.match_speakers(syntax, clusters)
    match_strings = nouns.match_strings_widely if scope == "story" else nouns.match_strings
    for sieve in (proper.match_names, match_strings, nouns.match_relaxed_strings):
        for text in texts:
            sieve(text, clusters)
    wary = scope == "document"
    constructs.match_constructs(
        syntax, clusters, {a.document_id: a.text for a in ordered}, wary=wary
    )
    for sieve in (
        constructs.match_acronyms,
        constructs.match_demonyms,
        proper.match_personal_names,
        partial(nouns.match_heads, wary=wary),
        proper.match_name_ends,
        proper.match_name_starts,
    ):
        for text in texts:
            sieve(text, clusters)
    if scope == "document" and len(documents) > 1:
        proper.match_names_across(story, clusters)
