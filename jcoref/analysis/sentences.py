"""From a text to its parsed sentences, with names and time expressions marked."""

from collections.abc import Sequence

from jcoref.analysis import headlines
from jcoref.analysis.layout import Passage, Stretch, find_passages
from jcoref.analysis.names import mark_names
from jcoref.analysis.parser import Parser
from jcoref.analysis.syntax import Sentence
from jcoref.analysis.times import mark_times

# How much of an article is consulted for the spelling of its headline's words.
SPELLING_SAMPLE = 5000


def read_sentences(
    parser: Parser, text: str, *, mentions: Sequence[Stretch] | None, skip: Sequence[Stretch]
) -> list[Sentence]:
    with parser.memory_zone():
        passages = [
            (passage, words)
            for passage in find_passages(text, mentions=mentions, skip=skip)
            if (words := parser.tokenise(text, passage))
        ]
        spellings: dict[int, str] = {}
        capitalised = [words for _, words in passages if headlines.is_capitalised_throughout(words)]
        if capitalised:
            sample = (parser.tokenise(text, each) for each in find_passages(text[:SPELLING_SAMPLE]))
            usual = headlines.count_spellings(
                words for words in sample if not headlines.is_capitalised_throughout(words)
            )
            for words in capitalised:
                spellings |= headlines.restore_case(words, usual, parser)
        sentences = parser.parse(passages, unbroken=mentions or (), spellings=spellings)
        for place, sentence in enumerate(sentences):
            if not sentence.is_headline:
                break
            if stand_in := headlines.missed_verb(sentence, spellings, parser):
                line = Passage(sentence.start, sentence.end, sentence.paragraph, True)
                again = parser.parse(
                    [(line, parser.tokenise(text, line))], spellings=spellings | stand_in
                )
                if len(again) == 1:
                    sentences[place] = again[0]
        for sentence in sentences:
            mark_times(sentence)
        mark_names(sentences, parser, spellings)
    return sentences
