"""Labels of events whose roles are marked by hand: `[role:words]`, with `do` for the event."""

import re
from types import SimpleNamespace

import pytest

from jcoref.resolve.summaries.labels import noun_label, verb_label

NAMES = {"AMD": "ORG", "ATI": "ORG", "eBay": "ORG", "General Motors": "ORG", "Bulls": "ORG"}
NAMES |= {"Brook": "PERSON", "Dunn": "PERSON"}
LABELS = {"Brook": "Ada Brook", "She": "Ada Brook", "herself": "Ada Brook", "Dunn": "Cy Dunn"}
LABELS |= {"the driver": "Cy Dunn", "eBay": "Cy Dunn"}  # As after wrong merges.


def read(marked, lemma, form):
    text, spans = "", []
    for plain, role, words in re.findall(r"([^\[]*)(?:\[(\w+):([^\]]*)\])?", marked):
        text += plain
        if role:
            place = {"start_char": len(text), "end_char": len(text + words), "sentence_start": 0}
            spans.append(SimpleNamespace(role=role, text=words, name=None, **place))
            text += words
    for span in spans:
        span.name_type = NAMES.get(span.text)
        span.entity_id = span.label = LABELS.get(span.text, span.text)
        span.is_named = span.text in NAMES or span.text in LABELS
        span.number = "plural" if span.text.endswith("s") else "singular"
        span.form = "proper" if span.name_type else "common"
        span.form = "pronoun" if span.text in ("She", "herself", "We") else span.form
        if span.role == "clause":
            span.role, span.form = "arg1", "verbal"
    [event] = [span for span in spans if span.role == "do"]
    event.lemma, event.head, event.form = lemma, event.text.split()[0].lower(), form
    return event, [span for span in spans if span is not event], text


VERBS = """
[arg0:AMD] [do:acquired] [arg1:ATI] on [time:Monday]. | acquire | AMD acquires ATI
[arg0:AMD] [do:took over] [arg1:ATI]. | take over | AMD takes over ATI
[arg0:AMD] [do:denied] [arg1:it]. | deny | AMD denies it
[arg0:eBay] [do:pushed] [arg1:ATI]. | push | eBay pushes ATI
[arg0:Investors] [do:sued] [arg1:ATI]. | sue | Investors sue ATI
[arg0:General Motors] [do:agreed]. | agree | General Motors agrees
[arg0:Bulls] [do:won]. | win | Bulls win
[arg1:The plant] was [do:bought] by [arg0:AMD]. | buy | AMD buys the plant
[arg1:We] were [do:warned] by [arg0:AMD]. | warn | AMD warns us
[arg0:AMD] [do:brought] [arg1:the deal] up. | bring up | AMD brings up the deal
[arg0:Brook] [do:pleaded] not guilty on [time:Monday]. | plead | Ada Brook pleads not guilty
[arg0:Dunn] [do:pleaded guilty] to [arg1:fraud]. | plead | Cy Dunn pleads guilty to fraud
[arg0:She] [do:recused] [arg1:herself]. | recuse | Ada Brook recuses herself
[arg0:Officers] [do:arrested] [arg1:the driver]. | arrest | Officers arrest the driver
[arg0:AMD] [do:met] [arg1:Brook] and [arg1:Dunn]. | meet | AMD meets Ada Brook and Cy Dunn
[arg0:AMD] [do:sued] [arg1:ATI], a rival, for [arg2:fraud]. | sue | AMD sues ATI for fraud
[arg0:Dunn] [do:shot] and killed [arg1:a man]. | shoot | Cy Dunn shoots a man
[arg0:AMD] [do:said] it would not [clause:buy] ATI, a rival. | say | AMD says it would not buy ATI
[arg0:AMD] [do:swore] that it made [arg1:a bid]. | swear | AMD swears that it made a bid
[arg1:Dozens] were [do:injured] when it fell. | injure | Dozens injured
"""
HEDGED = """
[arg0:AMD] did not [do:buy] [arg1:ATI]. | buy | denied | AMD does not buy ATI
[arg0:AMD] may [do:buy] [arg1:ATI]. | buy | possible | AMD may buy ATI
[arg0:Dunn] allegedly [do:stole] [arg1:a car]. | steal | possible | Cy Dunn possibly steals a car
[arg0:Dunn] is accused of [do:lying]. | lie | possible | Cy Dunn possibly lies
[arg0:Dunn] thinks of [do:resigning]. | resign | possible | Cy Dunn may resign
[arg1:ATI] could be [do:bought] by [arg0:AMD]. | buy | possible | AMD may buy ATI
[arg0:AMD] will have [do:bought] [arg1:ATI]. | buy | possible | AMD may buy ATI
If [arg0:AMD] [do:bought] [arg1:ATI], fine. | buy | possible | AMD may buy ATI
[arg1:Dunn] was not [do:charged]. | charge | denied | Cy Dunn is not charged
[arg1:Dunn] could be [do:charged]. | charge | possible | Cy Dunn may be charged
[arg0:No passenger] [do:died]. | die | denied | No passenger dies
"""
NOUNS = """
[do:The arrest] of [arg1:Dunn] | arrest | asserted | Arrest of Cy Dunn
They fear [do:his resignation] | resignation | possible | Possible resignation
They deny [do:Dunn's resignation] | resignation | denied | Dunn's resignation (denied)
They see [do:a potential deal] | deal | possible | Potential deal
[arg1:Dunn] pleaded not [do:guilty] | guilty | denied | Cy Dunn pleaded not guilty
[arg1:Dunn] could be [do:guilty] | guilty | possible | Cy Dunn may be guilty
"""


def cases(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


@pytest.mark.parametrize(("marked", "lemma", "label"), cases(VERBS))
def test_a_verb_reads_like_a_headline(marked, lemma, label):
    event, arguments, text = read(marked, lemma, "verbal")
    assert verb_label(event, arguments, "asserted", text) == label


@pytest.mark.parametrize(("marked", "lemma", "factuality", "label"), cases(HEDGED))
def test_what_is_denied_or_possible_says_so(marked, lemma, factuality, label):
    event, arguments, text = read(marked, lemma, "verbal")
    assert verb_label(event, arguments, factuality, text) == label


@pytest.mark.parametrize(("marked", "lemma", "factuality", "label"), cases(NOUNS))
def test_nouns_and_adjectives(marked, lemma, factuality, label):
    event, arguments, text = read(marked, lemma, "common")
    assert noun_label(event, arguments, factuality, text, {}) == label


def test_a_bare_noun_is_told_apart_by_its_cast():
    event, arguments, text = read("[do:The fire] spread", "fire", "common")
    assert noun_label(event, arguments, "asserted", text, {"location": "Oslo"}) == "Fire in Oslo"
