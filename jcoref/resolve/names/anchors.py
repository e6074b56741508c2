"""Choosing each cluster's anchor, and gathering what tells it from a namesake's."""

from collections.abc import Mapping, Sequence
from itertools import groupby, islice
from typing import Any, TypeAlias

from sqlalchemy import Connection

from jcoref.analysis.records import MENTIONS_PER_DOCUMENT
from jcoref.analysis.syntax import word_set
from jcoref.db.queries import fetch_rows, load_queries
from jcoref.resolve.names.ambiguity import CALLINGS, is_generic, region_after
from jcoref.resolve.names.choice import Name, key_of, variants
from jcoref.resolve.names.listed import NameList
from jcoref.resolve.names.namesakes import Anchor
from jcoref.resolve.names.spelling import acronyms, name_words, usual_name
from jcoref.resolve.names.vocabulary import USUAL_NAMES

Members: TypeAlias = Sequence[Any]

_CONTEXT_NAMES = 20
_CONTEXT_DOCUMENTS = 2
_PLACE_MENTIONS = 3

# Names that say how an article came about, not what it is about.
_CARRIERS = word_set("afp cnn facebook getty instagram reuters twitter youtube")


def named_clusters(connection: Connection, cluster_ids: Sequence[int]) -> dict[int, Members]:
    """The entity clusters that hold a name, each with its names and its nouns for people."""
    rows = fetch_rows(
        connection, load_queries("names")["cluster_names"], {"cluster_ids": cluster_ids}
    )
    return {key: list(members) for key, members in groupby(rows, lambda row: row.cluster_id)}


def choose_anchors(
    connection: Connection, clusters: Mapping[int, Members], link_ends: Mapping[int, int]
) -> dict[int, Anchor]:
    """The anchor of each cluster that can link. One that has a link keeps the name it linked by."""
    names = {cluster_id: _names(members) for cluster_id, members in clusters.items()}
    listed = NameList(connection, (name for held in names.values() for name in held.values()))
    anchors = {}
    for cluster_id, held in names.items():
        if cluster_id in link_ends:
            held = {key: name for key, name in held.items() if key == link_ends[cluster_id]}
        if held and (anchor := _choose(held, listed)):
            anchors[cluster_id] = anchor
    unlisted = {key: anchor for key, anchor in anchors.items() if not anchor.listed}
    for cluster_id, anchor in unlisted.items():
        if anchor.name.type == "person":
            anchor.callings = _callings(clusters[cluster_id])
        elif anchor.name.type == "organisation":
            anchor.sense_key = _expansion(anchor.name, names[cluster_id])
    _add_regions(connection, unlisted, names)
    _add_contexts(connection, unlisted, names)
    return anchors


def _names(members: Members) -> dict[int, Name]:
    return {
        row.mention_id: Name.tagged(row.name, row.name_type)
        for row in members
        if row.name and name_words(row.name)
    }


def _choose(names: Mapping[int, Name], listed: NameList) -> Anchor | None:
    spellings = variants(list(names.values()))
    entries = {name: found for name in spellings if (found := listed.entries(name))}
    # A name that only one entry has settles which of several entries a shared name means.
    name = min(entries, key=lambda name: len(entries[name])) if entries else None
    name = name or next(iter(spellings), None)
    if name is None or (name_key := listed.link_key(name)) is None:
        return None
    mention_id = next(mention_id for mention_id, written in names.items() if written == name)
    return Anchor(mention_id=mention_id, name=name, name_key=name_key, listed=bool(entries))


def _callings(members: Members) -> frozenset[str]:
    """The walks of life that a person's titles and descriptions point to."""
    words = set()
    for row in members:
        if row.name:
            words |= {word.rstrip(".") for word in row.words} - set(name_words(row.name)[-2:])
        else:
            words.add(row.lemma.rstrip("."))
    return frozenset(CALLINGS[word] for word in words if word in CALLINGS)


def _expansion(acronym: Name, names: Mapping[int, Name]) -> int | None:
    if len(acronym.usual) == 1:
        for name in names.values():
            if acronym.usual[0] in acronyms(name.usual):
                # The start of each word, so that "Center" and "Centres" agree.
                return key_of(*(word[:4] for word in name.usual if len(word) > 3))
    return None


def _add_regions(
    connection: Connection, anchors: Mapping[int, Anchor], names: Mapping[int, Mapping[int, Name]]
) -> None:
    places = {
        mention_id: anchor
        for cluster_id, anchor in anchors.items()
        if anchor.name.type == "place" and anchor.name.usual not in USUAL_NAMES
        for mention_id in islice(names[cluster_id], _PLACE_MENTIONS)
    }
    rows = connection.execute(load_queries("names")["words_after"], {"mention_ids": [*places]})
    for mention_id, following in sorted(map(tuple, rows), reverse=True):
        if region := region_after(places[mention_id].name.usual, following):
            places[mention_id].sense_key = key_of(*region)


def _add_contexts(
    connection: Connection, anchors: Mapping[int, Anchor], names: Mapping[int, Mapping[int, Name]]
) -> None:
    """Give people and places the main other names of their first articles."""
    documents = {
        cluster_id: sorted({key // MENTIONS_PER_DOCUMENT for key in names[cluster_id]})[
            :_CONTEXT_DOCUMENTS
        ]
        for cluster_id, anchor in anchors.items()
        if anchor.name.type != "organisation" and anchor.name.usual not in USUAL_NAMES
    }
    document_ids = sorted({document_id for ids in documents.values() for document_id in ids})
    query = load_queries("names")["document_names"]
    rows = connection.execute(query, {"document_ids": document_ids})
    contexts = {
        document_id: _context([row.name for row in found])
        for document_id, found in groupby(rows, lambda row: row.document_id)
    }
    for cluster_id, ids in documents.items():
        anchor = anchors[cluster_id]
        own = set(anchor.name.usual)
        anchor.context = frozenset(
            key
            for document_id in ids
            for word, key in contexts.get(document_id, {}).items()
            if word not in own
        )


def _context(names: Sequence[str]) -> dict[str, int]:
    """The telling names of an article, by one word each, so that no bearer counts twice."""
    context: dict[str, int] = {}
    for name in names:
        usual = usual_name(name_words(name))
        if usual and usual not in USUAL_NAMES and not is_generic(usual):
            word = next((word for word in reversed(usual) if not is_generic((word,))), usual[-1])
            if word not in _CARRIERS:
                context.setdefault(word, key_of(word))
        if len(context) == _CONTEXT_NAMES:
            break
    return context
