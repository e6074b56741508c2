"""A model: the settings of the pipeline, and the weights that score merges.

A model is a folder. `model.json` holds what is here; the encoder and the affinity model keep
their own files beside it.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeAlias

from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.errors import JcorefError, UsageError
from jcoref.resolve.feature_names import FEATURES

SHIPPED = Path(__file__).resolve().parent.parent / "models"
SEEN_FILE = "trained_on.txt"  # It changes no result, so it is no part of the fingerprint.
MERGE_BAR = 0.5  # Above this, more than half of a merge's new links are expected to be right.

Group: TypeAlias = Literal["event", "proper", "common"]
GROUPS: tuple[Group, ...] = ("event", "proper", "common")
"""Lee's three kinds of cluster pair, each with its own weights."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Which way each stage works. The papers' systems are other values of these."""

    __pydantic_config__: ClassVar = {"extra": "forbid"}

    mentions: Literal["typed", "untyped"] = "typed"
    encoder: bool = True
    stories: Literal["nearest", "em", "none"] = "nearest"
    sieves: Literal["document", "story", "none"] = "document"
    baseline: Literal["lemma", "lemma-roles", "none"] = "none"
    candidates: Literal["nearest", "all", "templates", "none"] = "nearest"
    # Many merges a round; the one best merge a round; every candidate over the bar; nothing.
    merging: Literal["rounds", "best", "closure", "none"] = "rounds"
    pronouns: bool = True
    links: bool = True
    max_story_mentions: int | None = None

    @property
    def from_papers(self) -> bool:
        """Whether this is a paper's system: it compares whole stories, and takes no shortcut."""
        return self.candidates != "nearest"


@dataclass(frozen=True)
class Regressor:
    """A linear score: the bias, plus each named feature's value times its weight."""

    bias: float
    features: tuple[str, ...]
    weights: tuple[float, ...]

    def __post_init__(self) -> None:
        if len(self.features) != len(self.weights):
            raise ValueError("there must be one weight for each feature")
        if unknown := sorted(set(self.features) - set(FEATURES)):
            raise ValueError(f"this jcoref has no feature {', '.join(unknown)}")


Scorer: TypeAlias = Mapping[Group, Regressor]


@dataclass(frozen=True)
class Rules:
    """All that the rounds need of a model. It is kept in the database too."""

    settings: Settings
    scorer: dict[Group, Regressor]
    model_id: int | None = None

    def __post_init__(self) -> None:
        if self.settings.merging in ("rounds", "best") and set(self.scorer) != set(GROUPS):
            raise ValueError(f"the scorer needs weights for {', '.join(GROUPS)}")

    def as_json(self) -> dict[str, Any]:
        scorer = {group: asdict(regressor) for group, regressor in self.scorer.items()}
        return {"settings": asdict(self.settings), "scorer": scorer}


@dataclass(frozen=True)
class Model:
    """A model folder, as it was when it was loaded."""

    name: str
    folder: Path
    fingerprint: str
    settings: Settings
    scorer: dict[Group, Regressor]


def load_model(name_or_folder: str | Path = "default") -> Model:
    """Load a shipped model by its name, or any model by its folder."""
    from pydantic import TypeAdapter, ValidationError  # Slow, and corrections do not need it.

    shipped = sorted(path.parent.name for path in SHIPPED.glob("*/model.json"))
    folder = SHIPPED / name_or_folder if name_or_folder in shipped else Path(name_or_folder)
    path = folder / "model.json"
    if not path.is_file():
        raise UsageError(
            f"There is no model '{name_or_folder}'. Name one of {', '.join(shipped)}, "
            "or a folder made by `jcoref train`."
        )
    try:
        rules = TypeAdapter(Rules).validate_json(path.read_bytes())
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "top level"
        raise JcorefError(
            f"{path} does not match this version of jcoref ({place}: {first['msg']}). "
            "Train the model again."
        ) from None
    digest = hashlib.sha256()
    for file in sorted(filter(Path.is_file, set(folder.iterdir()) - {folder / SEEN_FILE})):
        digest.update(file.read_bytes())
    folder = folder.resolve()
    return Model(folder.name, folder, digest.hexdigest()[:16], rules.settings, rules.scorer)


def save_model(folder: Path, settings: Settings, scorer: Scorer) -> None:
    """Write a folder's `model.json`."""
    folder.mkdir(parents=True, exist_ok=True)
    content = json.dumps(Rules(settings, dict(scorer)).as_json(), indent=1)
    (folder / "model.json").write_text(content + "\n", encoding="utf-8")


def register_model(connection: Connection, model: Model) -> Rules:
    """Keep a model's rules in the database, once, so that they outlive its folder."""
    parts = Rules(model.settings, model.scorer).as_json()
    row = {key: json.dumps(value) for key, value in parts.items()}
    row |= {"name": model.name, "fingerprint": model.fingerprint}
    model_id = connection.execute(load_queries("models")["register"], row).scalar_one()
    return Rules(model.settings, model.scorer, model_id)


def stored_rules(connection: Connection, model_id: int) -> Rules:
    """The rules of a model that ran here once."""
    row = connection.execute(load_queries("models")["rules"], {"model_id": model_id}).one()
    scorer = {
        group: Regressor(part["bias"], tuple(part["features"]), tuple(part["weights"]))
        for group, part in row.scorer.items()
    }
    return Rules(Settings(**row.settings), scorer, model_id)
