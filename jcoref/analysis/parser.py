"""Run spaCy over passages, doing only the work that analysis uses."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib import import_module
from itertools import pairwise
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from jcoref.analysis.layout import Passage, Stretch
from jcoref.analysis.syntax import Name, Sentence, Word
from jcoref.downloads import spacy_model

if TYPE_CHECKING:
    from spacy.tokens import Doc

SPACY_MODEL = "en_core_web_sm"

WORDS_PER_BATCH = 2000
CACHED_WORDS = 50_000
# No word is this long, and the tokenizer is quadratic in a run of punctuation.
CHUNK = re.compile(r"[^\s\u200b\ufeff]{1,80}")
PLAIN_WORD = re.compile(r"([a-zA-Z]*[a-z]{2})([,.]?)")
PREFIXED = re.compile(r"(?:co|ex|re|anti|non|pre|pro|post|vice|e)-[a-z]+")
PLAIN_QUOTES = str.maketrans("“”„‘’", '"""\'\'')
INFLECTING = ("noun", "verb")
INFLECTED = {"NNS": "noun", "VBD": "verb", "VBG": "verb", "VBN": "verb", "VBZ": "verb"}
CLIPPED = {"'s": "be", "'re": "be", "'m": "be", "am": "be", "are": "be", "'ve": "have"}


class Parser:
    """Tokens, tags, dependencies and name labels.

    spaCy's attribute ruler and lemmatizer are not run, since a cached look-up in the lemmatizer's
    own tables does their job here. Matrices are multiplied by NumPy, which is faster at it than
    the BLIS that spaCy brings.
    """

    def __init__(self) -> None:
        import spacy
        from spacy import attrs
        from thinc.api import NumpyOps
        from threadpoolctl import ThreadpoolController

        unused = ["senter", "attribute_ruler"]
        self._nlp = cast(Any, spacy.load(spacy_model(SPACY_MODEL), exclude=unused))
        tables = self._nlp.remove_pipe("lemmatizer")[1].lookups
        operations = NumpyOps(use_blis=False)
        for name in self._nlp.pipe_names:
            for layer in self._nlp.get_pipe(name).model.walk():
                layer.ops = operations
        self._threads = ThreadpoolController()
        self._recogniser = self._nlp.remove_pipe("ner")[1]
        # Of all that spaCy works out about a new word, the model reads only these.
        read = (attrs.NORM, attrs.PREFIX, attrs.SUFFIX, attrs.SHAPE, attrs.IS_SPACE)
        getters = self._nlp.vocab.lex_attr_getters
        self._nlp.vocab.lex_attr_getters = {attr: getters[attr] for attr in read}
        self._known = {pos: set(tables.get_table("lemma_index")[pos]) for pos in INFLECTING}
        self._irregular = {pos: tables.get_table("lemma_exc")[pos] for pos in INFLECTING}
        self._endings = {pos: tables.get_table("lemma_rules")[pos] for pos in INFLECTING}
        self._adjectives = {
            word for pos in ("adj", "adv") for word in tables.get_table("lemma_index")[pos]
        }
        strings = self._nlp.vocab.strings
        self._labels = {
            strings[label]: label for labels in self._nlp.pipe_labels.values() for label in labels
        }
        self._norms = _contraction_norms(self._nlp.tokenizer.rules)
        self._split = lru_cache(CACHED_WORDS)(self._split_chunk)
        self.lemma = lru_cache(CACHED_WORDS)(self._find_lemma)

    @contextmanager
    def document(self) -> Iterator[None]:
        """Work on one thread, and afterwards free what spaCy learnt about new words."""
        with self._threads.limit(limits=1), self._nlp.memory_zone():
            yield

    def is_common_word(self, lower: str) -> bool:
        return lower in self._adjectives or any(
            self.lemma(lower, pos) in known for pos, known in self._known.items()
        )

    def is_verb(self, lemma: str) -> bool:
        return lemma in self._known["verb"]

    def tokenise(self, text: str, start: int, end: int) -> list[Word]:
        return [
            Word(piece, chunk.start() + offset)
            for chunk in CHUNK.finditer(text, start, end)
            for offset, piece in self._split(chunk[0])
        ]

    def parse(
        self,
        passages: Sequence[tuple[Passage, list[Word]]],
        *,
        unbroken: Sequence[Stretch] = (),
        spellings: dict[int, str],
    ) -> list[Sentence]:
        """No sentence starts inside `unbroken`. A word at an offset in `spellings` is read so."""
        inside = {offset for start, end in unbroken for offset in range(start + 1, end)}
        sentences: list[Sentence] = []
        for batch in _batches(passages):
            docs = [self._doc(words, spellings) for _, words in batch]
            for doc, (passage, words) in zip(docs, batch, strict=True):
                if inside or passage.is_headline:
                    for place, word in enumerate(words[1:], 1):
                        ended = words[place - 1].text in ".!?"
                        if word.start in inside or (passage.is_headline and not ended):
                            doc[place].is_sent_start = False
            parsed = self._nlp.pipe(docs, batch_size=len(docs))
            for doc, (passage, words) in zip(parsed, batch, strict=True):
                rows = doc.to_array(["TAG", "DEP", "HEAD", "SENT_START"])
                sentences += self._sentences(passage, words, rows)
        return sentences

    def recognise(
        self, windows: Sequence[list[Word]], spellings: dict[int, str]
    ) -> Iterator[list[Name]]:
        """The named entities in each stretch of a sentence."""
        docs = (self._doc(words, spellings) for words in windows)
        found = self._recogniser.pipe(docs, batch_size=128)
        for doc, words in zip(found, windows, strict=True):
            shift = words[0].index
            yield [Name(ent.start + shift, ent.end - 1 + shift, ent.label_) for ent in doc.ents]

    def _doc(self, words: list[Word], spellings: dict[int, str]) -> "Doc":
        from spacy.tokens import Doc

        texts = [spellings.get(word.start, word.text) for word in words]
        spaces = [word.end < after.start for word, after in pairwise(words)]
        doc = Doc(self._nlp.vocab, words=texts, spaces=[*spaces, False])
        for place, text in enumerate(texts):
            if text in self._norms:
                doc[place].norm_ = self._norms[text]
        return doc

    def _split_chunk(self, chunk: str) -> tuple[tuple[int, str], ...]:
        """spaCy's own cache of this is off inside a memory zone."""
        rules = self._nlp.tokenizer.rules
        match = PLAIN_WORD.fullmatch(chunk)
        if match and chunk not in rules and match[1] not in rules:
            return ((0, match[1]), (match.end(1), match[2])) if match[2] else ((0, chunk),)
        plain = chunk.translate(PLAIN_QUOTES).encode(errors="replace").decode()
        pieces = [(token.idx, token.text) for token in self._nlp.tokenizer(plain)]
        for place in range(len(pieces) - 2):
            # The model was trained with "co-founder" as one word.
            joined = "".join(piece for _, piece in pieces[place : place + 3])
            if PREFIXED.fullmatch(joined[0].lower() + joined[1:]):
                pieces[place : place + 3] = [(pieces[place][0], joined)]
                break
        return tuple(pieces)

    def _find_lemma(self, lower: str, pos: str) -> str:
        if lower in self._irregular[pos]:
            return str(self._irregular[pos][lower][0])
        stems = [
            lower.removesuffix(old) + new for old, new in self._endings[pos] if lower.endswith(old)
        ]
        known = [stem for stem in stems if stem in self._known[pos]]
        if known:
            return str(known[0])
        if lower in self._known[pos] or not lower.endswith("s") or len(lower) < 3:
            return lower
        return lower[:-1]

    def _sentences(
        self, passage: Passage, words: list[Word], rows: NDArray[np.uint64]
    ) -> list[Sentence]:
        sentences: list[Sentence] = []
        labels = self._labels
        names, links = rows[:, :2].tolist(), rows[:, 2:].astype(np.int64).tolist()
        for place, word in enumerate(words):
            tag, dep = names[place]
            distance, starts = links[place]
            if starts == 1 or not sentences:
                members: list[Word] = []
                sentences.append(Sentence(members, passage.paragraph, passage.is_headline))
            word.index = len(members)
            members.append(word)
            word.tag, word.dep = labels[tag], labels.get(dep, "dep")
            if distance:
                word.parent = words[place + distance]
                word.parent.children.append(word)
            if word.lower in CLIPPED and word.tag[0] == "V":
                word.lemma = CLIPPED[word.lower]
            elif word.tag in INFLECTED:
                word.lemma = self.lemma(word.lower, INFLECTED[word.tag])
        return sentences


@cache
def load_parser() -> Parser:
    """The one parser of this process."""
    return Parser()


def keep_torch_out() -> None:
    """For a process of jcoref's own: spaCy imports PyTorch if it can, at two seconds and 200 MB."""
    if "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            import_module("thinc")
        finally:
            del sys.modules["torch"]


def _batches(
    passages: Sequence[tuple[Passage, list[Word]]],
) -> Iterator[Sequence[tuple[Passage, list[Word]]]]:
    first = size = 0
    for place, (_, words) in enumerate(passages, 1):
        size += len(words)
        if size >= WORDS_PER_BATCH or place == len(passages):
            yield passages[first:place]
            first, size = place, 0


def _contraction_norms(rules: dict[str, list[dict[int, str]]]) -> dict[str, str]:
    """The normal forms, such as "not" for "n't", that the tokenizer would hand to the model."""
    from spacy.attrs import NORM, ORTH

    return {
        piece[ORTH]: piece[NORM]
        for pieces in rules.values()
        for piece in pieces
        if NORM in piece and not piece[ORTH].isalpha() and piece[ORTH] != "'s"
    }
