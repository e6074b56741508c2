import pytest
from sqlalchemy import text


@pytest.fixture
def query():
    """The rows of a statement, as tuples, committed."""

    def run(database, statement, **parameters):
        with database.begin() as connection:
            result = connection.execute(text(statement), parameters)
            return [tuple(row) for row in result] if result.returns_rows else None

    return run
