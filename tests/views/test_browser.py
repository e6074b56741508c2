"""The explorer in headless Chromium."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.queries import hardest_subjects, pages
from jcoref.explorer.server import serve
from jcoref.jobs.sql import sql
from tests.archive import column, together

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@contextmanager
def exploring(browser, database, **options):
    """A tab on the explorer. It must ask no other server for anything, and log no error."""
    with (
        serve(database) as explorer,
        browser.new_context(base_url=explorer.url, **options) as window,
    ):
        page, faults = window.new_page(), []
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda it: it.url.startswith(explorer.url) or faults.append(it.url))
        yield page
    assert faults == []


def test_search_open_an_event_roll_a_merge_back_and_see_the_split(browser, own_news, ids):
    with exploring(browser, own_news) as page:
        page.goto("/")
        page.keyboard.press("/")
        page.keyboard.type("Vessary arrested\n")
        page.locator(f"a[href='/clusters/{ids['arrest']}']").click()
        expect(page.locator("h1")).to_contain_text("arrest", ignore_case=True)
        expect(page.locator(".reports")).to_contain_text("Northmere Public Radio")
        marks = page.locator(".reports mark").count()

        latest = page.locator(".tree details[open]")
        merge_id = latest.locator("[name=merge]").input_value()
        [merge] = sql(own_news, f"SELECT * FROM merge_history WHERE merge_id = {merge_id}")
        ends = merge["left_mention_id"], merge["right_mention_id"]
        expect(latest.locator(".contributions rect.for").first).to_be_visible()
        latest.get_by_role("button", name="Roll back").click()
        expect(page.locator(".changes")).to_contain_text("split")
        assert together(own_news, *ends)

        page.get_by_label("Reason").fill("Two different arrests")
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_contain_text("Rollback merge")
        expect(page.locator(".heading")).to_contain_text("Two different arrests")
        assert not together(own_news, *ends)
        page.locator(f".changes a[href='/clusters/{ids['arrest']}']").click()
        expect(page.locator(".reports")).to_be_visible()
        assert 0 < page.locator(".reports mark").count() < marks
        page.goto(f"/why?one={ends[0]}&other={ends[1]}")
        expect(page.locator("h1")).to_have_text("Why they are apart")


def test_the_review_queue_by_keyboard(browser, own_news):
    def focused_pair():
        expect(page.locator(".queue > li:focus")).to_have_count(1)
        fields = page.locator(".queue > li:focus form").first
        return [int(fields.locator(f"[name={it}]").input_value()) for it in ("one", "other")]

    with exploring(browser, own_news) as page:
        page.goto("/review")
        first = focused_pair()
        page.keyboard.press("j")
        second = focused_pair()
        page.keyboard.press("k")
        assert focused_pair() == first != second
        page.keyboard.press("n")
        expect(page.get_by_role("status")).to_contain_text("Recorded")
        following = focused_pair()
        assert following != first and not together(own_news, *first)
        with page.expect_navigation():
            page.keyboard.press("y")
        assert together(own_news, *following)
    verdicts = column(own_news, "SELECT verdict FROM judgement_history ORDER BY judgement_id")
    assert verdicts == ["different", "same"]


def test_a_story_leads_to_an_article_and_a_mention_to_its_cluster(browser, news, ids):
    with exploring(browser, news) as page:
        page.goto(f"/stories/{ids['story']}")
        arrest = page.locator(".timeline > li", has=page.locator(f"[href$='/{ids['arrest']}']"))
        expect(arrest.locator(".cast")).to_contain_text("Conrad Vessary")
        arrest.get_by_role("link", name="Meridian Wire").click()
        expect(page.locator(".mention.lit").first).to_contain_text("arrest")
        page.locator(".text .mention", has_text="Conrad Vessary").first.press("Enter")
        expect(page.locator("h1")).to_have_text("Conrad Vessary")


def test_an_articles_text_stays_text(browser, news, ids):
    # Without the content security policy, which would hide a fault in the escaping.
    with exploring(browser, news, bypass_csp=True) as page:
        for path in (
            "/stories",
            "/search?text=quillfeather",
            f"/clusters/{ids['winner']}",
            f"/articles/{ids['awkward']}",
        ):
            page.goto(path)
            expect(page.locator("main")).to_contain_text("<img src=x")
            assert page.locator("main :is(img, script, b, [href^=javascript])").count() == 0
            assert page.title().endswith("jcoref")
        expect(page.locator(".text")).to_contain_text("<script>document.title=1</script>")


def test_every_page_fits_a_narrow_window(browser, news):
    with exploring(browser, news, viewport={"width": 340, "height": 640}) as page:
        widths = {}
        for path in pages(hardest_subjects(news)).values():
            page.goto(path)
            widths[path] = page.evaluate("document.documentElement.scrollWidth")
    assert {path: width for path, width in widths.items() if width > 340} == {}
