"""The review page, on a store and on a saved run."""

import json
import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from shopwalker.service.conversations import Conversations
from shopwalker.service.settings import ServiceSettings
from shopwalker.service.store import open_store

MARKUP = "<b id=injected>bold</b>"


@pytest.fixture(scope="module")
def reviewed(demo, launch, tmp_path_factory):
    """A service whose store holds 593 conversations, the earliest three of them remarkable."""
    place = str(tmp_path_factory.mktemp("review") / "store")
    conversations = Conversations(demo, open_store(place), ServiceSettings())
    for shopper, texts in [
        ("ann", ["a wool scarf", "?!"]),
        (None, ["?!"]),
        ("bo", ["boots", "black"]),
        (None, ["hats"]),
    ]:
        id = conversations.start(shopper=shopper)
        for text in texts:
            conversations.say(id, text)
    with closing(sqlite3.connect(place)) as db, db:  # in one transaction, as the store syncs each append
        [(last, expires)] = db.execute("SELECT id, expires FROM logs WHERE key = ?", [id])
        for copy in range(589):
            row = db.execute(
                "INSERT INTO logs VALUES (NULL, 'conversation', ?, 2, ?)", [f"copy{copy}", expires + copy]
            )
            db.execute(
                "INSERT INTO entries SELECT ?, position, entry FROM entries WHERE log = ?",
                [row.lastrowid, last],
            )
    return launch("serve", "--store", place)


@pytest.fixture
def review(page, reviewed, operator):
    page.goto(f"{reviewed.url}/review#token={operator['Authorization'].split()[1]}")
    expect(page.locator("#count")).to_have_text("1\N{EN DASH}50 of 593")
    return page


def test_a_finding_is_counted_and_leads_to_its_turn_by_a_link_that_outlasts_a_reload(review):
    finding = review.locator(".box", has_text="Messages not understood").locator("li")
    expect(finding.locator("b")).to_have_text("2")
    finding.get_by_role("link").click()
    review.get_by_role("link", name="Next").click()
    review.reload()
    expect(review.locator("#sessions li")).to_have_count(2)
    expect(review.locator("#view")).to_contain_text("This message was not understood.")
    review.keyboard.press("ArrowLeft")
    expect(review.locator("#view")).to_contain_text("material “wool” absent → ")
    expect(review.locator("#view .afresh").first).to_contain_text("worked out afresh")
    expect(review.locator("#view .legend")).to_contain_text("popularity")


def test_the_list_is_paged_filtered_and_sorted(review):
    lines = review.locator("#sessions li")
    review.get_by_role("button", name="Next page").click()
    expect(review.locator("#count")).to_have_text("51\N{EN DASH}100 of 593")
    review.get_by_label("Sort").select_option("Earliest first")
    expect(lines.first).to_contain_text("a wool scarf")
    review.get_by_label("Shopper", exact=True).fill("bo")
    expect(lines).to_have_text([re.compile("boots")])
    review.locator("[name=from]").fill("2001-01-01")
    expect(lines).to_have_count(1)
    review.locator("[name=to]").fill("2001-01-02")
    expect(lines).to_have_count(0)


def test_the_keyboard_goes_from_the_list_straight_to_the_details(review):
    review.locator("#sessions a").first.press("ArrowDown")
    review.keyboard.press("Enter")
    expect(review.locator("#view")).to_be_focused()
    expect(review.locator("#sessions a").nth(1)).to_have_attribute("aria-current", "true")
    expect(review.locator("#sessions a[tabindex='0']")).to_have_count(1)


def test_a_conversation_leaves_the_screen_when_another_fails_to_load(review):
    review.locator("#sessions a").first.click()
    expect(review.locator("#view .shopper")).to_have_text("hats")
    review.route("**/review?explain=false", lambda route: route.abort())
    review.locator("#sessions a").nth(1).click()
    expect(review.locator("#view")).to_contain_text("The server did not answer.")
    expect(review.locator("#view .shopper")).to_have_count(0)


def test_the_page_asks_for_the_token(page, reviewed, operator):
    page.goto(f"{reviewed.url}/review#session=copy3")
    for token, shown in [("wrong", "#notice"), (operator["Authorization"].split()[1], "#view .shopper")]:
        page.get_by_label("token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator(shown)).to_be_visible()


def test_shopper_and_catalog_text_stays_text_on_both_pages(page, launch, say, tmp_path):
    catalog = tmp_path / "catalog.jsonl"
    catalog.write_text(json.dumps({"parent_asin": "a", "title": f"Boots {MARKUP}", "categories": ["Boots"]}))
    page.goto(launch("serve", "--catalog", catalog, "--store", tmp_path / "store").url)
    say(page, f"boots {MARKUP}")
    expect(page.locator("#log .shopper")).to_contain_text(MARKUP)
    expect(page.locator(".card")).to_contain_text(MARKUP)
    expect(page.locator("#injected")).to_have_count(0)
    page.goto(launch("replay", tmp_path / "store", "--no-browser").url)
    page.locator("#sessions a").click()
    expect(page.locator("#view .shopper")).to_contain_text(MARKUP)
    expect(page.locator("#view table")).to_contain_text(MARKUP)
    expect(page.locator("#view .notice")).to_contain_text("--catalog")
    expect(page.locator("#injected")).to_have_count(0)


def test_replay_opens_a_saved_run(page, launch, shopwalker, tmp_path):
    file = tmp_path / "run.json"
    assert shopwalker("evaluate", "--count", 6, "--out", file).returncode == 0
    run = json.loads(file.read_text())
    ours = run["agents"][0]
    last = ours["sessions"][-1]
    last.update(score=0, hit_turn=None, rank=None)
    explain = last["turns"][0]["explain"]
    explain["products"] = [explain["target"]]
    explain["target"]["rank"] = 42
    file.write_text(json.dumps(run))
    page.goto(launch("replay", file, "--no-browser").url)
    expect(page.locator("tbody tr").first).to_contain_text(f"{ours['overall']['score']:.3f}")
    expect(page.locator("#view .plot")).to_have_count(2)
    page.get_by_label("Misses").check()
    expect(page.locator("#sessions li")).to_have_count(sum(not s["score"] for s in ours["sessions"]))
    page.locator("#sessions a").last.click()
    expect(page.locator("#standing")).to_contain_text(
        "in place 1. By score alone it ranks 42. They differ because"
    )
    expect(page.locator("#view .afresh")).to_have_count(0)
