"""Who is speaking in each quotation."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from jcoref.analysis.pronouns import RELATIVE_PRONOUNS
from jcoref.analysis.records import Construct
from jcoref.analysis.roles import antecedent_of, subject_of
from jcoref.analysis.syntax import VERB_TAGS, Sentence, Span, Word
from jcoref.analysis.verbs import REPORTING_VERBS


@dataclass(slots=True)
class Quotation:
    first_sentence: int
    last_sentence: int
    start: int
    is_closed: bool = False
    pronouns: list[Span] = field(default_factory=list)


def find_speakers(sentences: list[Sentence], text: str) -> Iterator[Construct]:
    """Tie each pronoun in a quotation to the quotation's speaker."""
    carried: Span | None = None  # Who has the floor as a paragraph ends.
    for _, group in groupby(sentences, key=lambda sentence: sentence.paragraph):
        paragraph = list(group)
        quotations, reporters = _scan(paragraph, text)
        speaker = None
        for quotation in quotations:
            speaker = _speaker(quotation, reporters) or speaker
            speaker = speaker or _before_colon(quotation, paragraph)
            is_whole = quotation.start == paragraph[0].start and not reporters
            if speaker is None and is_whole:
                speaker = carried
            if speaker is not None:
                for pronoun in quotation.pronouns:
                    if pronoun is not speaker:
                        yield Construct(pronoun.mention_id, speaker.mention_id, "speaker")
        if quotations and not quotations[-1].is_closed:
            carried = speaker
        elif reporters and reporters[-1][0] == len(paragraph) - 1:
            carried = reporters[-1][2]
        else:
            carried = None


def _scan(
    paragraph: list[Sentence], text: str
) -> tuple[list[Quotation], list[tuple[int, Word, Span]]]:
    """A paragraph's quotations, and the reporting verbs outside them with sentence and subject."""
    quotations: list[Quotation] = []
    reporters = []
    inside = nested = False  # In a quotation, and in what its speaker quotes in turn.
    mark = ""
    for number, sentence in enumerate(paragraph):
        for word in sentence.words:
            if word.text in ('"', "'", "``", "''"):
                if inside and _closes(word, mark, text):
                    quotations[-1].is_closed, inside = True, False
                elif not inside and _opens(word, text):
                    quotations.append(Quotation(number, number, word.start))
                    inside, nested, mark = True, False, word.text
                elif inside and word.text == "'":
                    nested = _starts_word(word, text) or (nested and word.tag == "POS")
            elif inside:
                if quotations[-1].start >= sentence.words[word.index - 1].start and word.index == 0:
                    quotations[-1].first_sentence = number
                quotations[-1].last_sentence = number
                span = word.span
                if span and span.form == "pronoun" and span.head is word and not nested:
                    quotations[-1].pronouns.append(span)
            elif word.lemma in REPORTING_VERBS and (subject := _reporter(word, sentence)):
                reporters.append((number, word, subject))
    return quotations, reporters


def _opens(word: Word, text: str) -> bool:
    if word.text == "'":
        return word.tag == "``" and not text[word.start - 1 : word.start].isalnum()
    return text[word.start] != "”" and word.text != "''"


def _starts_word(mark: Word, text: str) -> bool:
    before, after = text[mark.start - 1], text[mark.start + 1 : mark.start + 2]
    return text[mark.start] != "’" and not before.isalnum() and after.isalpha()


def _closes(word: Word, mark: str, text: str) -> bool:
    if mark == "'":
        return word.text == "'" and word.tag != "POS"
    return word.text in ('"', "''")


def _reporter(verb: Word, sentence: Sentence) -> Span | None:
    if verb.tag not in VERB_TAGS or verb.child("auxpass"):
        return None
    if verb.dep == "acl" and verb.tag == "VBN":  # "A video posted online" says nothing.
        return None
    subject = subject_of(verb)
    may_invert = verb.lemma != "tell" and verb.index + 1 < len(sentence.words)
    if subject is None and may_invert:  # '"...," said Smith.'
        subject = verb.child("dobj", "npadvmod", "attr") or sentence.words[verb.index + 1]
    if subject is not None and subject.lower in RELATIVE_PRONOUNS:
        subject = antecedent_of(subject)
    return (
        subject.span
        if subject is not None and subject.span and subject.span.kind == "entity"
        else None
    )


def _before_colon(quotation: Quotation, paragraph: list[Sentence]) -> Span | None:
    """The name in 'Keller: "I will run"'."""
    words = paragraph[quotation.first_sentence].words
    mark = bisect_left(words, quotation.start, key=lambda word: word.start)
    if mark < 2 or words[mark - 1].text != ":" or not (span := words[mark - 2].span):
        return None
    is_person = span.head.name is not None and span.head.name.label == "PERSON"
    return span if is_person and span.anchor.dep not in ("pobj", "dobj") else None


def _speaker(quotation: Quotation, reporters: list[tuple[int, Word, Span]]) -> Span | None:
    """The nearest reporter in a sentence of the quotation, else the last one before it."""
    beside = [
        (abs(verb.start - quotation.start), place)
        for place, (number, verb, _) in enumerate(reporters)
        if quotation.first_sentence <= number <= quotation.last_sentence
    ]
    if beside:
        return reporters[min(beside)[1]][2]
    before = [span for number, _, span in reporters if number == quotation.first_sentence - 1]
    return before[-1] if before else None
