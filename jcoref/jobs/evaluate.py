"""Score a model on a labelled corpus. No user's data is read or changed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from jcoref.errors import JcorefError
from jcoref.evaluation.conll import MarkedText, conll_lines
from jcoref.evaluation.corpora import LabelledDocument, read_corpus
from jcoref.evaluation.lee_protocol import filter_clusters
from jcoref.evaluation.metrics import Score, Scores
from jcoref.evaluation.prediction import predict
from jcoref.evaluation.protocol import (
    KINDS,
    Kinds,
    Marked,
    Protocol,
    key_and_response,
    score_marked,
)
from jcoref.evaluation.seen import digest, read_seen
from jcoref.progress import Progress, silent
from jcoref.resolve.model import load_model


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """A model's scores for each kind of cluster that the corpus labels, and how they were got."""

    protocol: str
    scores: dict[Kinds, Scores]
    detection: dict[Kinds, Score]  # How well mentions were found, singletons too, if they were.

    def rows(self) -> list[dict[str, Any]]:
        """A row for each kind and metric, in percent."""
        rows: list[dict[str, Any]] = []
        for kinds, scores in self.scores.items():
            own = scores.rows()
            if found := self.detection.get(kinds):
                parts = {part: round(100 * value, 2) for part, value in found._asdict().items()}
                own.insert(0, {"metric": "mentions", **parts})
            rows += [{"kind": kinds, **row, "protocol": self.protocol} for row in own]
        return rows


def evaluate(
    corpus: str | Path,
    *,
    split: str = "dev",
    topics: Collection[int] | None = None,
    model: str | Path = "default",
    protocol: Protocol | None = None,
    conll: str | Path | None = None,
    workers: int | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Resolve one split of ECB+, ECB or labelled JSON Lines in a scratch database, and score it.

    `conll` is a folder for a key and a response file of each kind.
    """
    protocol, loaded = protocol or Protocol(), load_model(model)
    documents = read_corpus(corpus, split, topics=topics, others=protocol.others)
    if protocol.mentions == "gold" and (
        protocol.slots or loaded.settings.candidates == "templates"
    ):
        has_slots = any(mention.slot for document in documents for mention in document.mentions)
        protocol = replace(protocol, slots=has_slots)
    if loaded.settings.stories == "none" and protocol.stories == "predicted":
        protocol = replace(protocol, stories="none")
    if conll is not None:
        _make_folder(Path(conll))
    found = predict(documents, loaded, protocol, workers=workers, progress=progress)
    labelled = {mention.kind for document in documents for mention in document.mentions}
    scores, detection = {}, {}
    for kinds in (kinds for kinds, own in KINDS.items() if labelled.issuperset(own)):
        counted = filter_clusters(documents, found, kinds) if protocol.lee else found
        key, response = key_and_response(documents, counted, protocol, kinds)
        scores[kinds] = score_marked(key, response)
        if protocol.mentions == "predicted":
            everything = Protocol(mentions="predicted", singletons=True)
            detection[kinds] = _detection(*key_and_response(documents, found, everything, kinds))
        if conll is not None:
            _write(Path(conll) / f"{kinds}.key", documents, key, response)
            _write(Path(conll) / f"{kinds}.response", documents, response, key)
    part = "" if Path(corpus).is_file() and Path(corpus).suffix != ".zip" else f" {split}"
    part += f" (topics {', '.join(map(str, sorted(topics)))})" if topics else ""
    seen = read_seen(loaded.folder)
    if count := sum(digest(document) in seen for document in documents):
        warning = f" ({count} of them NOT HELD OUT: the model was trained on their text)"
    else:
        warning = ""
    name = Path(corpus).absolute().name
    described = f"{name}{part}, {len(documents)} documents{warning}, model {loaded.name}"
    return Evaluation(protocol=f"{described}: {protocol}", scores=scores, detection=detection)


def _detection(key: list[Marked], response: list[Marked]) -> Score:
    right = len({mention[:3] for mention in key} & {mention[:3] for mention in response})
    return Score(
        right / len(key), right / max(len(response), 1), 2 * right / (len(key) + len(response))
    )


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise JcorefError(f"{folder}: {error.strerror}") from error


def _write(
    path: Path, documents: Sequence[LabelledDocument], own: list[Marked], others: list[Marked]
) -> None:
    mentions: list[list[Any]] = [[] for _ in documents]
    cuts: list[list[int]] = [[] for _ in documents]
    for mention in own:
        mentions[mention.document].append(mention[1:])
    for mention in others:
        cuts[mention.document] += mention[1:3]
    texts = (
        MarkedText(d.record.external_id or str(n), d.record.text, mentions[n], cuts[n])
        for n, d in enumerate(documents)
    )
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in conll_lines(path.stem, texts))
