"""Both pages in headless Chromium. Any script error, or request that would leave loopback, fails a test."""

import functools
import http.server
import json
import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

MARKUP = "<b id=injected>bold</b>"
REQUEST = "black boots, no leather, under $80"
expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    flags = [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
    ]
    flags += ["--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def page(browser):
    faults = []
    with browser.new_context(viewport={"width": 1360, "height": 800}, locale="en-US") as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda r: r.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(r.url))
        yield page
    assert not faults


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A shop's own site: its folder and its address."""
    folder = tmp_path_factory.mktemp("site")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def server(launch, site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("service")
    (folder / "config.toml").write_text(f'service.allowed_origins = ["{site[1]}"]')
    return launch("serve", "--store", folder / "store", "--config", folder / "config.toml")


def say(page, text):
    replies = page.locator("#log .shop")
    before = replies.count()
    page.locator("#text").fill(text)
    page.locator("#text").press("Enter")
    expect(replies).to_have_count(before + 1)


def test_a_shopper_searches_removes_a_chip_by_keyboard_and_reloads(page, server):
    page.goto(server.url)
    expect(page.locator("#text")).to_be_focused()
    say(page, REQUEST)
    expect(page.locator(".card").first).to_be_visible()
    expect(page.locator(".card img").first).to_be_visible()
    expect(page.locator(".card .price").first).to_contain_text("$")
    expect(page.locator(".card .meets").first).to_contain_text("black")
    expect(page.locator("#panel")).to_contain_text("absent + exclude → excluded")
    page.get_by_role("button", name="Remove no leather").press("Enter")
    expect(page.locator("#panel")).to_contain_text("excluded + lift → absent")
    shown = page.locator("main").inner_text()
    assert "up to $80" in shown and "no leather" not in page.locator("#chips").inner_text()
    page.reload()
    expect(page.locator("#log .shop")).to_have_count(2)
    assert page.locator("main").inner_text() == shown


def test_on_a_phone_an_answer_button_answers_and_nothing_overflows(page, server):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(server.url)
    say(page, "a dress")
    option = page.locator("#answers button").first.inner_text()
    page.locator("#answers button").first.click()
    expect(page.locator("#chips")).to_contain_text(option, ignore_case=True)
    expect(page.locator("#panel")).to_be_hidden()
    for part in ("#text", "#form button", ".card", "#log .shop >> nth=-1"):
        expect(page.locator(part).first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_message_whose_reply_was_lost_is_sent_again_and_applied_once(page, server):
    def lose_reply(route):
        route.fetch()
        route.abort()

    page.goto(server.url)
    page.route("**/messages", lose_reply, times=1)
    page.locator("#text").fill("boots")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".card").first).to_be_visible()
    expect(page.locator("#log .shopper")).to_have_text(["boots"])


def test_an_expired_conversation_is_announced_and_the_message_kept(page, server, talk):
    path = talk(server.http, "boots")
    page.goto(f"{server.url}/#session={path.rpartition('/')[2]}")
    expect(page.locator(".card").first).to_be_visible()
    server.http.delete(path)
    page.locator("#text").fill("hats")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("expired")
    page.keyboard.press("Enter")
    expect(page.locator("#chips")).to_contain_text("hats")


def test_one_script_tag_embeds_the_shop_without_its_panel(page, server, site):
    (site[0] / "index.html").write_text(f'<h1>A shop</h1><script src="{server.url}/embed.js" defer></script>')
    page.goto(site[1])
    page.get_by_role("button", name="Help me choose").press("Enter")
    frame = page.frame_locator("iframe")
    expect(frame.locator("#text")).to_be_focused()
    say(frame, REQUEST)
    expect(frame.locator("#panel, #toggle")).to_have_count(0)
    page.reload()
    expect(frame.locator("#log .shopper")).to_have_text([REQUEST])
    frame.locator("#text").press("Escape")
    expect(page.get_by_role("button", name="Help me choose")).to_be_focused()


def test_shopper_and_catalog_text_stays_text_on_both_pages(page, launch, tmp_path):
    catalog = tmp_path / "catalog.jsonl"
    catalog.write_text(json.dumps({"parent_asin": "a", "title": f"Boots {MARKUP}", "categories": ["Boots"]}))
    page.goto(launch("serve", "--catalog", catalog, "--store", tmp_path / "store").url)
    say(page, f"boots {MARKUP}")
    expect(page.locator("#log .shopper")).to_contain_text(MARKUP)
    expect(page.locator(".card")).to_contain_text(MARKUP)
    expect(page.locator("#injected")).to_have_count(0)
    page.goto(launch("replay", tmp_path / "store", "--catalog", catalog, "--no-browser").url)
    page.locator("#sessions button").click()
    expect(page.locator("#view .shopper")).to_contain_text(MARKUP)
    expect(page.locator("#view table")).to_contain_text(MARKUP)
    expect(page.locator("#injected")).to_have_count(0)


def test_review_asks_for_the_token_and_finds_what_was_not_understood(page, server, talk, operator):
    talk(server.http, "a wool scarf", "qzxv wvkj")
    page.goto(f"{server.url}/review")
    for token, shown in [("wrong", "#notice"), (operator["Authorization"].split()[1], "#main")]:
        page.get_by_label("token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator(shown)).to_be_visible()
    page.get_by_label("Not understood").check()
    page.locator("#sessions button", has_text="qzxv wvkj").click()
    expect(page.locator("#view")).to_contain_text("This message was not understood.")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#view")).to_contain_text("material “wool” absent → ")


def test_replay_opens_a_saved_run(page, launch, shopwalker, tmp_path):
    file = tmp_path / "run.json"
    assert shopwalker("evaluate", "--count", 6, "--out", file).returncode == 0
    run = json.loads(file.read_text())
    ours = run["agents"][0]
    ours["sessions"][-1].update(score=0, hit_turn=None, rank=None)
    file.write_text(json.dumps(run))
    page.goto(launch("replay", file, "--no-browser").url)
    expect(page.locator("tbody tr").first).to_contain_text(f"{ours['overall']['score']:.3f}")
    expect(page.locator("#view .plot")).to_have_count(2)
    page.get_by_label("Misses").check()
    expect(page.locator("#sessions li")).to_have_count(sum(not s["score"] for s in ours["sessions"]))
    page.locator("#sessions button").last.click()
    turn = ours["sessions"][-1]["turns"][0]
    expect(page.locator("#rank")).to_have_text(str(turn["explain"]["target"]["rank"]))
    headings = ["Turn 1", "Acts", "State change", "Intent", "Why that question", "Evidence", "Rows"]
    expect(page.locator("#view h2")).to_have_text(headings)
