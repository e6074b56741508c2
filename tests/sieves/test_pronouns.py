"""The pronoun sieve, on invented sentences read by the real parser."""

import json

import pytest

from jcoref.errors import JcorefError
from jcoref.resolve.partition import Partition
from jcoref.resolve.pronouns import resolve_pronouns
from jcoref.resolve.pronouns.ranker import WEIGHTS, load_ranker
from jcoref.training.labelled import LabelledAnalysis
from jcoref.training.pronouns import fit_ranker


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("abab", "Susan [Keller] met John [Lund]. [She] thanked [him]."),
        ("aa", "In [her] speech, Susan [Keller] attacked the plan."),
        ("aa", "John [Lund] hurt [himself] on the stairs."),
        ("ab", "John [Lund] hit [him] on the stairs."),
        ("aab", 'John [Lund] left early. "[I] never trusted [him]," Lund said.'),
        ("aaa", 'Susan [Keller] lost the vote. "[I] will run again," [she] said.'),
        ("aa", '"[We] lost the vote, but [we] will be back," Susan Keller said.'),
        ("ab", '"[We] won," Susan Keller said.\n\n"[We] lost," John Lund said.'),
        ("aaa", "[Microsoft] said [it] would close [its] factory."),
        ("aba", "The [nurses] met the [mayor]. [They] want more pay."),
        ("ab", "The [bridge] fell. Nobody could explain [it]."),
        ("ab", "Susan [Keller] lost the vote. [He] was not there."),
        ("ab", "John [Lund] lost. A winner must show that [he] or she can lead."),
        ("abb", 'John [Lund] left.\n\nPeter [Brandt]: "[I] never left."'),
        ("abc", "The prize went to John [Lund] and Peter [Brandt]. [He] was pleased."),
        ("aaa", 'John [Lund] left.\n\n"[I] am tired," [he] said.\n\n"It was a long year."'),
        ("aaa", 'John [Lund] left.\n\n[He] said, "[I] am tired."'),
        ("aba", '"She told [me], ‘[I] will win,’ and laughed," John [Lund] said.'),
        ("aa", "John [Lund] spoke. Rain fell. Bells rang. Dogs ran. Night came. [He] went home."),
    ],
)
def test_a_pronoun_finds_its_antecedent_or_stays_alone(sieve, pattern, text):
    assert sieve(text, pronouns=True).pattern == pattern


def test_an_attached_pronoun_bridges_nothing(sieve):
    resolved = sieve("John [Lund] said [he] would pay the [baker].")
    lund, he, baker = resolved.marked
    ids = [mention.mention_id for mention in resolved.analyses[0].mentions]
    for elsewhere in (baker, 7):  # In this document, and in one that the sieve does not see.
        partition = Partition({one: one for one in ids} | {he: elsewhere})
        resolve_pronouns(resolved.analyses[0], partition)
        assert partition.merges == []
    alone = Partition.of_singletons(ids)
    resolve_pronouns(resolved.analyses[0], alone)
    assert alone.cluster_of(he) == lund


def test_the_ranker_learns_what_the_labels_say(sieve, tmp_path):
    resolved = sieve("John [Lund] met Peter [Brandt]. [He] smiled.")
    analysis, (lund, brandt, he) = resolved.analyses[0], resolved.marked
    for man in (lund, brandt):
        labels = {man: "man", he: "man"}
        story = LabelledAnalysis(
            analysis=analysis, story="", topic="", clusters=labels, sentences=[]
        )
        fit_ranker([story] * 100).save(tmp_path / f"{man}.json")
        partition = Partition.of_singletons(mention.mention_id for mention in analysis.mentions)
        resolve_pronouns(analysis, partition, choose=load_ranker(tmp_path / f"{man}.json").choose)
        assert partition.cluster_of(he) == man


def test_weights_for_other_features_are_refused(tmp_path):
    rows = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    del rows["rank"]
    (tmp_path / "weights.json").write_text(json.dumps(rows), encoding="utf-8")
    with pytest.raises(JcorefError, match="other features"):
        load_ranker(tmp_path / "weights.json")
