"""Compile the lexicon from NLTK's data: `python -m jcoref.lexicon.build NLTK_DATA`.

It needs the `lexicon` extra, and the corpora `wordnet`, `lin_thesaurus` and `names`, unpacked.
"""

import argparse
import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, TypeAlias

import nltk

from jcoref.lexicon.words import LEXICON_FILE, RELATIONS, VERBS

Entries: TypeAlias = Iterator[tuple[str, Iterable[str]]]

SCHEMA = """
CREATE TABLE supersenses (number INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE senses (
    lemma TEXT COLLATE NOCASE, synset INTEGER, number INTEGER, supersense INTEGER, tagged INTEGER,
    PRIMARY KEY (lemma, synset)
) WITHOUT ROWID;
CREATE TABLE hypernyms (
    synset INTEGER, hypernym INTEGER, PRIMARY KEY (synset, hypernym)
) WITHOUT ROWID;
CREATE TABLE related (
    word TEXT, relation INTEGER, others TEXT, PRIMARY KEY (word, relation)
) WITHOUT ROWID;
"""

TOPS = {"act", "animal", "artifact", "event", "group", "location", "person", "phenomenon", "time"}

# Model-labelled: nouns for one sex that WordNet does not put under male or female person.
GENDERED = {
    "male": "baron boyfriend bridegroom brother businessman clergyman congressman count dad daddy "
    "duke emperor father fiance gentleman godfather grandfather grandpa grandson groom gunman "
    "husband king lord monk mr mr. nephew papa patriarch policeman pope prince schoolboy sir son "
    "son-in-law spokesman stepfather stepson sultan uncle waiter widower",
    "female": "actress aunt baroness bride countess dame daughter daughter-in-law duchess empress "
    "fiancee godmother granddaughter grandma grandmother heiress heroine hostess lady madam mama "
    "matriarch mom mother mrs mrs. ms. mum niece nun princess queen sister stepdaughter "
    "stepmother waitress widow wife",
}


def build_lexicon(nltk_data: Path, target: Path = LEXICON_FILE) -> None:
    """Write the lexicon, and beside it the notices that its sources ask for."""
    nltk.data.path.insert(0, str(nltk_data))
    wordnet = nltk.corpus.wordnet
    if wordnet.get_version() != "3.0":
        raise SystemExit(f"{nltk_data} holds WordNet {wordnet.get_version()}, not 3.0")
    synsets = [*wordnet.all_synsets("n"), *wordnet.all_synsets("v")]
    files = sorted({_supersense(synset) for synset in synsets})
    related = {
        "derivations": _derivations(synsets),
        "similar": _similar(wordnet),
        "holonyms": _holonyms(wordnet),
        "pertainym": _pertainyms(wordnet),
        "gender": _genders(wordnet),
        "first name": _first_names(),
    }
    with closing(sqlite3.connect(":memory:")) as file:
        file.executescript(SCHEMA)
        file.executemany("INSERT INTO supersenses VALUES (?, ?)", enumerate(files))
        file.executemany("INSERT INTO senses VALUES (?, ?, ?, ?, ?)", _senses(wordnet, files))
        file.executemany("INSERT INTO hypernyms VALUES (?, ?)", _hypernyms(synsets))
        for relation, entries in related.items():
            rows = ((word, RELATIONS.index(relation), "|".join(found)) for word, found in entries)
            file.executemany("INSERT OR IGNORE INTO related VALUES (?, ?, ?)", rows)
        file.commit()
        target.unlink(missing_ok=True)
        file.execute("VACUUM INTO ?", (str(target),))
    shutil.copyfile(nltk_data / "corpora/wordnet/LICENSE", target.with_name("wordnet-licence.txt"))
    shutil.copyfile(nltk_data / "corpora/names/README", target.with_name("names-readme.txt"))


def _id(synset: Any) -> int:
    return int(synset.offset()) + (VERBS if synset.pos() == "v" else 0)


def _word(lemma: Any) -> str:
    return str(lemma.name()).replace("_", " ").lower()


def _supersense(synset: Any) -> str:
    """The lexicographer file. WordNet files "person" and its like apart, as tops."""
    name = synset.name().split(".")[0]
    if synset.lexname() == "noun.Tops" and name in TOPS:
        return f"noun.{name}"
    return str(synset.lexname())


def _senses(wordnet: Any, files: list[str]) -> Iterator[tuple[str, int, int, int, int]]:
    # `Lemma.count` searches a file for every lemma; one pass over it is far quicker.
    with wordnet.open("cntlist.rev") as lines:
        tagged = {key: int(count) for key, _, count in map(str.split, lines)}
    for pos in "nv":
        for name in wordnet.all_lemma_names(pos):
            first_spellings: dict[Any, Any] = {}
            for lemma in wordnet.lemmas(name, pos):
                first_spellings.setdefault(lemma.synset(), lemma)
            for number, (synset, lemma) in enumerate(first_spellings.items(), 1):
                written, file = lemma.name().replace("_", " "), files.index(_supersense(synset))
                yield written, _id(synset), number, file, tagged.get(lemma.key(), 0)


def _hypernyms(synsets: list[Any]) -> Iterator[tuple[int, int]]:
    for synset in synsets:
        if synset.pos() == "n":
            for hypernym in {*synset.hypernyms(), *synset.instance_hypernyms()}:
                yield _id(synset), _id(hypernym)


def _derivations(synsets: list[Any]) -> Entries:
    found = defaultdict(set)
    for synset in synsets:
        for lemma in synset.lemmas():
            for other in lemma.derivationally_related_forms():
                if {synset.pos(), other.synset().pos()} == {"n", "v"}:
                    found[_word(lemma)].add(_word(other))
                    found[_word(other)].add(_word(lemma))
    return ((word, sorted(others)) for word, others in found.items())


def _similar(wordnet: Any) -> Entries:
    """Each common word's ten nearest, in the part of speech that SemCor tags most."""
    thesaurus = nltk.corpus.lin_thesaurus
    files = {"n": "simN.lsp", "v": "simV.lsp", "a": "simA.lsp"}
    for word in sorted(name for name in set(wordnet.all_lemma_names()) if name.isalpha()):
        choices = [
            (sum(lemma.count() + 1 for lemma in wordnet.lemmas(word, pos)), list(scored))
            for pos, file in files.items()
            if (scored := thesaurus.scored_synonyms(word, fileid=file))
        ]
        if choices:
            scored = max(choices, key=lambda choice: choice[0])[1]
            nearest = sorted(scored, key=lambda pair: -pair[1])[:10]
            yield word, [other.lower() for other, _ in nearest]


def _holonyms(wordnet: Any) -> Entries:
    found: dict[str, set[str]] = defaultdict(set)
    for synset in wordnet.all_synsets("n"):
        if synset.instance_hypernyms() and synset.lexname() in ("noun.location", "noun.object"):
            wholes = synset.closure(lambda part: part.part_holonyms())
            names = {_word(lemma) for whole in wholes for lemma in whole.lemmas()}
            for lemma in synset.lemmas():
                found[_word(lemma)] |= names
    return ((place, sorted(wholes)) for place, wholes in found.items() if wholes)


def _pertainyms(wordnet: Any) -> Entries:
    for name in wordnet.all_lemma_names("a"):
        nouns = [
            noun
            for lemma in wordnet.lemmas(name, "a")
            for noun in sorted(lemma.pertainyms())
            if noun.synset().pos() == "n"
        ]
        if nouns:
            yield name.replace("_", " "), [_word(nouns[0])]


def _genders(wordnet: Any) -> Entries:
    for gender, nouns in GENDERED.items():
        yield from ((noun, [gender]) for noun in nouns.split())
    for gender, root in (("male", "male.n.02"), ("female", "female.n.02")):
        for synset in wordnet.synset(root).closure(lambda kind: kind.hyponyms()):
            for lemma in synset.lemmas():
                if wordnet.lemmas(lemma.name(), "n")[0].synset() == synset:
                    yield _word(lemma), [gender]
    for name in wordnet.all_lemma_names("n"):
        if name.endswith("woman"):
            yield name.replace("_", " "), ["female"]


def _first_names() -> Entries:
    male, female = (set(nltk.corpus.names.words(f"{sex}.txt")) for sex in ("male", "female"))
    for name in sorted(male ^ female):
        yield name.lower().strip(), ["male" if name in male else "female"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nltk_data", type=Path, help="the folder that holds corpora/")
    build_lexicon(parser.parse_args().nltk_data)
