"""Everything that first use would download or create, done ahead of time."""

from dataclasses import dataclass
from pathlib import Path

from jcoref.analysis.parser import SPACY_MODEL
from jcoref.db.database import Database
from jcoref.db.programs import program
from jcoref.db.urls import without_password
from jcoref.downloads import spacy_model


@dataclass(frozen=True)
class Installation:
    """Where the parts are."""

    database: str
    postgres: Path
    parser: Path


def setup(database: Database) -> Installation:
    """Make all downloads. After this, nothing but feeds needs the network."""
    # Also beside a server of the user's own: `demo`, `train` and `evaluate` start a throw-away one.
    postgres = program("postgres").parent
    return Installation(without_password(database.url), postgres, spacy_model(SPACY_MODEL))
