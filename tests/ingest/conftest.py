import pytest

from jcoref.ingest.records import ReadOptions
from jcoref.ingest.sources import read_paths


@pytest.fixture
def read(tmp_path):
    """Save a file and read it."""

    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_paths([path], options=ReadOptions(**options)))

    return read
