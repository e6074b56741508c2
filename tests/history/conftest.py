import pytest


@pytest.fixture
def archive(new_database, resolved_sample):
    """The sample news, resolved in run 1."""
    with new_database(template=resolved_sample) as database:
        yield database
