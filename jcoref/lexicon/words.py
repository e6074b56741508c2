"""What WordNet 3.0, Lin's thesaurus and a list of first names say about a word.

`python -m jcoref.lexicon.build` compiles them into the SQLite file that this module reads.
Lookups ignore case unless they say otherwise, and a phrase is written with spaces: "take over".
"""

import sqlite3
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

DATA = Path(__file__).parent / "data"
LEXICON_FILE = DATA / "lexicon.sqlite"

PartOfSpeech: TypeAlias = Literal["n", "v"]

# A synset's ID is its offset in WordNet 3.0, plus this for a verb.
VERBS = 100_000_000
RELATIONS = ("derivations", "similar", "holonyms", "pertainym", "gender", "first name")

_EVENTS = ("noun.act", "noun.event", "noun.process", "noun.phenomenon")
_ANIMATE = ("noun.person", "noun.animal")
_CACHED_WORDS = 50_000


class Sense(NamedTuple):
    """One meaning of a lemma."""

    synset: int
    supersense: str  # Its lexicographer file: "noun.act", "verb.motion".
    tagged: int  # How often it is tagged in the SemCor corpus.
    proper: bool  # WordNet writes it with a capital.

    @property
    def pos(self) -> PartOfSpeech:
        return "v" if self.synset >= VERBS else "n"


class Lexicon:
    """The compiled lexicon. Get it from `load_lexicon`."""

    def __init__(self, path: Path) -> None:
        self._file = sqlite3.connect(
            f"{path.resolve().as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False
        )
        self._supersenses = dict(self._file.execute("SELECT number, name FROM supersenses"))
        self._senses = lru_cache(_CACHED_WORDS)(self._read_senses)
        self._related = lru_cache(_CACHED_WORDS)(self._read_related)

    def __reduce__(self) -> tuple[Callable[[], "Lexicon"], tuple[Any, ...]]:
        """A worker opens the file itself."""
        return load_lexicon, ()

    def senses(self, lemma: str, pos: str | None = None) -> tuple[Sense, ...]:
        """A lemma's senses, the commonest first. `pos` is "n", "v", or None for both."""
        return self._senses(lemma, pos)

    def synsets(self, lemma: str, pos: str | None = None) -> tuple[int, ...]:
        return tuple(sense.synset for sense in self._senses(lemma, pos))

    def has(self, lemma: str, pos: str | None = None) -> bool:
        return bool(self._senses(lemma, pos))

    def supersense(self, lemma: str, pos: str) -> str | None:
        """The lexicographer file of the first sense, such as "noun.act"."""
        senses = self._senses(lemma, pos)
        return senses[0].supersense if senses else None

    def share(self, noun: str, supersenses: tuple[str, ...]) -> float:
        """How much of a common noun's use falls in these lexicographer files, from 0 to 1."""
        senses = self._senses(noun, "n")
        senses = tuple(sense for sense in senses if not sense.proper) or senses
        # Most senses were never tagged, so their order stands in for the missing counts.
        weights = [sense.tagged + 1 / rank for rank, sense in enumerate(senses, 1)]
        inside = (w for w, s in zip(weights, senses, strict=True) if s.supersense in supersenses)
        return sum(inside) / sum(weights) if senses else 0.0

    def event_share(self, noun: str) -> float:
        """How much of a noun's use is for an act, an event, a process or a phenomenon."""
        return self.share(noun, _EVENTS)

    def is_animate(self, noun: str) -> bool | None:
        """Whether a noun names people or animals. None if unknown, mixed, or said of groups."""
        if not self.has(noun, "n"):
            return None
        animate = self.share(noun, _ANIMATE)
        if animate >= 0.5:
            return True
        return False if animate + self.share(noun, ("noun.group",)) < 0.3 else None

    def gender(self, word: str) -> str | None:
        """Either "male" or "female", for a noun or a first name that is used of one sex only.

        A common noun counts as a name only with a capital: "Mark" is male, and "mark" is not.
        """
        found = self._related(word, "gender")
        if not found and (word[:1].isupper() or all(s.proper for s in self._senses(word, None))):
            found = self._related(word, "first name")
        return found[0] if found else None

    def derivations(self, lemma: str) -> frozenset[str]:
        """The verbs derived from or behind a noun, and the nouns of a verb."""
        return frozenset(self._related(lemma, "derivations"))

    def similar(self, word: str) -> tuple[str, ...]:
        """The ten nearest words in Lin's thesaurus, for the word's commonest part of speech."""
        return self._related(word, "similar")

    def holonyms(self, place: str) -> frozenset[str]:
        """Every name, in lower case, of the places that a place of this name lies in."""
        return frozenset(self._related(place, "holonyms"))

    def pertainym(self, adjective: str) -> str | None:
        """The noun that an adjective relates to: "russia" for "russian"."""
        return next(iter(self._related(adjective, "pertainym")), None)

    def hypernyms(self, synset: int) -> list[int]:
        """The noun synsets that this one is a kind or an instance of."""
        query = "SELECT hypernym FROM hypernyms WHERE synset = ? ORDER BY hypernym"
        return [hypernym for (hypernym,) in self._file.execute(query, (synset,))]

    def taxonomy(self) -> Iterator[tuple[int, int]]:
        """Every noun synset with each of its hypernyms."""
        return self._file.execute("SELECT synset, hypernym FROM hypernyms")

    def noun_senses(self) -> Iterator[tuple[int, str, int]]:
        """Every noun sense: its synset, its lemma as WordNet writes it, and its number."""
        return self._file.execute(
            "SELECT synset, lemma, number FROM senses WHERE synset < ?", (VERBS,)
        )

    def _read_senses(self, lemma: str, pos: str | None) -> tuple[Sense, ...]:
        rows = self._file.execute(
            "SELECT synset, supersense, tagged, lemma FROM senses WHERE lemma = ? "
            "ORDER BY synset >= ?, number",
            (lemma, VERBS),
        )
        senses = (
            Sense(synset, self._supersenses[file], tagged, written != written.lower())
            for synset, file, tagged, written in rows
        )
        return tuple(sense for sense in senses if pos in (None, sense.pos))

    def _read_related(self, word: str, relation: str) -> tuple[str, ...]:
        row = self._file.execute(
            "SELECT others FROM related WHERE word = ? AND relation = ?",
            (word.lower(), RELATIONS.index(relation)),
        ).fetchone()
        return tuple(row[0].split("|")) if row else ()


@cache
def load_lexicon() -> Lexicon:
    """Open the lexicon that ships in the package, once for each process."""
    return Lexicon(LEXICON_FILE)
