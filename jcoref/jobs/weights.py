"""A model's strongest weights, as Lee et al. 2012 list theirs in Table 5."""

from pathlib import Path
from typing import NamedTuple

from jcoref.errors import UsageError
from jcoref.resolve.model import load_model


class Weight(NamedTuple):
    """One weight of the cluster regressor. Entities have a `proper` and a `common` variant."""

    kind: str
    feature: str
    variant: str | None
    weight: float


def weights(model: str | Path = "default", *, top: int | None = 5) -> list[Weight]:
    """The highest weights for entities, then for events. `top=None` lists them all."""
    loaded = load_model(model)
    if not loaded.scorer:
        raise UsageError(f"The model '{loaded.name}' has no cluster regressor, so no weights.")
    found = [
        Weight("event", feature, None, weight)
        if group == "event"
        else Weight("entity", feature, group, weight)
        for group, regressor in loaded.scorer.items()
        for feature, weight in zip(regressor.features, regressor.weights, strict=True)
    ]
    found.sort(key=lambda one: -one.weight)
    return [w for kind in ("entity", "event") for w in [w for w in found if w.kind == kind][:top]]
