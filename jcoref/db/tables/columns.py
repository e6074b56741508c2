"""The schema's metadata, and the kinds of column that many tables have."""

from typing import Any

from sqlalchemy import BigInteger, CheckConstraint, Column, ForeignKey, Identity, MetaData, Text

SCHEMA = "jcoref"

metadata = MetaData(
    schema=SCHEMA,
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "fk": "%(table_name)s_%(column_0_name)s_fkey",
        "uq": "%(table_name)s_%(column_0_N_name)s_key",
        "ix": "%(table_name)s_%(column_0_N_name)s_idx",
        "ck": "%(table_name)s_%(constraint_name)s_check",
    },
)


def identity(name: str) -> Column[int]:
    """A primary key that the database counts up."""
    return Column(name, BigInteger, Identity(), primary_key=True)


def reference(name: str, target: str, *, nullable: bool = False, **options: Any) -> Column[int]:
    """An ID of a row in another table; `target` is `table.column`."""
    key = ForeignKey(f"{SCHEMA}.{target}", ondelete=options.pop("ondelete", None))
    return Column(name, BigInteger, key, nullable=nullable, **options)


def run_reference(name: str, *, nullable: bool = False) -> Column[int]:
    """The run that did something to this row."""
    return reference(name, "runs.run_id", nullable=nullable)


def one_of(name: str, *values: str) -> CheckConstraint:
    """Hold a coded column to its values."""
    listed = ", ".join(f"'{value}'" for value in values)
    return CheckConstraint(f"{name} IN ({listed})", name=name)


def required_text(name: str, **options: Any) -> Column[str]:
    """Text that is never NULL."""
    return Column(name, Text, nullable=False, **options)
