"""Train and score the papers' systems, and write docs/papers.md.

    python benchmarks/papers.py CORPORA [--ship] [--work FOLDER]

CORPORA holds the folders `ecbplus` and `ecb1`, and perhaps `durations`.
"""

import argparse
import json
import os
import platform
import shutil
import tempfile
import time
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from string import Template

from jcoref.evaluation.corpora import read_corpus
from jcoref.evaluation.protocol import Protocol
from jcoref.jobs.evaluate import evaluate
from jcoref.jobs.weights import weights
from jcoref.lexicon.durations import SHIPPED_DURATIONS, agreement, read_durations
from jcoref.resolve.feature_names import ROLE_FEATURES
from jcoref.resolve.model import SHIPPED, Regressor, load_model, save_model
from jcoref.resolve.template_tree import load_tree
from jcoref.training.presets import train_preset, with_gold_slots

HERE = Path(__file__).resolve().parent
NO_ROLES = "lee2012 without role features"
LEE_PROTOCOL = Protocol(mentions="predicted", singletons=False, lee=True)
CYBULSKA_PROTOCOL = Protocol(stories="none", slots=True)

# Cybulska and Vossen 2015, Table 5: MUC, B3, CEAF-m F1, BLANC, CoNLL F1.
CYBULSKA = {
    "singletons": ("0 / 0 / 0", "45 / 100 / 62", "45", "50 / 50 / 50", "39"),
    "cybulska2015": ("43 / 77 / 55", "58 / 86 / 69", "58", "60 / 69 / 63", "64"),
    "cybulska2015-lg": ("36 / 77 / 49", "55 / 90 / 68", "56", "56 / 74 / 60", "60"),
    "cybulska2015-lgd": ("28 / 77 / 42", "52 / 93 / 67", "55", "55 / 77 / 58", "57"),
    "cybulska2015-lgds": ("16 / 76 / 27", "49 / 96 / 65", "52", "52 / 68 / 54", "50"),
}
# Lee et al. 2012, Table 4: the F1 of MUC, B3, CEAF-e, BLANC and CoNLL.
LEE = {
    "lemma": {
        "entities": (57.2, 57.5, 28.9, 64.8, 47.9),
        "events": (56.4, 65.3, 31.9, 65.7, 51.2),
        "both": (60.0, 58.5, 31.0, 66.1, 49.8),
    },
    "lemma-roles": {
        "entities": (61.2, 60.7, 30.6, 68.2, 50.8),
        "events": (58.1, 66.3, 32.3, 66.6, 52.2),
        "both": (63.7, 61.3, 32.9, 69.2, 52.6),
    },
    "lee2012": {
        "entities": (65.2, 63.7, 33.7, 71.5, 54.2),
        "events": (62.7, 67.7, 33.9, 71.7, 54.8),
        "both": (67.8, 64.1, 35.8, 72.3, 55.9),
    },
    NO_ROLES: {},
}


def measure(name: str, corpora: Path, folder: Path) -> dict:
    """Train one system into a folder and score it on the test topics, unless that is done."""
    record = folder.with_suffix(".json")
    if record.exists():
        return json.loads(record.read_text())
    model = load_model("lee2012" if name == NO_ROLES else name)
    if name == NO_ROLES:
        scorer = {}
        for group, regressor in model.scorer.items():
            kept = tuple(one for one in regressor.features if one not in ROLE_FEATURES)
            scorer[group] = Regressor(0.0, kept, (0.0,) * len(kept))
        save_model(folder, model.settings, scorer)
        model = load_model(folder)
    started = time.monotonic()
    split, protocol = ("train", LEE_PROTOCOL) if name in LEE else ("train+dev", CYBULSKA_PROTOCOL)
    train_preset(model, read_corpus(corpora / "ecbplus", split), folder)

    def scored(corpus: str) -> dict:
        found = evaluate(corpora / corpus, split="test", model=folder, protocol=protocol, workers=1)
        return {kind: asdict(s) | {"conll": s.conll_f1} for kind, s in found.scores.items()}

    result = {"ecbplus": scored("ecbplus"), "minutes": (time.monotonic() - started) / 60}
    if name in LEE:
        result["ecb1"] = scored("ecb1")
    record.write_text(json.dumps(result))
    return result


def table(header: str, rows: list[list]) -> str:
    lines = [header.split(","), ["---"] * len(header.split(",")), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def label(name: str) -> str:
    return f"`{name}`" if name != NO_ROLES else name.replace("lee2012", "`lee2012`")


def percent(*shares: float, digits: int = 1) -> str:
    return " / ".join(f"{100 * share:.{digits}f}" for share in shares)


def cybulska_table(results: dict) -> str:
    rows = []
    for name, paper in CYBULSKA.items():
        own = results[name]["ecbplus"]["events"]
        muc, b3, blanc = (percent(*own[metric], digits=0) for metric in ("muc", "b3", "blanc"))
        ceaf, conll = percent(own["ceaf_m"][2], digits=0), f"**{percent(own['conll'])}**"
        rows += [[label(name), "jcoref", muc, b3, ceaf, blanc, conll], ["", "paper", *paper]]
    return table("System,By,MUC,B3,CEAF-m F1,BLANC,CoNLL F1", rows)


def lee_table(results: dict) -> str:
    rows = []
    for name, paper in LEE.items():
        for kind in ("entities", "events", "both"):
            own = results[name]["ecbplus"][kind]
            cells = [percent(own[metric][2]) for metric in ("muc", "b3", "ceaf_e", "blanc")]
            cells.append(f"**{percent(own['conll'])}**")
            if paper:
                cells = [f"{a} ({b})" for a, b in zip(cells, paper[kind], strict=True)]
            rows.append([label(name) if kind == "entities" else "", kind, *cells])
    return table("System,Scored on,MUC,B3,CEAF-e,BLANC,CoNLL F1", rows)


def gains_table(results: dict) -> str:
    rows, lee = [], results["lee2012"]
    for name in ("lemma", "lemma-roles", NO_ROLES):
        cells = []
        for kind in ("entities", "events", "both"):
            gain = lee["ecbplus"][kind]["conll"] - results[name]["ecbplus"][kind]["conll"]
            paper = LEE[name] and f" ({LEE['lee2012'][kind][-1] - LEE[name][kind][-1]:+.1f})"
            cells.append(f"{100 * gain:+.1f}{paper or ''}")
        rows.append([label(name), *cells])
    return table("`lee2012` minus,Entities,Events,Both", rows)


def ecb_table(results: dict) -> str:
    rows = []
    for name in LEE:
        own = results[name]["ecb1"]["events"]
        cells = [percent(own[metric][2]) for metric in ("muc", "b3", "ceaf_e", "blanc")]
        rows.append([label(name), *cells, f"**{percent(own['conll'])}**"])
    return table("System,MUC,B3,CEAF-e,BLANC,CoNLL F1", rows)


def coverage_table(corpora: Path) -> str:
    counts, classed = Counter(), Counter()
    for labelled in with_gold_slots(read_corpus(corpora / "ecbplus", "test")):
        counts.update(mention.slot for mention in labelled.analysis.mentions)
        classed.update(m.slot for m in labelled.analysis.mentions if m.granularity)
    slots = ("action", "time", "location", "human", "nonhuman")
    rows = [[s, f"{counts[s]:,}", f"{classed[s] / counts[s]:.0%}"] for s in slots]
    return table("Slot,Mentions,With a class or a duration", rows)


def durations_sentence(corpora: Path) -> str:
    gusev = corpora / "durations" / "event.lexicon.distributions"
    if not gusev.exists():
        return "Gusev's lexicon was not at hand, so the two tables of durations were not compared."
    found = agreement(read_durations(gusev), read_durations(SHIPPED_DURATIONS))
    return (
        f"The shipped durations and Gusev's lexicon have {found.lemmas} lemmas in common. They "
        f"give {found.same_level:.0%} of them the same level of the eight, and "
        f"{found.within_one_level:.0%} levels at most one apart."
    )


def write_page(results: dict, corpora: Path, work: Path) -> None:
    without, with_grain = (
        results[name]["ecbplus"]["events"]["b3"][1] for name in ("cybulska2015", "cybulska2015-lg")
    )
    strongest = [
        [one.kind, f"`{one.feature}`", one.variant or "", f"{one.weight:.2f}"]
        for one in weights(work / "lee2012")
    ]
    page = Template((HERE / "papers.md.in").read_text(encoding="utf-8")).substitute(
        cybulska=cybulska_table(results),
        depths=", ".join(str(load_tree(work / name).depth) for name in list(CYBULSKA)[1:]),
        verdict="raises" if round(with_grain, 3) > round(without, 3) else "does not raise",
        precision_l=percent(without),
        precision_lg=percent(with_grain),
        coverage=coverage_table(corpora),
        durations=durations_sentence(corpora),
        lee=lee_table(results),
        gains=gains_table(results),
        ecb=ecb_table(results),
        weights=table("Kind,Feature,Variant,Weight", strongest),
        times=table(
            "System,Minutes", [[label(name), f"{r['minutes']:.1f}"] for name, r in results.items()]
        ),
        machine=f"{os.cpu_count()} {platform.machine()} cores",
    )
    (HERE.parent / "docs" / "papers.md").write_text(page, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--ship", action="store_true", help="replace the package's presets too")
    parser.add_argument("--work", type=Path, help="keep the results here, and go on from them")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work, results = options.work or Path(scratch), {}
        for name in (*CYBULSKA, *LEE):
            print(name, flush=True)
            results[name] = measure(name, options.corpora, work / name)
            if options.ship and name != NO_ROLES:
                shutil.copytree(work / name, SHIPPED / name, dirs_exist_ok=True)
        write_page(results, options.corpora, work)


if __name__ == "__main__":
    main()
