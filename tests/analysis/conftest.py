import datetime

import pytest

from jcoref.analysis.analyser import Analyser
from jcoref.analysis.encoder import Encoder
from jcoref.resolve.model import load_model

PUBLISHED = datetime.date(2024, 3, 13)  # A Wednesday.


class Read:
    """An analysis, in which a mention is looked up by its head word."""

    def __init__(self, analysis):
        self.analysis, self.mentions = analysis, analysis.mentions
        self._by_id = {mention.mention_id: mention for mention in self.mentions}

    def __getitem__(self, head):
        """The shortest, since a coordination has the head of its first member."""
        found = [mention for mention in self.mentions if mention.head == head.lower()]
        assert found, f"no {head!r} among {self.texts()}"
        return min(found, key=lambda mention: (mention.head_char, len(mention.text)))

    def texts(self, kind=None):
        return [mention.text for mention in self.mentions if kind in (None, mention.kind)]

    def roles(self, head):
        """Such as "arg0=police arg1=man"."""
        found = sorted(
            f"{role}={self._by_id[argument_id].head}"
            for predicate_id, argument_id, role in self.analysis.arguments
            if predicate_id == self[head].mention_id
        )
        return " ".join(found)

    def related(self, relation):
        return [
            (self._by_id[one].head, self._by_id[other].head)
            for one, other, its_relation in self.analysis.constructs
            if its_relation == relation
        ]


def _reader(analyser):
    def read(text, *, published=PUBLISHED, **options):
        return Read(analyser.analyse(7, text, published=published, **options))

    return read


@pytest.fixture(scope="session")
def read():
    """With the parser and the lexicon alone, so that no retraining changes a result."""
    return _reader(Analyser())


@pytest.fixture(scope="session")
def read_untyped():
    return _reader(Analyser(mentions="untyped"))


@pytest.fixture(scope="session")
def read_with_encoder():
    return _reader(Analyser(encoder=Encoder(load_model("default").folder)))
