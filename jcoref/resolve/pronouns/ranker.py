"""A small network that scores a pronoun's candidates against each other and against "none"."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from jcoref.errors import JcorefError
from jcoref.resolve.pronouns.agreement import FAMILIES
from jcoref.resolve.pronouns.features import CANDIDATE_FEATURES, PRONOUN_FEATURES, Choice
from jcoref.resolve.sieves.phrases import Phrase

Floats: TypeAlias = NDArray[np.float64]

WEIGHTS = Path(__file__).with_name("weights.json")
FEATURES = ["none", "candidate", *PRONOUN_FEATURES, *CANDIDATE_FEATURES]

# How likely the best candidate must be. The runner-up for "he" is often the same man, described
# in other words.
_BARS = {"he": 0.65, "she": 0.65, "they": 0.75, "it": 0.8}


def rows_of(choice: Choice) -> Floats:
    """The network's input: a row for "none", and then one for each candidate."""
    rows = np.zeros((len(choice.features) + 1, len(FEATURES)))
    rows[0, 0] = rows[1:, 1] = 1
    rows[:, 2 : -len(CANDIDATE_FEATURES)] = choice.own_features
    rows[1:, -len(CANDIDATE_FEATURES) :] = choice.features
    return rows


@dataclass(frozen=True, slots=True)
class Ranker:
    hidden: Floats  # A row for each feature.
    output: Floats

    def probabilities(self, choice: Choice) -> Floats:
        """Of "none", and then of each candidate."""
        scores = np.maximum(rows_of(choice) @ self.hidden, 0) @ self.output
        odds: Floats = np.exp(scores - scores.max())
        return odds / odds.sum()

    def choose(self, choice: Choice) -> Phrase | None:
        likelihoods = self.probabilities(choice)[1:]
        best = int(likelihoods.argmax())
        bar = _BARS[FAMILIES[choice.pronoun.mention.head]]
        return choice.antecedents[best] if likelihoods[best] >= bar else None

    def save(self, path: Path = WEIGHTS) -> None:
        rows = dict(zip(FEATURES, self.hidden, strict=True)) | {"output": self.output}
        lines = [f'"{name}": {row.round(3).tolist()}' for name, row in rows.items()]
        path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


@cache
def load_ranker(path: Path = WEIGHTS) -> Ranker:
    rows = json.loads(path.read_text(encoding="utf-8"))
    output = rows.pop("output")
    if list(rows) != FEATURES:
        raise JcorefError(
            f"{path}: was fitted on other features. Run `python -m jcoref.training.pronouns`."
        )
    return Ranker(np.array(list(rows.values())), np.array(output))
