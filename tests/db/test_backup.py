import json
import stat
from zipfile import ZipFile

import pytest

from jcoref.db.backup import MANIFEST
from jcoref.db.runs import start_run
from jcoref.db.tables import metadata
from jcoref.jobs.ingest import ingest


def contents(database, query):
    return {
        name: query(database, f"SELECT CAST(row AS text) FROM {name} AS row ORDER BY 1")
        for name in metadata.tables
    }


def add(database, folder, text):
    (folder / "news.jsonl").write_text(json.dumps({"text": text}) + "\nnot JSON\n")
    ingest(database, [folder / "news.jsonl"])


@pytest.fixture
def saved(database, cli, tmp_path):
    add(database, tmp_path, "A fire closed the café on Monday,\tand the \\N road with it.")
    result = cli("db", "backup", tmp_path / "saved", "--format", "json")
    assert result.json()["documents"] == 1
    return tmp_path / "saved"


def test_a_backup_restores_into_an_empty_database(database, saved, new_database, cli_for, query):
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    with new_database("template0") as empty:
        assert cli_for(empty)("db", "restore", saved).exit_code == 0
        assert contents(empty, query) == contents(database, query)
        keys = "SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint ORDER BY 1, 2"
        assert query(empty, keys) == query(database, keys)
        with start_run(empty, "run") as run:
            assert run.run_id == 2


def test_nothing_is_overwritten_unasked(database, saved, cli, query, tmp_path):
    then = contents(database, query)
    add(database, tmp_path, "The council met on Tuesday and voted to open the road again.")
    query(database, "CREATE VIEW public.mine AS SELECT run_id FROM run_history")
    now = contents(database, query)
    for command in ("backup", "restore"):
        result = cli("db", command, saved)
        assert (result.exit_code, "--replace" in result.stderr) == (1, True)
    assert contents(database, query) == now

    assert cli("db", "restore", saved, "--replace").exit_code == 0
    assert contents(database, query) == then
    assert query(database, "SELECT * FROM public.mine") == [(1,)]
    with start_run(database, "run") as run:
        assert run.run_id == 3  # An ID that was once seen is not given out again.


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-100])


def flip_a_byte(path):
    with ZipFile(path) as archive:
        member = archive.getinfo("documents")
    data = bytearray(path.read_bytes())
    data[member.header_offset + 60 + member.compress_size // 2] ^= 0xFF
    path.write_bytes(data)


def from_the_future(path):
    with ZipFile(path) as archive:
        manifest = json.loads(archive.read(MANIFEST)) | {"revision": "9999"}
    with ZipFile(path, "w") as archive:
        archive.writestr(MANIFEST, json.dumps(manifest))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [(cut_short, "not a whole backup"), (flip_a_byte, "damaged"), (from_the_future, "newer")],
)
def test_a_bad_backup_changes_nothing(database, saved, cli, query, tmp_path, spoil, message):
    add(database, tmp_path, "The council met on Tuesday and voted to open the road again.")
    before = contents(database, query)
    spoil(saved)
    result = cli("db", "restore", saved, "--replace")
    assert (result.exit_code, message in result.stderr) == (1, True)
    assert contents(database, query) == before


def test_a_backup_may_overlap_a_run_and_a_restore_may_not(database, saved, cli):
    with start_run(database, "run"):
        assert cli("db", "backup", saved, "--replace").exit_code == 0
        result = cli("db", "restore", saved, "--replace", "--wait", "0")
    assert (result.exit_code, "still changing" in result.stderr) == (1, True)
