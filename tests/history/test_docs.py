"""The walk and the SQL in docs/corrections.md, run as they are written."""

import re
import shlex
from pathlib import Path

from jcoref.db.schema import run_script
from jcoref.jobs.corrections import rollback_merge
from jcoref.jobs.removal import retract
from tests.archive import clusters, pairs

PAGE = (Path(__file__).parents[2] / "docs" / "corrections.md").read_text(encoding="utf-8")

# The IDs of mentions and merges depend on the model. The first output that shows one defines it.
ID = r"\d{7}|(?<=merge )\d+|(?<=undone \()\d+"


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def shows(output, line, ids):
    """Whether the output has this line of the page, where ... stands for anything."""
    words, named = re.split(ID, " ".join(line.split())), re.findall(ID, line)
    numbers = [ids.get(name, r"\d+") for name in named]
    pattern = "".join(
        re.escape(part).replace(r"\.\.\.", ".+") + (f"({number})" if number else "")
        for part, number in zip(words, [*numbers, None], strict=True)
    )
    for printed in output.splitlines():
        if match := re.fullmatch(pattern, " ".join(printed.split())):
            ids.update(zip(named, match.groups(), strict=True))
            return True
    return False


def test_the_walk_finds_and_undoes_a_bad_merge(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("news.jsonl").write_text(blocks("json")[0], encoding="utf-8")
    steps, ids = "".join(blocks("console")).split("$ jcoref ")[1:], {}
    assert len(steps) > 5
    for command, *lines in map(str.splitlines, steps):
        words = shlex.split(re.sub(ID, lambda name: ids[name[0]], command))
        result = cli(*words, *["--workers", 1] * (words[0] in ("run", "resolve")))
        output = result.stdout + result.stderr
        assert result.exit_code == 0, output
        for line in filter(None, lines):
            assert shows(output, line, ids), f"jcoref {command} printed\n{output}\nand not\n{line}"


def test_the_recipe_keeps_a_table_in_step(archive):
    for change in (lambda: None, lambda: rollback_merge(archive, 1), lambda: retract(archive, 1)):
        change()
        with archive.begin() as connection:
            run_script(connection, *blocks("sql"))
            count = connection.exec_driver_sql("SELECT count(*) FROM public.my_mentions").scalar()
        assert pairs(archive, "SELECT * FROM public.my_mentions") == clusters(archive)
        assert count == len(clusters(archive))
