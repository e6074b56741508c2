"""The manual holds together, and its Python example runs."""

import re
from pathlib import Path

import pytest

from jcoref import api, settings
from tests.archive import sample, write

CHECKOUT = Path(__file__).parents[2]
README, PYTHON = CHECKOUT / "README.md", CHECKOUT / "docs" / "python.md"
PAGES = sorted(CHECKOUT.glob("docs/*.md"))


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings}


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES if f"(docs/{page.name})" not in README.read_text()] == []


def test_the_python_page_lists_every_function():
    listed = set(re.findall(r"`(\w+)", PYTHON.read_text()))
    assert {name for name in api.__all__ if name.islower()} <= listed


def test_the_python_example_runs(database, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(settings.DATABASE_URL, database.url)
    write(tmp_path / "articles.jsonl", sample("halvex"))
    exec(re.search(r"```python\n(.*?)```", PYTHON.read_text(), re.DOTALL)[1], {})
    printed = capsys.readouterr().out
    assert "3 articles resolved" in printed
    assert re.search(r"^[1-9]\d* clusters would change", printed, re.MULTILINE)
