"""Mark the proper names in a document, with their types.

The entity recogniser costs as much as the tagger and the parser together. So it reads each
distinct run of capitalised words once, with a few words around it, and its answer holds for the
whole document. That also gives a name one type throughout.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from jcoref.analysis.nouns import FAMILY_FIRST, can_be_surname, gender_of, label_of_name, look_up
from jcoref.analysis.parser import Parser
from jcoref.analysis.syntax import PROPER_TAGS, Name, Sentence, Word, word_set

CONTEXT = 3
LONGEST_RUN = 16
LABELS = word_set("PERSON NORP FAC ORG GPE LOC PRODUCT EVENT WORK_OF_ART LAW LANGUAGE")
CONNECTORS = word_set("of for the and on to & - 's de del da la van von der al el bin")
NOT_NAMES = word_set("DT IN CC PRP PRP$ WP WRB WDT TO MD RB UH EX VBZ VBD VBP POS")
MALE_HONORIFICS = word_set("mr mr. mister sir lord")
FEMALE_HONORIFICS = word_set("mrs mrs. ms ms. miss dame madam")
HONORIFICS = (
    MALE_HONORIFICS
    | FEMALE_HONORIFICS
    | {
        short + stop
        for short in word_set("dr prof sen sens rep reps gov gen lt col sgt capt maj adm rev det")
        for stop in ("", ".")
    }
)
TITLES = HONORIFICS | word_set(
    """president vice senator governor mayor judge justice secretary minister prime chancellor
    speaker leader chairman chairwoman director general attorney counsel ambassador congressman
    congresswoman representative officer sheriff chief detective professor pope king queen prince
    princess coach ceo"""
)
SUFFIXES = word_set("jr jr. sr sr. ii iii iv")
INSTITUTIONS = word_set("administration committee house journal news post times university")
STORMS = word_set("hurricane typhoon cyclone")
# The recogniser learnt from news that is older than these, and takes them for people.
PLATFORMS = word_set("facebook google instagram tiktok twitter whatsapp youtube")

Run = tuple[str, ...]


def mark_names(sentences: list[Sentence], parser: Parser, spellings: dict[int, str]) -> None:
    _retag_openers(sentences, spellings)
    # The headline comes last, since the body shows a name in a better context.
    ordered = sorted(sentences, key=lambda sentence: sentence.is_headline)
    runs = [
        (sentence.words, first, tuple(word.lower for word in sentence.words[first : last + 1]))
        for sentence in ordered
        for first, last in _capitalised_runs(sentence.words, spellings)
    ]
    first_seen: dict[Run, tuple[list[Word], int]] = {}
    for words, first, run in runs:
        first_seen.setdefault(run, (words, first))
    windows = [
        words[max(first - CONTEXT, 0) : first + len(run) + CONTEXT]
        for run, (words, first) in first_seen.items()
    ]
    names = {
        run: _names_in_run(words[first : first + len(run)], found)
        for (run, (words, first)), found in zip(
            first_seen.items(), parser.recognise(windows, spellings), strict=True
        )
    }
    labels = _usual_labels(names)
    labels |= dict.fromkeys(_short_names(names, labels), "PERSON")
    labels |= dict.fromkeys(list(_full_names(labels, names)), "PERSON")
    for words, shift, run in runs:
        for first, last, _ in names[run]:
            name = Name(first + shift, last + shift, labels.get(run[first : last + 1]))
            if last == first + 1 and run[first] in FAMILY_FIRST and _goes_on(words, name.last):
                name = Name(name.first, name.last + 2, "PERSON")
            for word in words[name.first : name.last + 1]:
                word.name = name


def _goes_on(words: list[Word], last: int) -> bool:
    """As "Moon Jae" does in "Moon Jae-in"."""
    after = words[last + 1 : last + 3]
    is_joined = len(after) == 2 and after[0].text == "-" and after[1].start == words[last].end + 1
    return (
        is_joined and after[1].name is None and after[1].text.islower() and len(after[1].text) < 5
    )


def _retag_openers(sentences: list[Sentence], spellings: dict[int, str]) -> None:
    """A sentence's first "Trump" or "Flake" is a name if the text has it as nothing else."""
    proper: dict[str, str] = {}
    common: set[str] = set()
    doubtful = []
    for sentence in sentences:
        for word in sentence.words:
            if not spellings.get(word.start, word.text)[0].isupper():
                common.add(word.lower)
            elif word.tag in PROPER_TAGS:
                proper[word.text] = word.tag
            elif word.tag in ("NN", "NNS", "VB", "VBP") and word.dep != "ROOT":
                doubtful.append(word)
    for word in doubtful:
        if word.text in proper and word.lower not in common:
            word.tag, word.lemma = proper[word.text], word.lower


def _usual_labels(names: dict[Run, list[Name]]) -> dict[Run, str]:
    """The label that each name got most often, in the runs that hold it."""
    votes: dict[Run, Counter[str]] = defaultdict(Counter)
    for run, found in names.items():
        for first, last, label in found:
            if label is not None:
                votes[run[first : last + 1]][label] += 1
    return {name: counts.most_common(1)[0][0] for name, counts in votes.items()}


def _capitalised_runs(words: list[Word], spellings: dict[int, str]) -> Iterator[tuple[int, int]]:
    first = last = -1
    for word in words:
        initial = spellings.get(word.start, word.text)[0]
        if word.name is None and (
            (word.tag in PROPER_TAGS and (initial.isupper() or word.text != word.lower))
            or (
                initial.isupper()
                and word.index > 0
                and word.tag not in NOT_NAMES
                and words[word.index - 1].tag not in ("``", "''", ":")
            )
        ):
            if first >= 0 and word.index - first >= LONGEST_RUN:
                yield first, last
                first = -1
            first, last = (word.index if first < 0 else first), word.index
        elif first >= 0 and not (word.lower in CONNECTORS and word.index - last <= 2):
            yield first, last
            first = -1
    if first >= 0:
        yield first, last


def _names_in_run(run: list[Word], found: list[Name]) -> list[Name]:
    """Names by their places in the run: the recogniser's, then what is left of the proper nouns."""
    shift = run[0].index
    names = []
    for first, last, label in found:
        first, last = max(first - shift, 0), min(last - shift, len(run) - 1)
        while first <= last and (
            run[first].text in CONNECTORS
            or run[first].lower == "the"
            or run[first].lower in (TITLES if label == "PERSON" else HONORIFICS)
        ):
            first += 1
        while first <= last and run[last].text in CONNECTORS:
            last -= 1
        if label in LABELS and first <= last and (first < last or run[last].lower not in TITLES):
            names.append(Name(first, last, label))
    taken = {place for name in names for place in range(name.first, name.last + 1)}
    people = {name.first for name in names if name.label == "PERSON"}
    first = 0
    for place in range(len(run) + 1):
        word = run[place] if place < len(run) else None
        if word is None or place in taken or word.tag not in PROPER_TAGS or word.lower in TITLES:
            is_title = (word and word.lower in TITLES) or (
                place in people and look_up(run[place - 1].lower).is_animate
            )
            if first < place and not is_title:
                names.append(Name(first, place - 1, None))
            first = place + 1
    return [
        name._replace(label=_checked_label(run, name))
        for name in names
        if any(
            word.text[0].isalnum() or len(word.text) > 1 for word in run[name.first : name.last + 1]
        )
    ]


def _checked_label(run: list[Word], name: Name) -> str | None:
    """The recogniser's label, unless a title, a first name or the lexicon knows better."""
    first, last, label = name
    before = run[first - 1].lower if first else ""
    if before in HONORIFICS or (before in TITLES and label != "NORP" and before != "general"):
        return "PERSON"
    if first == last and run[first].lower in PLATFORMS:
        return "ORG"
    if first < last and label == "PERSON" and run[last].lower in INSTITUTIONS:
        return "PERSON" if gender_of(run[first].text) else "ORG"
    if first < last and run[first].lower in STORMS:
        return "EVENT"
    known = label_of_name(" ".join(word.lower for word in run[first : last + 1]))
    if label is None or (label == "PERSON" and known == "GPE" and not gender_of(run[first].text)):
        label = known or label
    is_full_name = 0 < last - first <= 2 and gender_of(run[first].text.capitalize()) and not known
    if is_full_name and label != "FAC" and all(map(_is_like_surname, run[first + 1 : last + 1])):
        return "PERSON"
    return label


def _is_like_surname(word: Word) -> bool:
    is_initial = len(word.text) == 2 and word.text[1] == "."
    return word.text.istitle() and (
        is_initial or ("." not in word.text and can_be_surname(word.lower))
    )


def _full_names(labels: dict[Run, str], names: dict[Run, list[Name]]) -> Iterator[Run]:
    """The "Brett Keller" that was taken for a firm, in a text whose "Keller" is a person."""
    for run, found in names.items():
        for first, last, _ in found:
            words = run[first : last + 1]
            if 1 < len(words) <= 3 and labels.get(words[-1:]) == "PERSON":
                is_plain = all(word.isalpha() and can_be_surname(word) for word in words)
                if is_plain and not label_of_name(words[0]):
                    yield words


def _short_names(names: dict[Run, list[Name]], labels: dict[Run, str]) -> set[Run]:
    """How people's names end, the names that follow a title, and first names but for places."""
    endings = set()
    for run, found in names.items():
        for first, last, label in found:
            if label == "PERSON":
                is_titled = first > 0 and run[first - 1] in TITLES
                last -= run[last] in SUFFIXES
                endings |= {run[cut : last + 1] for cut in range(first + 1 - is_titled, last + 1)}
                if labels.get(run[first : first + 1]) != "GPE" and gender_of(run[first].title()):
                    endings.add(run[first : first + 1])
    return endings
