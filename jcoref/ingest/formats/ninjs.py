"""IPTC's ninjs. Version 1 has plain fields; 2 and 3 have lists of headlines and bodies."""

from typing import Any

from jcoref.ingest.records import InputError


def flatten_ninjs(item: dict[str, Any]) -> dict[str, Any]:
    """Give a ninjs item plain fields. Any other object stays as it is."""
    if "uri" not in item:
        return item
    check_status(item.get("pubstatus") or item.get("pubStatus"))
    item = dict(item)
    for plural, field in (
        ("headlines", "headline"),
        ("bodies", "body_text"),
        ("descriptions", "description_text"),
    ):
        choices = item.get(plural)
        if isinstance(choices, list) and choices and all(isinstance(c, dict) for c in choices):
            best = min(choices, key=lambda choice: (_is_html(choice), choice.get("role") != "main"))
            item["body_html" if plural == "bodies" and _is_html(best) else field] = best.get(
                "value"
            )
            del item[plural]
    if item.get("body_text"):  # The same again, as markup.
        item.pop("body_html", None)
        item.pop("body_xhtml", None)
    if str(item["uri"]).startswith(("http://", "https://")):
        item.setdefault("url", item["uri"])
    return item


def check_status(status: object) -> None:
    """Refuse an item that IPTC's publishing status says must not be used."""
    if status in ("canceled", "withheld"):
        raise InputError(f"is {status} by its publisher: if it is stored, use `jcoref retract`")


def _is_html(choice: dict[str, Any]) -> bool:
    return "ml" in str(choice.get("contentType") or choice.get("contenttype") or "")
