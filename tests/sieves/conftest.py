from collections import defaultdict

import pytest

from jcoref.analysis.analyser import Analyser
from jcoref.resolve.partition import Partition
from jcoref.resolve.pronouns import resolve_pronouns
from jcoref.resolve.sieves import apply_sieves


class Resolved:
    """Texts after the sieves. A mention is pointed at by its head, in square brackets."""

    def __init__(self, analyser, texts, scope, pronouns):
        self.analyses, self.marked = [], []
        for document_id, marked in enumerate(texts, 1):
            text, heads = "", []
            for piece in marked.replace("]", "").split("["):
                heads.append(len(text))
                text += piece
            analysis = analyser.analyse(document_id, text)
            by_head = {mention.head_char: mention.mention_id for mention in analysis.mentions}
            self.marked += [by_head[head] for head in heads[1:]]
            self.analyses.append(analysis)
        ids = [mention.mention_id for analysis in self.analyses for mention in analysis.mentions]
        self.partition = Partition.of_singletons(ids)
        apply_sieves(self.analyses, set(range(1, len(texts) + 1)), self.partition, scope=scope)
        for analysis in self.analyses if pronouns else ():
            resolve_pronouns(analysis, self.partition)

    @property
    def pattern(self):
        """A letter for each marked mention: "aba" when the first and the third corefer."""
        letters = defaultdict(lambda: chr(ord("a") + len(letters)))
        return "".join(letters[self.partition.cluster_of(one)] for one in self.marked)

    @property
    def rules(self):
        """The rules of the merges between marked mentions."""
        return {
            merge.rule
            for merge in self.partition.merges
            if {merge.left_mention_id, merge.right_mention_id} <= set(self.marked)
        }


@pytest.fixture(scope="session")
def sieve():
    analyser = Analyser()

    def resolve(*texts, scope="document", pronouns=False):
        return Resolved(analyser, texts, scope, pronouns)

    return resolve
