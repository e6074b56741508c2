import json
import math
import shutil

import numpy as np
import pytest

from jcoref.analysis.records import Analysis, Mention
from jcoref.errors import JcorefError
from jcoref.jobs.sql import sql
from jcoref.resolve.model import load_model
from jcoref.resolve.template_tree import load_tree, template_candidates
from jcoref.resolve.templates import FEATURE_SETS, TEMPLATE_FEATURES, Templates
from jcoref.training.labelled import LabelledAnalysis
from jcoref.training.template_tree import fit_tree
from tests.archive import load, mention, together


def sentence(document_id, *fillers):
    """One sentence, from each mention's slot, words, and perhaps its class and number clue."""
    mentions = []
    for number, (slot, words, *grain) in enumerate(fillers):
        offsets = dict.fromkeys(("start_char", "end_char", "head_char", "sentence_end"), number)
        mentions.append(
            Mention(
                mention_id=document_id * 1_000_000 + number,
                sentence_start=0,
                words=words.split(),
                form="common",
                kind="event" if slot == "action" else "entity",
                slot=slot,
                **offsets,
                **dict.fromkeys(("text", "head", "lemma"), words),
                **dict(zip(("granularity", "number_clue"), grain, strict=False)),
            )
        )
    return Analysis(document_id=document_id, text="", mentions=mentions)


def test_the_features_of_table_3():
    one = sentence(
        1,
        ("action", "buy", "minutes"),
        ("human", "actress", "gran_person", "single"),
        ("location", "malibu", "gran_city", "single"),
    )
    other = sentence(
        2,
        ("action", "purchase", "minutes"),
        ("human", "young actress", "gran_person", "single"),
        ("human", "fan", "gran_person", "multiple"),
        ("location", "clinic", "gran_street", "single"),
        ("time", "tuesday", "gran_day", "single"),
    )
    [(_, _, [row])] = Templates([one, other], TEMPLATE_FEATURES).pairs(np.arange(2))
    found = dict(zip(TEMPLATE_FEATURES, row.tolist(), strict=True))
    assert 0 < found["action_synsets"] < 1
    expected = {
        "action_lemmas": 0,
        "action_duration": 1,
        "human_lemmas": 1 / 3,
        "human_grain": 3 / math.sqrt(2 * 6),
        "location_grain": 1 / 2,
        "time_lemmas": math.nan,
        "other_action_lemmas": math.nan,
        "same_document": 0,
        "same_sentence": 0,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, nan_ok=True)


def test_each_pair_with_a_new_event_comes_once():
    templates = Templates([sentence(n, ("action", "win")) for n in range(4)], ["action_lemmas"])
    [(left, right, _)] = templates.pairs(np.array([1, 2]))
    assert sorted(map(sorted, zip(left, right, strict=True))) == [
        [0, 1],
        [0, 2],
        [1, 2],
        [1, 3],
        [2, 3],
    ]


def test_the_tree_learns_that_events_need_both_lemma_and_place(tmp_path):
    cases = [(action, place) for action in ("win", "lose", "draw") for place in "abcd"] * 4
    documents = [
        LabelledAnalysis(
            analysis=sentence(number, ("action", action), ("location", place)),
            story="",
            topic="",
            clusters={number * 1_000_000: action + place},
            sentences=[],
        )
        for number, (action, place) in enumerate(cases)
    ]
    folder = shutil.copytree(load_model("cybulska2015").folder, tmp_path / "model")
    fit_tree(documents, FEATURE_SETS["L"]).save(folder)
    assert load_tree(folder).depth == 2
    analyses = {number: document.analysis for number, document in enumerate(documents)}
    found = template_candidates(analyses, {0}, load_model(folder))
    assert (found.ends[:, 1] // 1_000_000).tolist() == [12, 24, 36]


@pytest.mark.parametrize("sets", ["L", "LG", "LGD", "LGDS"])
def test_each_feature_set_ships_trained(sets):
    tree = load_tree(load_model(f"cybulska2015-{sets.lower()}".removesuffix("-l")).folder)
    assert list(tree.imputed) == [name for letter in sets for name in FEATURE_SETS[letter]]
    assert tree.root.feature == "action_lemmas" or tree.root.feature == "action_synsets"


def test_a_tree_with_other_features_is_refused(tmp_path):
    tree = {"imputed": {"moon_phase": 0}, "depth": 0, "root": {"share": 0}}
    (tmp_path / "tree.json").write_text(json.dumps(tree))
    with pytest.raises(JcorefError, match="no feature moon_phase"):
        load_tree(tmp_path)


def test_raw_text_gets_templates_and_event_chains(database):
    texts = {
        "a": "Police arrested the mayor in Boston on Tuesday. The river flooded a village.",
        "b": "Police arrested the mayor in Boston on Tuesday and seized two cars.",
    }
    for name, text in texts.items():
        load(database, [{"id": name, "text": text}], model="cybulska2015")
    first, second = (mention(database, name, "arrested") for name in texts)
    assert together(database, first, second)
    assert not together(database, first, mention(database, "a", "flooded"))
    assert sql(database, f"SELECT * FROM event_templates WHERE mention_id = {second}") == [
        {
            "mention_id": second,
            "action": "arrested",
            "other_actions": ["seized"],
            "times": ["Tuesday"],
            "locations": ["Boston"],
            "humans": ["Police", "the mayor"],
            "nonhumans": ["two cars"],
        }
    ]
