"""The sieves, on invented sentences read by the real parser."""

import json
import random
import re
from dataclasses import replace

import pytest

from jcoref.demo import ARTICLES
from jcoref.resolve.partition import Partition
from jcoref.resolve.sieves import apply_sieves


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("speaker", '"[I] will not resign," Maria [Keller] said.'),
        ("speaker", '"[I] will not resign," the Ohio [Democrat] said.'),
        ("speaker", '"Go home," Maria [Keller] said in a clip posted online. "[I] am fine."'),
        ("exact_string", "Voters in [Ohio] met on a farm. The farm lies in [Ohio]."),
        ("exact_string", "The old [bridge] was closed. Workers painted the old [bridge]."),
        ("relaxed_string", "Joseph [Keller] won the race. The crowd cheered for Joe [Keller]."),
        ("relaxed_string", "Exports to the United [States] fell. Prices rose in [America]."),
        ("exact_string", "A fire began in Fresno, [Calif.], today. It spread across [California]."),
        ("role_title", "On Monday, [President] Maria [Keller] visited the town."),
        ("appositive", "Maria [Keller], the [mayor], opened the school."),
        ("appositive", "She sued [Microsoft], a software [company], in May."),
        ("predicate_nominative", "Maria [Keller] is the [mayor] of the town."),
        ("acronym", "The Harbor Transit [Authority] met. Riders blamed the [HTA] for delays."),
        ("strict_head_1", "The town built a wooden [bridge]. Children play on the [bridge]."),
        ("proper_head", "Maria [Keller] won the race. The crowd cheered for [Keller]."),
        ("proper_head", "He joined the Chicago [Bulls] in May. He has since left the [Bulls]."),
        ("relaxed_head", "He works for Dell [Technologies]. His sister has sued [Dell]."),
    ],
)
def test_each_sieve_merges_under_its_own_name(sieve, rule, text):
    resolved = sieve(text)
    assert (resolved.pattern, resolved.rules) == ("aa", {rule})


@pytest.mark.parametrize(
    "text",
    [
        "A [man] robbed the bank. A [man] called the police.",
        "[Workers] blocked the road. [Workers] crossed the line.",
        "The three [soldiers] slept. The five [soldiers] ate.",
        "The [governor] of Ohio agreed. The [governor] of Texas refused.",
        "He saw his [wife] at home. The other man saw his [wife] at work.",
        "She lives in New [Mexico]. Her brother lives in [Mexico].",
        "He lives in northern [Syria]. His sister has never left [Syria].",
        "The White [House] objected. The [House] passed the bill.",
        "The Obama White [House] objected. The [House] passed the bill.",
        "The Senate Judiciary [Committee] met on Monday. The [Senate] voted on Friday.",
        "She wrote to the Israeli Defense [Ministry]. He wrote to the Russian Defense [Ministry].",
        "A red car and a blue [car] stood outside. A thief took the [car].",
        "Maria [Keller] spoke first. Thomas [Keller] spoke last.",
        "George W. [Bush] spoke first. George H.W. [Bush] spoke last.",
        "Thomas [Keller] spoke first. Thomas [Keller] Jr. spoke last.",
        "Maria [Keller] arrived. Mr. [Keller] stayed at home.",
        "[Safety] is a major [concern].",
        "The bill went to the [state] [Senate] on Monday.",
        "Aboard Air Force [One], [chief] of staff Paul Lund denied it.",
        "They toured a [school], [Microsoft], and a farm.",
        "She met the Secretary of [State] on Monday. Voters in this [state] were not told.",
        '"He kept shouting, ‘[I] am the boss,’ all night," Maria [Keller] said.',
    ],
)
def test_look_alikes_stay_apart(sieve, text):
    assert sieve(text).pattern == "ab"


@pytest.mark.parametrize(
    "text",
    [
        "Maria [Keller] was a [student] then.",
        "The town built a wooden [bridge]. " + "Rain fell all day. " * 40 + "The [bridge] shook.",
    ],
    ids=["description", "distant"],
)
def test_a_doubtful_pair_is_left_to_the_scorer_except_in_the_story_scope(sieve, text):
    assert (sieve(text).pattern, sieve(text, scope="story").pattern) == ("ab", "aa")


def test_an_adjective_that_the_tagger_took_for_a_place_is_no_name(sieve):
    resolved = sieve("Two Chilean miners were saved. The Chilean government thanked them.")
    analysis = resolved.analyses[0]
    miners = next(mention for mention in analysis.mentions if mention.head == "miners")
    word = replace(miners, text="Chilean", head="chilean", name="Chilean", name_type="GPE")
    analysis.mentions = [
        replace(word, form="proper", mention_id=miners.mention_id + number, **_span(found))
        for number, found in enumerate(re.finditer("Chilean", analysis.text))
    ]
    partition = Partition.of_singletons(mention.mention_id for mention in analysis.mentions)
    apply_sieves([analysis], {1}, partition, scope="document")
    assert partition.merges == []


def _span(found):
    return {"start_char": found.start(), "head_char": found.start(), "end_char": found.end()}


def test_a_surname_stays_with_the_one_who_goes_by_it(sieve):
    resolved = sieve(
        "Donald [Trump] flew to Ohio. [Trump] spoke for an hour. Melania [Trump] and Donald "
        "[Trump] Jr. sat in front. The hall was full. It was hot. [Trump] left at noon. "
        "Mrs. [Trump] stayed. [Trump] Jr. took questions."
    )
    assert resolved.pattern == "aabcabc"


def test_a_relative_named_in_full_does_not_take_over_a_bare_surname(sieve):
    resolved = sieve(
        "President [Trump] flew to Ohio. Melania [Trump] stayed at home. The hall was full. "
        "It was hot. [Trump] spoke for an hour."
    )
    assert resolved.pattern == "aba"


def test_a_title_is_not_the_surname_of_someone_else(sieve):
    resolved = sieve("Police questioned Mark [Judge]. The crowd booed [Judge] Maria [Keller].")
    assert resolved.pattern == "abb"


def test_a_headline_surname_points_forward(sieve):
    assert sieve("Court clears [Keller]\nA court has cleared Maria [Keller].").pattern == "aa"


def test_one_title_cannot_chain_two_named_people(sieve):
    resolved = sieve(
        "Maria [Keller], the deputy mayor, resigned. Anna [Lund], the deputy mayor, took over."
    )
    assert resolved.pattern == "ab"


STORY = (
    "Maria [Keller] closed the old [bridge]. The crowd booed [Keller].",
    "Maria [Keller] inspected the old [bridge].",
    "A spokesman defended Ms. [Keller].",
)


def test_by_default_only_full_names_cross_documents(sieve):
    resolved = sieve(*STORY)
    assert resolved.pattern == "abaacd"
    assert "full_name" in resolved.rules


def test_the_story_scope_reads_the_story_as_one_text(sieve):
    assert sieve(*STORY, scope="story").pattern == "abaaba"


@pytest.fixture(scope="module")
def demo(sieve):
    records = map(json.loads, ARTICLES.read_text(encoding="utf-8").splitlines())
    return sieve(*(record["text"].replace("[", "(") for record in records)).analyses


@pytest.mark.parametrize("scope", ["document", "story"])
@pytest.mark.parametrize("seed", range(3))
def test_merges_join_entities_of_pending_documents_in_any_order(demo, scope, seed):
    chance = random.Random(seed)
    mentions = {mention.mention_id: mention for analysis in demo for mention in analysis.mentions}
    pending = {analysis.document_id for analysis in chance.sample(demo, 6)}
    outcomes = []
    for _ in range(2):
        partition = Partition.of_singletons(chance.sample(sorted(mentions), len(mentions)))
        apply_sieves(chance.sample(demo, len(demo)), pending, partition, scope=scope)
        outcomes.append(partition.merges)
    assert outcomes[0] == outcomes[1] != []
    for merge in outcomes[0]:
        pair = mentions[merge.left_mention_id], mentions[merge.right_mention_id]
        assert {mention.kind for mention in pair} == {"entity"}
        assert pending & {mention.document_id for mention in pair}


def test_a_judgement_binds_the_sieves(sieve):
    resolved = sieve("Maria [Keller] won. Maria [Keller] smiled. Maria [Keller] left.")
    first, second, third = resolved.marked
    ids = [mention.mention_id for mention in resolved.analyses[0].mentions]
    partition = Partition.of_singletons(ids, {first: {1: 0}, second: {1: 1}})
    apply_sieves(resolved.analyses, {1}, partition, scope="document")
    assert [partition.cluster_of(one) for one in resolved.marked] == [first, second, second]
    assert third in partition.members(second)
