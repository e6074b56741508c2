"""The neural encoder: one pass over a document gives head tags and a vector for each mention."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from jcoref.analysis.records import Analysis, Mention

NETWORK_FILE = "encoder.onnx"
TOKENIZER_FILE = "tokenizer.json"

# A stored vector has three parts: the mention in its sentence, that sentence as a whole, and the
# mention's readiness to corefer at all, which is low for a generic noun or a passing "said".
MENTION_SIZE = 192
SENTENCE_SIZE = 64
READINESS_SCALE = 8
TAG_COUNT = 3
MENTION, SENTENCE = slice(MENTION_SIZE), slice(MENTION_SIZE, MENTION_SIZE + SENTENCE_SIZE)
VECTOR_SIZE = MENTION_SIZE + SENTENCE_SIZE + 1

OPENING_PIECE, CLOSING_PIECE = 101, 102
LONGEST_WINDOW = 126  # In word pieces. A longer sentence is read in parts of equal length.
PIECES_PER_BATCH = 256
HEAD_REACH = 24  # Words of a mention that start further from its head, in characters, are left out.

_WORD = re.compile(r"[^\W_]+|\S")


@dataclass(slots=True)
class Pieces:
    """Sentences as word pieces. Each piece knows where its word starts in the text."""

    ids: NDArray[np.int32]
    word_starts: NDArray[np.int64]
    windows: list[tuple[int, int]]  # The ranges of pieces that are read together.

    def of_words(self, chars: Sequence[int]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The range of pieces of the word at each of these characters."""
        ends = np.maximum(np.searchsorted(self.word_starts, chars, side="right"), 1)
        return np.searchsorted(self.word_starts, self.word_starts[ends - 1]), ends

    def of_mentions(self, mentions: Sequence[Mention]) -> NDArray[np.intp]:
        """Four rows: where each head's pieces start and end, and those of the words around it."""
        firsts = [max(m.start_char, m.head_char - HEAD_REACH) for m in mentions]
        lasts = [min(m.end_char - 1, m.head_char + HEAD_REACH) for m in mentions]
        heads = self.of_words([mention.head_char for mention in mentions])
        return np.stack([*heads, self.of_words(firsts)[0], self.of_words(lasts)[1]])


class Splitter:
    """Splits text into word pieces, a word at a time, since the tokenizer gives no offsets."""

    def __init__(self, tokenizer_file: Path) -> None:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(tokenizer_file)).compile()

        @functools.lru_cache(maxsize=200_000)
        def pieces_of(word: str) -> list[int]:
            return tokenizer.encode(
                word, add_special_tokens=False, padding=None, truncation=None
            ).ids

        self._pieces_of = pieces_of

    def split(self, text: str, sentences: Sequence[tuple[int, int]]) -> Pieces:
        ids: list[int] = []
        word_starts: list[int] = []
        windows: list[tuple[int, int]] = []
        for start, end in sorted(sentences):
            first = len(ids)
            for word in _WORD.finditer(text, start, end):
                pieces = self._pieces_of(word[0])
                ids += pieces
                word_starts += [word.start()] * len(pieces)
            length = len(ids) - first
            parts = -(-length // LONGEST_WINDOW)
            windows += [
                (first + length * part // parts, first + length * (part + 1) // parts)
                for part in range(parts)
            ]
        return Pieces(np.array(ids, np.int32), np.array(word_starts, np.int64), windows)


def pad(windows: Sequence[NDArray[np.int32]]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """A batch as the network takes it: rows between their two markers, and the rows' lengths."""
    lengths = np.array([len(window) + 2 for window in windows], np.int32)
    ids = np.zeros((len(windows), lengths.max()), np.int32)
    for row, window in zip(ids, windows, strict=True):
        row[0], row[1 : len(window) + 1], row[len(window) + 1] = (
            OPENING_PIECE,
            window,
            CLOSING_PIECE,
        )
    return ids, lengths


class Reading:
    """What the encoder made of one document."""

    def __init__(self, pieces: Pieces, states: NDArray[np.float32]) -> None:
        self._pieces = pieces
        self._states = states

    def tags(self, head_chars: Sequence[int]) -> NDArray[np.float32]:
        """For the word at each character: the probabilities of no head, an event's, an entity's."""
        if not len(self._states):
            return np.tile(np.array([1, 0, 0], np.float32), (len(head_chars), 1))
        logits = self._states[self._pieces.of_words(head_chars)[0], SENTENCE.stop : -1]
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def vectors(self, mentions: Sequence[Mention]) -> NDArray[np.int8]:
        """A row for each mention. Of its first two parts only the direction has a meaning."""
        if not mentions or not len(self._states):
            return np.zeros((len(mentions), VECTOR_SIZE), np.int8)
        head_starts, head_ends, starts, ends = self._pieces.of_mentions(mentions)
        pooled = _means(self._states, head_starts, head_ends) + _means(self._states, starts, ends)
        readiness = np.rint(pooled[:, -1:] * READINESS_SCALE).clip(-127, 127).astype(np.int8)
        window_starts = np.array([start for start, _ in self._pieces.windows])
        sentence_parts = np.add.reduceat(self._states[:, SENTENCE], window_starts)
        window_of = np.searchsorted(window_starts, head_starts, side="right") - 1
        return np.hstack(
            [_to_int8(pooled[:, MENTION]), _to_int8(sentence_parts)[window_of], readiness]
        )


def _means(
    states: NDArray[np.float32], starts: NDArray[np.intp], ends: NDArray[np.intp]
) -> NDArray[np.float32]:
    lengths = ends - starts
    sums = states[starts]
    for step in range(1, lengths.max()):
        longer = np.flatnonzero(lengths > step)
        sums[longer] += states[starts[longer] + step]
    return np.divide(sums, lengths[:, None], dtype=np.float32)


def _to_int8(rows: NDArray[np.float32]) -> NDArray[np.int8]:
    largest = np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-9)
    return np.rint(rows * (127 / largest)).astype(np.int8)


class Encoder:
    """The fine-tuned MiniLM of a model's folder, in 8-bit integers, on one thread."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            str(folder / NETWORK_FILE), options, providers=["CPUExecutionProvider"]
        )
        self._splitter = Splitter(folder / TOKENIZER_FILE)

    def read(self, text: str, sentences: Sequence[tuple[int, int]]) -> Reading:
        """Encode these spans of one text. Batches never mix documents, as rounding is by batch."""
        pieces = self._splitter.split(text, sentences)
        states = np.empty((len(pieces.ids), VECTOR_SIZE + TAG_COUNT), np.float32)
        for batch in batches_by_length(pieces.windows):
            ids, lengths = pad([pieces.ids[start:end] for start, end in batch])
            (rows,) = self._session.run(None, {"ids": ids, "lengths": lengths})
            for row, (start, end) in zip(rows, batch, strict=True):
                states[start:end] = row[1 : end - start + 1]
        return Reading(pieces, states)

    def vectors(self, analysis: Analysis) -> NDArray[np.int8]:
        """The vectors of mentions that were found earlier."""
        sentences = {
            (mention.sentence_start, mention.sentence_end) for mention in analysis.mentions
        }
        return self.read(analysis.text, sorted(sentences)).vectors(analysis.mentions)


def batches_by_length(windows: Sequence[tuple[int, int]]) -> list[list[tuple[int, int]]]:
    """Group windows of nearly the same length, so that little time goes into padding."""
    batches: list[list[tuple[int, int]]] = []
    padding = width = 0
    for start, end in sorted(windows, key=lambda window: window[0] - window[1]):
        padding += width - (end - start)
        if not batches or padding > 8 or (len(batches[-1]) + 1) * width > PIECES_PER_BATCH:
            batches.append([])
            padding, width = 0, end - start
        batches[-1].append((start, end))
    return batches
