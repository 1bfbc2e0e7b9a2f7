"""The shop page embedded in another site."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def opener(page, server, site):
    (site[0] / "index.html").write_text(
        f'<meta name="viewport" content="width=device-width"><a href="#">A link behind</a>'
        f'<script src="{server.url}/embed.js" defer></script>'
    )
    page.goto(site[1])
    return page.get_by_role("button", name="Help me choose")


def test_one_script_tag_embeds_the_shop_without_its_panel(page, opener, say):
    opener.press("Enter")
    frame = page.frame_locator("iframe")
    expect(frame.locator("#text")).to_be_focused()
    say(frame, "black boots")
    expect(frame.locator("#panel, #toggle")).to_have_count(0)
    page.reload()
    expect(frame.locator("#log .shopper")).to_have_text(["black boots"])
    frame.locator("#text").press("Escape")
    expect(opener).to_be_focused()


@pytest.mark.parametrize("width", [320, 1360])
def test_tab_goes_round_within_the_open_widget(page, opener, width):
    page.set_viewport_size({"width": width, "height": 640})
    opener.click()
    frame, close = page.frame_locator("iframe"), page.get_by_role("button", name="Close")
    expect(frame.locator("#text")).to_be_focused()
    expect(close).to_be_in_viewport(ratio=1)
    cart = frame.locator("#open-cart").bounding_box()
    assert cart["x"] + cart["width"] <= close.bounding_box()["x"]
    frame.get_by_role("button", name="Send").press("Tab")
    expect(close).to_be_focused()
    page.keyboard.press("Tab")
    expect(frame.locator("#again")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    expect(close).to_be_focused()


@pytest.mark.usefixtures("mends")
def test_a_frame_that_cannot_load_says_so_and_can_be_closed_and_tried_again(page, opener):
    page.set_viewport_size({"width": 360, "height": 700})
    page.route("**/?embedded", lambda route: route.abort())
    opener.click()
    expect(page.get_by_role("status")).to_have_text("The assistant could not be loaded.")
    page.get_by_role("button", name="Close").click()
    page.get_by_role("link").click()
    page.unroute("**/?embedded")
    opener.click()
    expect(page.frame_locator("iframe").locator("#text")).to_be_focused()
