"""The shop page, by itself."""

import re

import pytest
from playwright.sync_api import expect

REQUEST = "black boots, no leather, under $80"


def type_in(page, *texts):
    for text in texts:
        page.locator("#text").fill(text)
        page.keyboard.press("Enter")


def test_a_shopper_searches_removes_a_chip_by_keyboard_and_reloads(page, server, say):
    page.goto(server.url)
    expect(page.locator("#text")).to_be_focused()
    say(page, REQUEST)
    expect(page.locator(".card img").first).to_be_visible()
    expect(page.locator(".card .meets").first).to_contain_text("black")
    # The demo catalog names no currency.
    expect(page.locator(".card .price").first).to_have_text(re.compile(r"^\$\d"))
    expect(page.locator("#panel")).to_contain_text("absent + exclude → excluded")
    page.get_by_role("button", name="Remove no leather").press("Enter")
    expect(page.locator("#panel")).to_contain_text("excluded + lift → absent")
    expect(page.locator("#text")).to_be_focused()
    shown = page.locator("main").inner_text()
    assert "under $80" in shown and "no leather" not in page.locator("#chips").inner_text()
    page.reload()
    expect(page.locator("main")).to_have_text(shown, use_inner_text=True)


@pytest.mark.parametrize(("width", "height"), [(320, 568), (844, 390)])
def test_on_a_phone_either_way_up_there_is_room_and_nothing_overflows(page, server, say, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.goto(server.url)
    say(page, "a dress")
    option = page.locator("#answers button").first.inner_text()
    page.locator("#answers button").first.click()
    expect(page.locator("#chips")).to_contain_text(option, ignore_case=True)
    expect(page.locator("#panel")).to_be_hidden()
    for part in ("#text", "#form button", "#open-cart", "#log .shop >> nth=-1"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".card").first).to_be_in_viewport()
    assert page.locator("#talk").bounding_box()["height"] > height / 3
    assert page.evaluate("document.documentElement.scrollWidth") == width


@pytest.mark.usefixtures("mends")
def test_a_message_whose_reply_was_lost_is_sent_again_and_applied_once(page, server):
    def lose_reply(route):
        route.fetch()
        route.abort()

    page.goto(server.url)
    page.route("**/messages?*", lose_reply, times=1)
    type_in(page, "boots")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".card").first).to_be_visible()
    expect(page.locator("#talk .shopper")).to_have_text(["boots"])


@pytest.mark.usefixtures("mends")
def test_queued_messages_and_a_draft_outlast_a_silent_server_and_a_reload(page, server, say):
    page.goto(server.url)
    say(page, "boots")
    page.route("**/messages?*", lambda route: route.abort("timedout"))
    type_in(page, "black", "no suede")
    page.locator("#text").fill("under")
    for _ in range(2):
        expect(page.get_by_role("alert")).to_contain_text("Your messages are kept")
        expect(page.locator("#outbox li")).to_have_text(["black", "no suede"])
        page.reload()
    page.unroute("**/messages?*")
    expect(page.locator("#log .shopper")).to_have_text(["boots", "black", "no suede"])
    expect(page.locator("#text")).to_have_value("under")
    expect(page.get_by_role("alert")).to_be_hidden()


@pytest.mark.parametrize("button", ["#chips button", "#answers button"])
def test_a_double_click_counts_once_even_when_the_reply_comes_between(page, server, say, button):
    page.goto(server.url)
    say(page, "something black under $90")
    for click in (1, 2):
        page.locator(button).first.hover()
        page.mouse.down(click_count=click)
        page.mouse.up(click_count=click)
        expect(page.locator("#log .shop")).to_have_count(2)
    say(page, "thanks")
    expect(page.locator("#log .shop")).to_have_count(3)
    expect(page.locator("#log .shopper").last).to_have_text("thanks")


def test_two_tabs_show_the_same_conversation(page, server, say):
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(server.url)
    say(page, "boots")
    expect(other.locator("#chips")).to_contain_text("boots")
    say(other, "black")
    expect(page.locator("#log .shopper")).to_have_text(["boots", "black"])
    other.get_by_role("button", name="Start over").click()
    expect(page.locator("#log li")).to_have_count(0)


def test_a_message_about_a_page_that_is_out_of_date_is_handed_back(page, server, talk):
    path = talk(server.http, "boots")
    page.goto(f"{server.url}/#session={path.rpartition('/')[2]}")
    expect(page.locator(".card").first).to_be_visible()
    server.http.post(f"{path}/messages", json={"text": "hats instead"})
    type_in(page, "the first one")
    expect(page.get_by_role("alert")).to_contain_text("another tab")
    expect(page.locator("#log .shopper")).to_have_text(["boots", "hats instead"])
    expect(page.locator("#text")).to_have_value("the first one")


@pytest.mark.parametrize("typed", ["hats", ""])
def test_an_expired_conversation_is_announced_to_a_message_or_a_chip(page, server, talk, say, typed):
    path = talk(server.http, "boots")
    page.goto(f"{server.url}/#session={path.rpartition('/')[2]}")
    expect(page.locator(".card").first).to_be_visible()
    server.http.delete(path)
    if typed:
        type_in(page, typed)
    else:
        page.locator("#chips button").click()
    expect(page.get_by_role("alert")).to_contain_text("expired")
    expect(page.locator("#text")).to_have_value(typed)
    say(page, "hats")
    expect(page.locator("#chips")).to_have_text("hats")
