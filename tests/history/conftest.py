import pytest

from tests.archive import SAMPLE, load


@pytest.fixture(scope="session")
def _resolved_sample(new_database):
    with new_database() as database:
        load(database, SAMPLE)
        yield database


@pytest.fixture
def archive(new_database, _resolved_sample):
    """The sample news, resolved in run 1."""
    with new_database(template=_resolved_sample) as database:
        yield database
