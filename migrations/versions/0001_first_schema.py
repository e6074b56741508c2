"""The first schema."""

from alembic import op

from jcoref.db.queries import shipped_folder
from jcoref.db.schema import run_script
from jcoref.db.tables import metadata

revision = "0001"
down_revision = None


def upgrade() -> None:
    metadata.create_all(op.get_bind(), checkfirst=False)
    for file in sorted((shipped_folder("sql") / "views").glob("*.sql")):
        run_script(op.get_bind(), file.read_text(encoding="utf-8"))
