"""The conditions of an evaluation, and the key and the response that are scored under them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, get_args

from jcoref.errors import UsageError
from jcoref.evaluation.corpora import LabelledDocument, LabelledMention
from jcoref.evaluation.metrics import Scores, score

Kinds: TypeAlias = Literal["events", "entities", "both"]
KINDS: dict[Kinds, tuple[str, ...]] = {
    "events": ("event",),
    "entities": ("entity",),
    "both": ("event", "entity"),
}
Mentions: TypeAlias = Literal["gold", "predicted"]
Stories: TypeAlias = Literal["predicted", "gold", "topics", "none"]


@dataclass(frozen=True, kw_only=True)
class Protocol:
    """What the system is given, and what counts."""

    mentions: Mentions = "gold"
    stories: Stories = "predicted"
    singletons: bool = True
    others: bool = True  # Whether the mentions in GVC's `other-` clusters are kept.
    slots: bool = False  # Whether gold mentions come with ECB+'s slots, as in Cybulska's paper.
    lee: bool = False  # Lee et al. 2012, section 6.2: gold mentions decide a cluster's kind.

    def __post_init__(self) -> None:
        for name, choices in (("mentions", get_args(Mentions)), ("stories", get_args(Stories))):
            if (chosen := getattr(self, name)) not in choices:
                raise UsageError(f"`{name}` is {chosen!r}. Choose from {', '.join(choices)}.")
        if self.slots and self.mentions != "gold":
            raise UsageError("Gold slots come only with gold mentions.")

    def __str__(self) -> str:
        return ", ".join(
            [
                "gold mentions" + " and slots" * self.slots
                if self.mentions == "gold"
                else "own mentions matched by head in the annotated sentences",
                {"topics": "gold topics", "none": "no stories"}.get(
                    self.stories, f"{self.stories} stories"
                ),
                "singletons kept" if self.singletons else "singletons dropped",
                *(["only those sentences resolved, Lee's filter"] if self.lee else []),
                *([] if self.others else ["other- mentions dropped"]),
            ]
        )


class Found(NamedTuple):
    """A mention of the system's, with the kind and the ID of its cluster."""

    start: int
    end: int
    head: int
    kind: str
    cluster: Hashable


class Marked(NamedTuple):
    """A mention in a key or a response. The first three fields tell it from any other."""

    document: int
    start: int
    end: int
    cluster: Hashable


def match_by_head(gold: Sequence[LabelledMention], found: Sequence[Found]) -> dict[int, int]:
    """Pair found mentions with the gold ones that hold their heads, one to one, by their places.

    Where there is a choice, those of one kind and then those that overlap most are paired.
    """
    choices = sorted(
        (
            mine.kind != theirs.kind,
            (max(mine.start, theirs.start) - min(mine.end, theirs.end))
            / (max(mine.end, theirs.end) - min(mine.start, theirs.start)),
            one,
            other,
        )
        for one, mine in enumerate(found)
        for other, theirs in enumerate(gold)
        if theirs.start <= mine.head < theirs.end
    )
    matches: dict[int, int] = {}
    taken = set()
    for *_, one, other in choices:
        if one not in matches and other not in taken:
            matches[one] = other
            taken.add(other)
    return matches


def key_and_response(
    documents: Sequence[LabelledDocument],
    found: Sequence[Sequence[Found]],
    protocol: Protocol,
    kinds: Kinds,
) -> tuple[list[Marked], list[Marked]]:
    """The mentions to score. A found mention that matches a gold one takes that one's span."""
    key, response = [], []
    for number, (document, mentions) in enumerate(zip(documents, found, strict=True)):
        gold = [mention for mention in document.mentions if mention.kind in KINDS[kinds]]
        key += [Marked(number, mention.start, mention.end, mention.cluster) for mention in gold]
        if protocol.mentions == "gold":
            clusters = {mention[:2]: mention.cluster for mention in mentions}
            spans = {m[:2]: clusters[m[:2]] for m in gold if m[:2] in clusters}
        else:
            own = [
                mention
                for mention in mentions
                if mention.kind in KINDS[kinds]
                and any(start <= mention.head < end for start, end in document.sentences)
            ]
            matches = match_by_head(gold, own)
            spans = {m[:2]: m.cluster for place, m in enumerate(own) if place not in matches}
            spans |= {gold[other][:2]: own[one].cluster for one, other in matches.items()}
        response += [Marked(number, *span, cluster) for span, cluster in sorted(spans.items())]
    if protocol.singletons:
        return key, response
    return _without_singletons(key), _without_singletons(response)


def score_marked(key: Iterable[Marked], response: Iterable[Marked]) -> Scores:
    return score(_clusters(key), _clusters(response))


def _without_singletons(mentions: list[Marked]) -> list[Marked]:
    sizes = Counter(mention.cluster for mention in mentions)
    return [mention for mention in mentions if sizes[mention.cluster] > 1]


def _clusters(mentions: Iterable[Marked]) -> Iterable[list[tuple[int, int, int]]]:
    clusters = defaultdict(list)
    for mention in mentions:
        clusters[mention.cluster].append(mention[:3])
    return clusters.values()
