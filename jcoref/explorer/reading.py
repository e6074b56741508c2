"""The pages that show stories, articles, events and entities."""

import datetime
from functools import partial
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from jcoref.errors import NotFoundError
from jcoref.explorer import highlighting
from jcoref.explorer.requests import Page, database, filters, page_number, paged
from jcoref.jobs import listings, reading, trail

pages = Blueprint("reading", __name__)

_ARTICLES_A_PAGE = 15
_CHARACTERS_A_PAGE = 12_000


@pages.get("/")
def home() -> ResponseReturnValue:
    overview = reading.overview(database())
    latest = overview["latest_day"]
    since = latest and latest - datetime.timedelta(days=6)
    stories = listings.stories(database(), since=since, limit=8)
    if len(stories) < 5:
        since, stories = None, listings.stories(database(), limit=8)
    events = listings.events(database(), since=since, until=since and latest, limit=8)
    return render_template("home.html", **overview, since=since, stories=stories, events=events)


@pages.get("/search")
def search() -> ResponseReturnValue:
    text = request.args.get("text", "").strip()
    if not text:
        return redirect(url_for(".home"))
    return render_template(
        "search.html",
        text=text,
        entities=paged(partial(listings.entities, database(), text=text), 6),
        events=paged(partial(listings.events, database(), text=text), 12),
        stories=paged(partial(listings.stories, database(), text=text), 5),
    )


@pages.get("/<any(stories, events, entities):name>")
def listing(name: str) -> ResponseReturnValue:
    try:
        page = paged(partial(getattr(listings, name), database(), **filters()), 40)
    except NotFoundError as error:
        return render_template("listing.html", name=name, page=Page([], False), problem=error)
    return render_template("listing.html", name=name, page=page)


@pages.get("/stories/<id:story_id>")
def story(story_id: int) -> ResponseReturnValue:
    offset = (page_number("articles") - 1) * _ARTICLES_A_PAGE
    found = reading.story(database(), story_id, limit=_ARTICLES_A_PAGE, offset=offset)
    if found["story_id"] != story_id:
        return redirect(url_for(".story", story_id=found["story_id"]))
    events = partial(listings.events, database(), story=story_id)
    if "all" in request.args:
        page = paged(partial(events, everything=True, order="oldest"), 40)
    else:
        page = Page(reading.in_order(events(limit=20) or events(limit=20, everything=True)), False)
    return render_template(
        "story.html",
        story=found,
        page=page._replace(rows=reading.with_casts(database(), page.rows)),
        articles=_some_articles(found, found["articles"], offset, "articles"),
    )


@pages.get("/articles/<id:document_id>")
def article(document_id: int) -> ResponseReturnValue:
    found = reading.article(database(), document_id, page=page_number(), size=_CHARACTERS_A_PAGE)
    text, mentions = found["text"], found["mentions"]
    lines = highlighting.paragraphs(text, mentions, found["start"], found["end"])
    titled = lines and "".join(it.text for it in lines[0]).strip() == found["title"]
    leading = {kind: highlighting.leading_clusters(mentions, kind) for kind in ("event", "entity")}
    return render_template(
        "article.html",
        article=found,
        headline=lines[0] if titled else None,
        page=Page(lines[1:] if titled else lines, found["end"] < len(text)),
        leading=leading,
        colours={it["cluster_id"]: it["colour"] for own in leading.values() for it in own},
    )


@pages.get("/clusters/<id:cluster_id>")
def cluster(cluster_id: int) -> ResponseReturnValue:
    offset = (page_number() - 1) * _ARTICLES_A_PAGE
    found = reading.show(database(), cluster_id, limit=_ARTICLES_A_PAGE, offset=offset)
    if found["cluster_id"] != cluster_id:
        # Not permanent: a rollback gives the ID back.
        return redirect(url_for(".cluster", cluster_id=found["cluster_id"]))
    if found["kind"] == "event":
        stories = listings.stories(database(), story=found["story_id"]) if found["story_id"] else []
    else:
        stories = listings.stories(database(), entity=cluster_id, limit=5)
    return render_template(
        "cluster.html",
        cluster=found,
        page=_some_articles(found, list(reading.passages(found["mentions"])), offset, "page"),
        neighbours=reading.neighbours(database(), found),
        stories=stories,
        tree=paged(partial(trail.merges, database(), cluster_id), 12, "merges"),
    )


def _some_articles(whole: dict[str, Any], rows: list[Any], offset: int, key: str) -> Page:
    return Page(rows, offset + _ARTICLES_A_PAGE < whole["article_count"], key)
