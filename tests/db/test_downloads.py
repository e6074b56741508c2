from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from jcoref import downloads
from jcoref.errors import JcorefError


def test_a_broken_download_is_begun_again_and_a_whole_one_is_kept(tmp_path, monkeypatch):
    attempts = []

    def install(spec, folder, dependencies):
        attempts.append(spec)
        folder.mkdir()
        (folder / f"attempt-{len(attempts)}").touch()
        if len(attempts) == 1:
            raise OSError("the network went")

    monkeypatch.setenv("JCOREF_CACHE", str(tmp_path))
    monkeypatch.setattr(downloads, "_install", install)
    with pytest.raises(JcorefError, match="Could not download sample=1: the network went"):
        downloads.conda_package("sample=1")
    with ThreadPoolExecutor(4) as pool:
        [folder] = set(pool.map(downloads.conda_package, ["sample=1"] * 4))
    assert len(attempts) == 2
    assert [file.name for file in folder.glob("attempt-*")] == ["attempt-2"]


def test_setup_says_where_the_parts_are(cli, database):
    found = cli("setup", "--format", "json").json()
    assert found["database"] == database.url
    assert (Path(found["postgres"]) / "initdb").is_file()
    assert (Path(found["parser"]) / "config.cfg").is_file()
