"""The pages that explain merges and runs, and the forms that correct them."""

from functools import partial

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from jcoref.explorer.requests import database, number, paged, required_number
from jcoref.history.outcome import Correction
from jcoref.jobs import audit, corrections, trail

pages = Blueprint("auditing", __name__)

# Each correction, with the form fields that hold its IDs.
_CORRECTIONS = {
    "rollback_merge": ("merge",),
    "rollback_run": ("run",),
    "link": ("one", "other"),
    "separate": ("one", "other"),
}
_ACTION = f"<any({', '.join(_CORRECTIONS)}):action>"


@pages.get("/merges/<id:merge_id>")
def merge(merge_id: int) -> ResponseReturnValue:
    return render_template("merge.html", merge=audit.explain_merge(database(), merge_id))


@pages.get("/why")
def why() -> ResponseReturnValue:
    one, other = number("one"), number("other")
    explanation = audit.why(database(), one, other) if one and other else None
    return render_template("why.html", explanation=explanation)


@pages.get("/review")
def review() -> ResponseReturnValue:
    def fetch(limit: int, offset: int) -> list[dict[str, object]]:
        return audit.review(database(), story=number("story"), limit=offset + limit)[offset:]

    return render_template("review.html", page=paged(fetch, 15), done=number("done"))


@pages.get("/runs")
def runs() -> ResponseReturnValue:
    return render_template("runs.html", page=paged(partial(audit.history, database()), 40))


@pages.get("/runs/<id:run_id>")
def run(run_id: int) -> ResponseReturnValue:
    return render_template(
        "run.html",
        run=trail.run_summary(database(), run_id),
        page=paged(partial(trail.run_changes, database(), run_id), 40),
    )


@pages.post(f"/preview/{_ACTION}")
def preview(action: str) -> ResponseReturnValue:
    ids = {field: required_number(field) for field in _CORRECTIONS[action]}
    outcome = _correct(action, dry_run=True)
    merge = audit.explain_merge(database(), ids["merge"]) if "merge" in ids else None
    return render_template("preview.html", action=action, ids=ids, outcome=outcome, merge=merge)


@pages.post(f"/apply/{_ACTION}")
def apply(action: str) -> ResponseReturnValue:
    run_id = _correct(action, dry_run=False).run_id
    if "review" in request.form:
        place = {name: number(name) for name in ("story", "page", "at")}
        return redirect(url_for(".review", done=run_id, **place), 303)  # type: ignore[arg-type]
    return redirect(url_for(".run", run_id=run_id), 303)


def _correct(action: str, *, dry_run: bool) -> Correction:
    ids = map(required_number, _CORRECTIONS[action])
    reason = request.form.get("reason", "").replace("\0", "").strip() or None
    return getattr(corrections, action)(database(), *ids, reason=reason, dry_run=dry_run)
