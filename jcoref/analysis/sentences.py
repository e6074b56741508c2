"""From a text to its parsed sentences, with names and time expressions marked."""

from collections.abc import Sequence

from jcoref.analysis import headlines
from jcoref.analysis.attachments import reattach
from jcoref.analysis.boilerplate import without_insets
from jcoref.analysis.layout import Passage, Stretch, find_passages
from jcoref.analysis.names import mark_names
from jcoref.analysis.parser import Parser
from jcoref.analysis.syntax import Sentence, Word
from jcoref.analysis.times import mark_times


def read_sentences(
    parser: Parser, text: str, *, mentions: Sequence[Stretch] | None, skip: Sequence[Stretch]
) -> list[Sentence]:
    """The sentences outside `skip`. With `mentions`, only the paragraphs that hold one."""
    with parser.document():
        passages = [
            (passage, words)
            for passage in find_passages(text, mentions=mentions, skip=skip)
            if (words := _words(parser, text, passage, is_whole=mentions is not None))
        ]
        spellings = headlines.restore_case([words for _, words in passages], text, parser)
        sentences = parser.parse(passages, unbroken=mentions or (), spellings=spellings)
        for place, sentence in enumerate(sentences):
            if sentence.is_headline:
                sentences[place] = headlines.repair(sentence, spellings, parser)
            mark_times(sentences[place])
        mark_names(sentences, parser, spellings)
    for sentence in sentences:
        reattach(sentence)
    return sentences


def _words(parser: Parser, text: str, passage: Passage, *, is_whole: bool) -> list[Word]:
    start, end = passage.start, passage.end
    parts = [(start, end)] if is_whole else without_insets(text, start, end)
    return [word for part in parts for word in parser.tokenise(text, *part)]
