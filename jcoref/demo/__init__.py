"""Sample news for `jcoref demo`. Every person, firm, place, outlet and event in it is invented."""

from pathlib import Path

ARTICLES = Path(__file__).with_name("articles.jsonl")
