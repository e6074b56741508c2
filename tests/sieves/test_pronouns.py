"""The pronoun sieve, on invented sentences read by the real parser."""

import pytest

from jcoref.resolve.partition import Partition
from jcoref.resolve.pronouns import resolve_pronouns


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
