"""Labelled corpora: ECB+, the original ECB, and JSON Lines with gold clusters."""

import csv
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, cast
from zipfile import Path as ZipPath
from zipfile import is_zipfile

from jcoref.analysis.records import Kind, Slot
from jcoref.errors import JcorefError, UsageError
from jcoref.ingest.formats.ecb import EcbDocument, read_ecb
from jcoref.ingest.records import Record, Rejection, Span, make_record

_DEV = frozenset({2, 5, 12, 18, 21, 23, 34, 35})
SPLITS: dict[str, Collection[int]] = {
    "train": frozenset(range(1, 36)) - _DEV,
    "dev": _DEV,
    "train+dev": range(1, 36),
    "test": range(36, 46),
    "all": range(1, 46),
}
VALIDATED_SENTENCES = "ECBplus_coreference_sentences.csv"

_SLOTS: dict[str, Slot] = {
    "ACTION": "action",
    "NEG": "action",
    "TIME": "time",
    "LOC": "location",
    "HUMAN": "human",
    "NON": "nonhuman",
}
_ECB_TAG = re.compile(r'<MENTION CHAIN="([^"]*)">|</MENTION>')


class LabelledMention(NamedTuple):
    """A gold mention. `cluster` is unique in its corpus, and a singleton has one too."""

    start: int
    end: int
    kind: Kind
    slot: Slot | None
    cluster: str


@dataclass(slots=True, kw_only=True)
class LabelledDocument:
    """A document and its gold labels. `record` holds none of them, not even the mentions."""

    record: Record
    story: str | None
    topic: str | None  # In ECB+, two look-alike stories. Elsewhere the story.
    mentions: list[LabelledMention]  # In text order, each span once.
    sentences: list[tuple[int, int]]  # The stretches of text that were annotated.

    def with_mentions(self, *, slots: bool = False) -> Record:
        """The record with the gold mentions' spans and kinds, and their slots if asked."""
        spans = [Span(m.start, m.end, m.kind, m.slot if slots else None) for m in self.mentions]
        return replace(self.record, mentions=spans)


def read_corpus(
    path: Path | str,
    split: str = "all",
    *,
    topics: Collection[int] | None = None,
    others: bool = True,
) -> list[LabelledDocument]:
    """Read one split of a corpus, whose format is told from its files.

    ECB+ and ECB are a zip file or a folder, split by topic; `topics` narrows the split. Labelled
    JSON Lines are one file, read whole, or a folder with a file for each split (`dev.jsonl.gz`).
    `others=False` drops the mentions whose cluster starts with `other-`, as GVC's users do.
    """
    path = Path(path)
    if split not in SPLITS:
        raise UsageError(f"There is no split {split!r}. Choose from {', '.join(SPLITS)}.")
    if not path.exists():
        raise JcorefError(f"{path}: no such file or folder")
    wanted = [topic for topic in SPLITS[split] if not topics or topic in topics]
    source = next((path / name for name in ("ECB+.zip", "ECB.zip") if (path / name).exists()), path)
    files = _files_in(source)
    if any(file.name.endswith(("ecb.xml", "ecbplus.xml")) for file in files):
        documents = list(_read_ecb_plus(source, wanted))
    elif originals := [file for file in files if re.fullmatch(r"\d+\.ecb", file.name)]:
        documents = [_read_ecb(file) for file in originals if int(_folder_of(file)) in wanted]
    elif topics:
        raise UsageError(f"{path}: only ECB+ and ECB have numbered topics")
    else:
        documents = list(_read_json_lines(path, split, others))
    if missing := [n for n in topics or () if all(d.topic != str(n) for d in documents)]:
        raise UsageError(f"{path}: the split {split!r} has no topic {missing[0]}")
    if not any(document.mentions for document in documents):
        raise JcorefError(f"{path}: no labelled mentions in the split {split!r}")
    return documents


def _files_in(source: Path) -> list[Path | ZipPath]:
    if source.is_dir():
        return [*sorted(source.rglob("*"))]
    if not is_zipfile(source):
        return []
    root = ZipPath(source)
    return [root / name for name in sorted(root.root.namelist())]


def _distinct(mentions: list[LabelledMention]) -> list[LabelledMention]:
    """In text order. Where a span is marked twice, its first label counts."""
    return sorted({mention[:2]: mention for mention in reversed(mentions)}.values())


def _read_ecb_plus(source: Path, topics: list[int]) -> Iterator[LabelledDocument]:
    validated = _validated_sentences(source)
    for document in read_ecb(source, topics=topics):
        numbers = validated[document.name]
        yield LabelledDocument(
            record=document.record,
            story=re.sub(r"_\d+", "", document.name),
            topic=str(document.topic),
            mentions=_distinct(list(_ecb_plus_mentions(document, numbers))),
            sentences=[span for number, span in document.sentences.items() if number in numbers],
        )


def _validated_sentences(source: Path) -> defaultdict[str, set[int]]:
    folders = (source, source.resolve().parent)
    file = next(
        (f / VALIDATED_SENTENCES for f in folders if (f / VALIDATED_SENTENCES).exists()), None
    )
    if file is None:
        raise JcorefError(f"{source}: {VALIDATED_SENTENCES} comes with ECB+ and must lie beside it")
    validated = defaultdict(set)
    with file.open(encoding="utf-8-sig", newline="") as lines:
        for row in csv.reader(lines):
            if len(row) == 3 and row[2].strip().isdecimal():
                validated[f"{row[0].strip()}_{row[1].strip()}"].add(int(row[2]))
    return validated


def _ecb_plus_mentions(document: EcbDocument, sentences: set[int]) -> Iterator[LabelledMention]:
    """A discontinuous mention ("checked ... in") runs from its first token to its last."""
    clusters: dict[int, str] = {}
    for relation in sorted(document.relations, key=lambda r: r.tag == "CROSS_DOC_COREF"):
        if relation.tag == "CROSS_DOC_COREF" and relation.note:
            clusters.update(dict.fromkeys(relation.source_ids, relation.note))
        elif relation.tag.endswith("_COREF") and relation.source_ids:
            within = f"{document.name}:{min(relation.source_ids)}"
            clusters.update(dict.fromkeys(relation.source_ids, within))
    # Those in a chain come first, so that they win over a second marking of the same span.
    for number, markable in sorted(document.markables.items(), key=lambda m: m[0] not in clusters):
        tokens = [document.tokens[token_id] for token_id in markable.token_ids]
        slot = _SLOTS.get(markable.tag.partition("_")[0])
        if slot and tokens and tokens[0].sentence in sentences:
            end = max(token.end for token in tokens if token.sentence == tokens[0].sentence)
            cluster = clusters.get(number, f"{document.name}:{number}")
            kind: Kind = "event" if slot == "action" else "entity"
            yield LabelledMention(tokens[0].start, end, kind, slot, cluster)


def _folder_of(file: Path | ZipPath) -> str:
    return Path(str(file)).parent.name


def _read_ecb(file: Path | ZipPath) -> LabelledDocument:
    """Only some events are marked, with chains numbered by topic. A sentence is a line."""
    topic = _folder_of(file)
    marked = file.read_text(encoding="utf-8", errors="replace").strip()
    mentions, unclosed, removed = [], [], 0
    for tag in _ECB_TAG.finditer(marked):
        place = tag.start() - removed
        removed += len(tag[0])
        if tag[1] is not None:
            unclosed.append((place, f"{topic}:{tag[1]}"))
        elif unclosed:
            start, cluster = unclosed.pop()
            mentions.append(LabelledMention(start, place, "event", "action", cluster))
    name = f"{topic}_{file.name.removesuffix('.ecb')}"
    # With mentions, even none, the text is kept as it is, so the offsets hold.
    record = make_record(str(file), _ECB_TAG.sub("", marked), external_id=name, mentions=[])
    lines = (line.span() for line in re.finditer(".+", record.text))
    return LabelledDocument(
        record=replace(record, mentions=None),
        story=topic,
        topic=topic,
        mentions=_distinct(mentions),
        sentences=[(a, b) for a, b in lines if any(a <= m.start < b for m in mentions)],
    )


def _split_files(folder: Path, split: str) -> list[Path]:
    """One file for each part of the split. A copy beside it would count every mention twice."""
    found: dict[str, list[Path]] = defaultdict(list)
    for file in sorted(folder.iterdir()):
        if named := re.fullmatch(r"([^.].*)\.jsonl(\.(gz|bz2|xz))?", file.name):
            found[named[1]].append(file)
    names = (list(found) or ["train"]) if split == "all" else split.split("+")
    for name in names:
        if not found[name]:
            raise JcorefError(f"{folder}: found neither ECB+, nor ECB, nor {name}.jsonl")
        if len(found[name]) > 1:
            raise JcorefError(f"{folder}: holds {name}.jsonl twice, packed in two ways. Keep one.")
    return [found[name][0] for name in names]


def _read_json_lines(path: Path, split: str, others: bool) -> Iterator[LabelledDocument]:
    from jcoref.ingest.sources import read_paths

    files = _split_files(path, split) if path.is_dir() else [path]
    for number, record in enumerate(read_paths(files)):
        if isinstance(record, Rejection):
            raise JcorefError(f"{record.origin}: {record.reason}")
        spans = record.mentions or []
        mentions = [
            LabelledMention(
                span.start,
                span.end,
                cast(Kind, span.kind),
                cast(Slot | None, span.slot),
                f"singleton {number}:{place}" if cluster is None else cluster,
            )
            for place, (span, cluster) in enumerate(
                zip(spans, record.clusters or [None] * len(spans), strict=True)
            )
            if others or not (cluster or "").startswith("other-")
        ]
        yield LabelledDocument(
            record=replace(record, mentions=None, story=None, clusters=None),
            story=record.story,
            topic=record.story,
            mentions=_distinct(mentions),
            sentences=[(0, len(record.text))],
        )
