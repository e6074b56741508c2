"""The papers' own figures, and the page that sets ours beside them."""

import platform
from collections import Counter
from pathlib import Path
from string import Template

from jcoref.evaluation.corpora import read_corpus
from jcoref.jobs.weights import weights
from jcoref.lexicon.durations import SHIPPED_DURATIONS, agreement, read_durations
from jcoref.resolve.template_tree import load_tree
from jcoref.resolve.templates import FEATURE_SETS
from jcoref.training.presets import with_gold_slots

HERE = Path(__file__).resolve().parent
NO_ROLES = "lee2012 without role features"

# Cybulska and Vossen 2015, Table 5: MUC, B3, CEAF-m F1, BLANC, CoNLL F1.
CYBULSKA = {
    "singletons": ("0 / 0 / 0", "45 / 100 / 62", "45", "50 / 50 / 50", "39"),
    "cybulska2015": ("43 / 77 / 55", "58 / 86 / 69", "58", "60 / 69 / 63", "64"),
    "cybulska2015-lg": ("36 / 77 / 49", "55 / 90 / 68", "56", "56 / 74 / 60", "60"),
    "cybulska2015-lgd": ("28 / 77 / 42", "52 / 93 / 67", "55", "55 / 77 / 58", "57"),
    "cybulska2015-lgds": ("16 / 76 / 27", "49 / 96 / 65", "52", "52 / 68 / 54", "50"),
}
# Lee et al. 2012, Table 4: MUC, B3, CEAF-e, BLANC, CoNLL F1.
LEE = {
    "lemma": {
        "entities": "47.4 72.3 57.2, 44.1 82.7 57.5, 42.5 21.9 28.9, 60.1 78.3 64.8, 47.9",
        "events": "56.0 56.8 56.4, 59.8 71.9 65.3, 32.2 31.6 31.9, 63.5 68.8 65.7, 51.2",
        "both": "49.9 75.4 60.0, 44.9 83.9 58.5, 46.2 23.3 31.0, 60.9 81.2 66.1, 49.8",
    },
    "lemma-roles": {
        "entities": "52.7 73.0 61.2, 48.6 80.8 60.7, 41.8 24.1 30.6, 63.4 78.4 68.2, 50.8",
        "events": "59.2 57.0 58.1, 62.3 70.8 66.3, 31.5 33.2 32.3, 65.4 68.0 66.6, 52.2",
        "both": "54.5 76.4 63.7, 48.7 82.6 61.3, 46.3 25.5 32.9, 63.9 81.1 69.2, 52.6",
    },
    "lee2012": {
        "entities": "60.7 70.6 65.2, 55.5 74.9 63.7, 39.3 29.5 33.7, 66.9 79.6 71.5, 54.2",
        "events": "62.7 62.8 62.7, 62.5 73.9 67.7, 34.0 33.9 33.9, 67.6 78.5 71.7, 54.8",
        "both": "61.2 75.9 67.8, 53.9 79.0 64.1, 45.2 30.0 35.8, 67.1 82.2 72.3, 55.9",
    },
    NO_ROLES: {},
}
KINDS = ("entities", "events", "both")


def table(header: str, rows: list[list]) -> str:
    lines = [header.split(","), ["---"] * len(header.split(",")), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def label(name: str) -> str:
    return f"`{name}`" if name != NO_ROLES else name.replace("lee2012", "`lee2012`")


def percent(*shares: float, digits: int = 1) -> str:
    return " / ".join(f"{100 * share:.{digits}f}" for share in shares)


def gain(share: float, over: float) -> str:
    """The difference of two figures as they are printed."""
    return f"{100 * (round(share, 3) - round(over, 3)):+z.1f}"


def cybulska_table(results: dict) -> str:
    rows = []
    for name, paper in CYBULSKA.items():
        own = results[name]["ecbplus"]["events"]
        muc, b3, blanc = (percent(*own[metric], digits=0) for metric in ("muc", "b3", "blanc"))
        ceaf, conll = percent(own["ceaf_m"][2], digits=0), f"**{percent(own['conll'])}**"
        rows += [[label(name), "jcoref", muc, b3, ceaf, blanc, conll], ["", "paper", *paper]]
    return table("System,By,MUC,B3,CEAF-m F1,BLANC,CoNLL F1", rows)


def lee_cells(own: dict) -> list[str]:
    cells = [percent(*own[metric]) for metric in ("muc", "b3", "ceaf_e", "blanc")]
    return [*cells, f"**{percent(own['conll'])}**"]


def lee_table(results: dict) -> str:
    rows = []
    for name, paper in LEE.items():
        for kind in KINDS:
            rows.append([label(name), kind, "jcoref", *lee_cells(results[name]["ecbplus"][kind])])
            if paper:
                cells = [cell.replace(" ", " / ") for cell in paper[kind].split(", ")]
                rows.append(["", "", "paper", *cells])
    return table("System,Scored on,By,MUC,B3,CEAF-e,BLANC,CoNLL F1", rows)


def gains_table(results: dict) -> str:
    def printed(name: str, kind: str) -> float:
        return float(LEE[name][kind].split()[-1])

    rows, lee = [], results["lee2012"]
    for name in ("lemma", "lemma-roles", NO_ROLES):
        cells = []
        for kind in KINDS:
            own = gain(lee["ecbplus"][kind]["conll"], results[name]["ecbplus"][kind]["conll"])
            paper = f" ({printed('lee2012', kind) - printed(name, kind):+.1f})" if LEE[name] else ""
            cells.append(own + paper)
        rows.append([label(name), *cells])
    return table("`lee2012` minus,Entities,Events,Both", rows)


def ecb_table(results: dict) -> str:
    rows = [[label(name), *lee_cells(results[name]["ecb1"]["events"])] for name in LEE]
    return table("System,MUC,B3,CEAF-e,BLANC,CoNLL F1", rows)


def times_table(results: dict) -> str:
    rows = []
    for name, result in results.items():
        minutes = (result["training"], result["scoring"], result["training"] + result["scoring"])
        rows.append([label(name), *(f"{part:.1f}" for part in minutes)])
    return table("System,Training,Scoring,Both", rows)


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
        f"give {found.same_level:.0%} of them\nthe same level of the eight, and "
        f"{found.within_one_level:.0%} levels at most one apart."
    )


def grain_questions(folder: Path) -> str:
    asked = [node.feature for node in load_tree(folder).questions()]
    return f"{sum(feature in FEATURE_SETS['G'] for feature in asked)} of its {len(asked)}"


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
        grain_questions=grain_questions(work / "cybulska2015-lg"),
        precision_gain=gain(with_grain, without),
        precision_l=percent(without),
        precision_lg=percent(with_grain),
        coverage=coverage_table(corpora),
        durations=durations_sentence(corpora),
        lee=lee_table(results),
        gains=gains_table(results),
        ecb=ecb_table(results),
        weights=table("Kind,Feature,Variant,Weight", strongest),
        times=times_table(results),
        machine=platform.machine(),
    )
    (HERE.parent / "docs" / "papers.md").write_text(page, encoding="utf-8")
